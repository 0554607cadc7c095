package basalt.acceptance;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Cell;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.extension.ObservedRegion;
import basalt.api.extension.Observer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.UnknownScannerException;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Far more callers than a small server can take at once. Each is slowed or told to retry. */
class OverloadIT {

  private static final int CONNECTIONS = 16;
  private static final int BATCH_BYTES = 100_000;
  private static final int SECONDS = Integer.getInteger("overload.seconds", 5);

  private static Driver driver;

  @AutoClose private final Node node = new Node("256m");

  @BeforeAll
  static void loadDriver() throws IOException {
    driver = JdbcIT.loadDriver();
  }

  /** The ways by which a request reaches its region. */
  enum Route {
    DIRECT,
    SALTED,
    OBSERVED
  }

  /** Has every read and put pass through it. */
  public static final class Onlooker implements Observer {
    @Override
    public List<Mutation> prePut(ObservedRegion region, Mutation put) {
      return List.of(put);
    }

    @Override
    public List<Cell> postGet(ObservedRegion region, Row row) {
      return row.cells();
    }

    @Override
    public List<Cell> postScan(ObservedRegion region, Row row) {
      return row.cells();
    }
  }

  private interface Caller<T> {
    List<T> callUntil(long endNanos, int number) throws Exception;
  }

  private interface TableCaller<T> {
    List<T> callUntil(long endNanos, Table table, int number) throws IOException;
  }

  @ParameterizedTest
  @CsvSource({
    "DIRECT, 160, 100",
    "DIRECT, 64, 1000000",
    "DIRECT, 16, 9000000",
    "SALTED, 160, 100",
    "SALTED, 64, 1000000",
    "SALTED, 16, 9000000",
    "OBSERVED, 64, 1000000",
    "OBSERVED, 16, 9000000"
  })
  void nothingThatWasAcknowledgedIsLostAndTheServerGoesOn(Route route, int callers, int valueBytes)
      throws Exception {
    Table table = createTable(route);
    byte[] value = new byte[valueBytes];
    List<String> rows =
        callAtOnce(callers, table, (end, own, number) -> flood(own, number + "/", value, end));

    table.put(Cells.put("after", value));
    assertThat(rows).isNotEmpty();
    assertThat(table.exists(rows.stream().map(row -> new Get(toBytes(row))).toList()))
        .containsOnly(true);
  }

  /** Their requests are tiny, so the limit on calls in progress does not hold them back. */
  @ParameterizedTest
  @CsvSource({
    "DIRECT, 9000000",
    "SALTED, 1000000",
    "SALTED, 9000000",
    "OBSERVED, 1000000",
    "OBSERVED, 9000000"
  })
  void readersOfLargeValuesTakeTurns(Route route, int valueBytes) throws Exception {
    Table table = createTable(route);
    int rows = 100_000_000 / valueBytes;
    for (int row = 0; row < rows; row++) {
      table.put(Cells.put("" + row, new byte[valueBytes]));
    }
    List<Integer> sizes =
        callAtOnce(64, table, (end, own, number) -> read(own, toBytes("" + number % rows), end));

    assertThat(sizes).isNotEmpty().containsOnly(valueBytes);
    assertThat(Cells.get(table, "0")).hasSize(valueBytes);
  }

  /** Small cells take several times their size as objects, and each bucket has pages of them. */
  @Test
  void longScansOfManyBucketsTakeTurns() throws Exception {
    Table table = node.createSaltedTable("flooded", 64);
    for (int batch = 0; batch < 300; batch++) {
      int first = 1000 * batch;
      table.put(
          IntStream.range(first, first + 1000)
              .mapToObj(row -> Cells.put("" + row, new byte[10]))
              .toList());
    }
    List<Integer> sizes = callAtOnce(64, table, (end, own, number) -> scan(own, end));

    assertThat(sizes).isNotEmpty().containsOnly(10);
    assertThat(Cells.get(table, "0")).hasSize(10);
  }

  @Test
  void queriesOfLargeValuesTakeTurns() throws Exception {
    try (java.sql.Connection sql = connectByJdbc();
        Statement statement = sql.createStatement()) {
      sql.setAutoCommit(true);
      statement.execute("CREATE TABLE t (k INTEGER PRIMARY KEY, g INTEGER, v VARBINARY)");
      statement.execute("CREATE INDEX i ON t (g)");
      try (PreparedStatement upsert = sql.prepareStatement("UPSERT INTO t VALUES (?, 1, ?)")) {
        for (int k = 0; k < 300; k++) {
          upsert.setInt(1, k);
          upsert.setBytes(2, new byte[1_000_000]);
          upsert.execute();
        }
      }
    }
    List<String> queries =
        List.of(
            "SELECT v FROM t",
            "SELECT /*+ INDEX(t i) */ v FROM t WHERE g = 1",
            "SELECT v FROM t WHERE k IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)",
            "SELECT v FROM t ORDER BY g, k DESC LIMIT 3",
            "SELECT MAX(v) FROM t GROUP BY k % 5",
            "SELECT a.v FROM t a JOIN t b ON a.k = b.g + b.k AND a.v = b.v");
    List<Integer> sizes =
        callAtOnce(64, (end, number) -> query(queries.get(number % queries.size()), end));

    assertThat(sizes).isNotEmpty().containsOnly(1_000_000);
    try (java.sql.Connection sql = connectByJdbc()) {
      List<Integer> all = new ArrayList<>();
      addSizes(sql, queries.get(1), 0, all);
      assertThat(all).hasSize(300);
    }
  }

  /** A small column after the large one has the row arrive in two parts. */
  @Test
  void restScansOfLargeRowsTakeTurns() throws Exception {
    Table table = node.createTable("flooded");
    for (int row = 0; row < 12; row++) {
      table.put(
          Cells.put("" + row, new byte[9_000_000])
              .addColumn(Node.FAMILY, toBytes("z"), new byte[1]));
    }
    HttpClient http = HttpClient.newHttpClient();
    HttpRequest scan =
        HttpRequest.newBuilder(
                URI.create(
                    "http://localhost:%d/rest/flooded/*?limit=1"
                        .formatted(node.ports().auxiliary())))
            .build();
    List<Integer> statuses =
        callAtOnce(
            64, (end, number) -> List.of(http.send(scan, BodyHandlers.discarding()).statusCode()));

    assertThat(statuses).isSubsetOf(200, 503);
    assertThat(http.send(scan, BodyHandlers.discarding()).statusCode()).isEqualTo(200);
  }

  private java.sql.Connection connectByJdbc() throws SQLException {
    return driver.connect("jdbc:basalt://localhost:" + node.ports().auxiliary(), new Properties());
  }

  private List<Integer> query(String text, long endNanos) throws SQLException {
    List<Integer> sizes = new ArrayList<>();
    try (java.sql.Connection sql = connectByJdbc()) {
      while (System.nanoTime() - endNanos < 0) {
        try {
          addSizes(sql, text, 10, sizes);
        } catch (SQLTransientException toldToRetryOrOutOfTime) {
          // Both are what overload may cost.
        }
      }
    }
    return sizes;
  }

  private static void addSizes(
      java.sql.Connection sql, String text, int timeoutSeconds, List<Integer> sizes)
      throws SQLException {
    try (Statement statement = sql.createStatement()) {
      statement.setQueryTimeout(timeoutSeconds);
      ResultSet rows = statement.executeQuery(text);
      while (rows.next()) {
        sizes.add(rows.getBytes(1).length);
      }
    }
  }

  private static List<Integer> scan(Table table, long endNanos) {
    Set<Integer> sizes = new HashSet<>();
    while (System.nanoTime() - endNanos < 0) {
      try (ResultScanner scanner = table.getScanner(new Scan())) {
        for (Result row = scanner.next(); row != null; row = scanner.next()) {
          sizes.add(row.value().length);
          if (System.nanoTime() - endNanos > 0) {
            break;
          }
        }
      } catch (UnknownScannerException closedToMakeRoom) {
        // A client with retries left opens it again by itself.
      } catch (IOException toldToRetry) {
        assertAsksForRetry(toldToRetry);
      }
    }
    return List.copyOf(sizes);
  }

  private Table createTable(Route route) throws IOException {
    Table table =
        route == Route.SALTED ? node.createSaltedTable("flooded", 4) : node.createTable("flooded");
    if (route == Route.OBSERVED) {
      node.packCoprocessors(Onlooker.class);
      node.attach(table, Onlooker.class);
    }
    return table;
  }

  private <T> List<T> callAtOnce(int callers, Table table, TableCaller<T> caller) throws Exception {
    List<Connection> connections = new ArrayList<>();
    while (connections.size() < CONNECTIONS) {
      connections.add(node.connect(Map.of("hbase.client.retries.number", "1")));
    }
    List<T> results =
        callAtOnce(
            callers,
            (end, number) ->
                caller.callUntil(
                    end, connections.get(number % CONNECTIONS).getTable(table.getName()), number));
    for (Connection connection : connections) {
      connection.close();
    }
    return results;
  }

  private static <T> List<T> callAtOnce(int callers, Caller<T> caller) throws Exception {
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS);
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<List<T>>> calls =
        IntStream.range(0, callers)
            .mapToObj(number -> threads.submit(() -> caller.callUntil(end, number)))
            .toList();
    threads.shutdown();
    List<T> results = new ArrayList<>();
    for (Future<List<T>> call : calls) {
      results.addAll(call.get());
    }
    return results;
  }

  /** Gets and scans until the end, and returns the size of each value that came. */
  private static List<Integer> read(Table table, byte[] row, long endNanos) {
    List<Integer> sizes = new ArrayList<>();
    while (System.nanoTime() - endNanos < 0) {
      try (ResultScanner scanner = table.getScanner(new Scan().withStartRow(row))) {
        sizes.add(table.get(new Get(row)).value().length);
        sizes.add(scanner.next().value().length);
      } catch (IOException toldToRetry) {
        assertAsksForRetry(toldToRetry);
      }
    }
    return sizes;
  }

  private static void assertAsksForRetry(IOException failure) {
    assertThat(failure).isNotInstanceOf(DoNotRetryIOException.class);
  }

  /**
   * Writes and reads until the end, and returns the last row of each batch that was acknowledged.
   */
  private static List<String> flood(Table table, String prefix, byte[] value, long endNanos) {
    int batchRows = Math.max(1, BATCH_BYTES / value.length);
    List<String> acknowledged = new ArrayList<>();
    for (int batch = 0; System.nanoTime() - endNanos < 0; batch++) {
      String start = prefix + batch + "/";
      List<Put> puts =
          IntStream.rangeClosed(1, batchRows)
              .mapToObj(row -> Cells.put(start + row, value))
              .toList();
      try {
        table.put(puts);
        acknowledged.add(start + batchRows);
        try (ResultScanner scanner =
            table.getScanner(new Scan().withStartRow(toBytes(start)).setLimit(batchRows))) {
          assertThat(scanner.next().value()).hasSameSizeAs(value);
        }
        table.append(
            new Append(toBytes(start + 1)).addColumn(Node.FAMILY, Cells.QUALIFIER, new byte[1]));
      } catch (IOException toldToRetry) {
        assertAsksForRetry(toldToRetry);
      }
    }
    return acknowledged;
  }
}
