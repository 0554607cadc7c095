package basalt.acceptance;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Cell;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.TableName;
import basalt.api.extension.ObservedRegion;
import basalt.api.extension.Observer;
import basalt.api.index.IndexSchema;
import basalt.bench.peer.BareConnection;
import basalt.client.Basalt;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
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
import org.apache.hadoop.hbase.filter.RandomRowFilter;
import org.apache.hadoop.hbase.shaded.protobuf.RequestConverter;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Far more callers than a small server can take at once. Each is slowed or told to retry. */
class OverloadIT {

  private static final int CONNECTIONS = 16;
  private static final int BATCH_BYTES = 100_000;
  private static final String KEY_COLUMN = "a";

  @AutoClose private final Node node = new Node("256m");

  /** The ways by which a request reaches its region. */
  enum Route {
    DIRECT,
    SALTED,
    OBSERVED,
    INDEXED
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
    "OBSERVED, 16, 9000000",
    "INDEXED, 160, 100",
    "INDEXED, 64, 1000000",
    "INDEXED, 16, 9000000"
  })
  void nothingThatWasAcknowledgedIsLostAndTheServerGoesOn(Route route, int callers, int valueBytes)
      throws Exception {
    Table table = createTable(route);
    byte[] value = new byte[valueBytes];
    List<String> rows =
        callAtOnce(
            callers, table, (end, own, number) -> flood(route, own, number + "/", value, end));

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
  void aRandomSampleOfManyBucketsHoldsOneLargeRowAtATime() throws IOException {
    Table table = node.createSaltedTable("flooded", 64);
    for (int row = 0; row < 64; row++) {
      table.put(Cells.put("" + row, new byte[5_000_000]));
    }
    try (ResultScanner scanner = table.getScanner(new Scan().setFilter(new RandomRowFilter(1)))) {
      assertThat(StreamSupport.stream(scanner.spliterator(), false).map(row -> row.value().length))
          .hasSize(64)
          .containsOnly(5_000_000);
    }
  }

  @Test
  void idleScannersGiveUpTheirLargeValuesAndStayOpen() throws IOException {
    Table table = node.createTable("flooded");
    Random random = new Random(1);
    byte[][] values = new byte[3][4_000_000];
    for (int column = 0; column < values.length; column++) {
      random.nextBytes(values[column]);
      table.put(new Put(toBytes("row")).addColumn(Node.FAMILY, toBytes(column), values[column]));
    }
    node.connection().getAdmin().flush(table.getName());
    try (BareConnection bare = node.bare()) {
      List<Long> ids = new ArrayList<>();
      for (int column = 0; column < values.length; column++) {
        for (int scanner = 0; scanner < 12; scanner++) {
          ClientProtos.ScanResponse page =
              bare.call(
                  "Scan",
                  column == 0
                      ? RequestConverter.buildScanRequest(
                          node.firstRegion(table), new Scan(), 1, false)
                      : RequestConverter.buildScanRequest(ids.get(scanner), 1, false, false),
                  ClientProtos.ScanResponse.parser());
          ids.add(page.getScannerId());
          assertThat(page.getResults(0).getCell(0).getValue().toByteArray())
              .isEqualTo(values[column]);
        }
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
    } else if (route == Route.INDEXED) {
      try (Database database = Basalt.connect("localhost:" + node.ports().rpc())) {
        TableName name = database.table("flooded").name();
        IndexSchema.Column key = IndexSchema.Column.of("f", KEY_COLUMN);
        List<IndexSchema.Column> covered = List.of(IndexSchema.Column.of("f", "q"));
        database.admin().createIndex(name, IndexSchema.on("global", key).covering(covered));
        database
            .admin()
            .createIndex(name, IndexSchema.on("local", key).covering(covered).asLocal());
      }
    }
    return table;
  }

  private <T> List<T> callAtOnce(int callers, Table table, TableCaller<T> caller) throws Exception {
    List<Connection> connections = new ArrayList<>();
    while (connections.size() < CONNECTIONS) {
      connections.add(node.connect(Map.of("hbase.client.retries.number", "1")));
    }
    List<T> results =
        Flood.of(
            callers,
            (end, number) ->
                caller.callUntil(
                    end, connections.get(number % CONNECTIONS).getTable(table.getName()), number));
    for (Connection connection : connections) {
      connection.close();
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
  private static List<String> flood(
      Route route, Table table, String prefix, byte[] value, long endNanos) {
    int batchRows = Math.max(1, BATCH_BYTES / value.length);
    List<String> acknowledged = new ArrayList<>();
    for (int batch = 0; System.nanoTime() - endNanos < 0; batch++) {
      String start = prefix + batch + "/";
      List<Put> puts =
          IntStream.rangeClosed(1, batchRows)
              .mapToObj(row -> Cells.put(start + row, value))
              .toList();
      if (route == Route.INDEXED) {
        puts.forEach(put -> put.addColumn(Node.FAMILY, toBytes(KEY_COLUMN), put.getRow()));
      }
      try {
        table.put(puts);
        acknowledged.add(start + batchRows);
        try (ResultScanner scanner =
            table.getScanner(new Scan().withStartRow(toBytes(start)).setLimit(batchRows))) {
          assertThat(scanner.next().getValue(Node.FAMILY, Cells.QUALIFIER)).hasSameSizeAs(value);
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
