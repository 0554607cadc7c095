package basalt.acceptance;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.thrift.generated.Hbase;
import org.apache.hadoop.hbase.thrift.generated.IOError;
import org.apache.hadoop.hbase.thrift.generated.Mutation;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Far more callers by SQL, REST and Thrift than a small server can take at once. */
class GatewayOverloadIT {
  private static Driver driver;

  @AutoClose private final Node node = new Node("256m");

  @BeforeAll
  static void loadDriver() throws IOException {
    driver = JdbcIT.loadDriver();
  }

  @Test
  void queriesOfLargeValuesTakeTurns() throws Exception {
    try (Connection sql = connectByJdbc()) {
      createSqlTable(sql);
      for (int k = 0; k < 300; k++) {
        upsert(sql, k, new byte[1_000_000]);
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
        Flood.of(64, (end, number) -> query(queries.get(number % queries.size()), end));

    assertThat(sizes).isNotEmpty().containsOnly(1_000_000);
    try (Connection sql = connectByJdbc()) {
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
        Flood.of(
            64, (end, number) -> List.of(http.send(scan, BodyHandlers.discarding()).statusCode()));

    assertThat(statuses).isSubsetOf(200, 503);
    assertThat(http.send(scan, BodyHandlers.discarding()).statusCode()).isEqualTo(200);
  }

  /** Sorting takes many copies of a value, so one over a 128th of the heap is refused. */
  @ParameterizedTest
  @CsvSource({"2000000, true", "9000000, false"})
  void sortsOfLargeValuesTakeTurnsOrAreRefused(int valueBytes, boolean fits) throws Exception {
    try (Connection sql = connectByJdbc()) {
      createSqlTable(sql);
      for (int k = 0; k < 60_000_000 / valueBytes; k++) {
        upsert(sql, k, ByteBuffer.allocate(valueBytes).putInt(k).array());
      }
    }
    List<String> queries =
        List.of(
            "SELECT DISTINCT v FROM t",
            "SELECT v FROM t ORDER BY v DESC",
            "SELECT v, COUNT(*) FROM t GROUP BY v",
            "SELECT v FROM t UNION SELECT v FROM t");

    Flood.of(
        64,
        (end, number) -> {
          try {
            return query(queries.get(number % queries.size()), end);
          } catch (SQLException refusal) {
            assertThat(refusal.getMessage()).contains("128th of the heap");
            assertThat(fits).isFalse();
            return List.of();
          }
        });

    try (Connection sql = connectByJdbc()) {
      List<Integer> all = new ArrayList<>();
      addSizes(sql, fits ? queries.get(0) : "SELECT v FROM t", 0, all);
      assertThat(all).hasSize(60_000_000 / valueBytes).containsOnly(valueBytes);
      if (!fits) {
        assertThatThrownBy(() -> addSizes(sql, queries.get(0), 0, all))
            .hasMessageContaining("128th of the heap");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"64, 1000000, true", "16, 9000000, true", "32, 9000000, false"})
  void noAcknowledgedUpsertIsLost(int callers, int valueBytes, boolean autoCommit)
      throws Exception {
    try (Connection sql = connectByJdbc()) {
      createSqlTable(sql);
    }
    byte[] value = new byte[valueBytes];
    AtomicInteger keys = new AtomicInteger();

    List<Integer> acknowledged =
        Flood.of(callers, (end, number) -> upsertUntil(end, keys, value, autoCommit));

    try (Connection sql = connectByJdbc();
        Statement statement = sql.createStatement()) {
      upsert(sql, -1, value);
      List<Integer> stored = new ArrayList<>();
      for (ResultSet rows = statement.executeQuery("SELECT k FROM t"); rows.next(); ) {
        stored.add(rows.getInt(1));
      }
      assertThat(acknowledged).isNotEmpty().isSubsetOf(stored);
    }
  }

  @ParameterizedTest
  @CsvSource({"64, 1000000", "16, 9000000"})
  void noAcknowledgedThriftWriteIsLost(int callers, int valueBytes) throws Exception {
    Table table = node.createTable("flooded");
    byte[] value = new byte[valueBytes];

    List<String> rows = Flood.of(callers, (end, number) -> callByThrift(end, number + "/", value));

    assertThat(rows).isNotEmpty();
    assertThat(table.exists(rows.stream().map(row -> new Get(toBytes(row))).toList()))
        .containsOnly(true);
  }

  /** Writes and reads until the end, and returns the rows that were acknowledged. */
  private List<String> callByThrift(long endNanos, String prefix, byte[] value) throws TException {
    List<String> acknowledged = new ArrayList<>();
    ByteBuffer table = bufferOf("flooded");
    try (TSocket socket = new TSocket("127.0.0.1", node.ports().thrift())) {
      socket.open();
      Hbase.Client thrift = new Hbase.Client(new TBinaryProtocol(socket));
      for (int number = 0; System.nanoTime() - endNanos < 0; number++) {
        String row = prefix + number;
        try {
          Mutation put = new Mutation(false, bufferOf("f:q"), ByteBuffer.wrap(value), true);
          thrift.mutateRow(table, bufferOf(row), List.of(put), Map.of());
          acknowledged.add(row);
          assertThat(thrift.getRow(table, bufferOf(row), Map.of())).hasSize(1);
          int scanner = thrift.scannerOpen(table, bufferOf(prefix), List.of(), Map.of());
          assertThat(thrift.scannerGetList(scanner, 3)).isNotEmpty();
          thrift.scannerClose(scanner);
        } catch (IOError toldToRetry) {
          assertThat(toldToRetry.isCanRetry()).as(toldToRetry.getMessage()).isTrue();
        }
      }
    }
    return acknowledged;
  }

  private static ByteBuffer bufferOf(String text) {
    return ByteBuffer.wrap(toBytes(text));
  }

  private List<Integer> upsertUntil(
      long endNanos, AtomicInteger keys, byte[] value, boolean autoCommit) throws SQLException {
    List<Integer> acknowledged = new ArrayList<>();
    try (Connection sql = connectByJdbc()) {
      sql.setAutoCommit(autoCommit);
      while (System.nanoTime() - endNanos < 0) {
        try {
          int key = keys.getAndIncrement();
          upsert(sql, key, value);
          if (!autoCommit) {
            sql.commit();
          }
          acknowledged.add(key);
        } catch (SQLTransientException toldToRetry) {
          // That is what overload may cost.
        }
      }
    }
    return acknowledged;
  }

  private static void createSqlTable(Connection sql) throws SQLException {
    try (Statement statement = sql.createStatement()) {
      statement.execute("CREATE TABLE t (k INTEGER PRIMARY KEY, g INTEGER, v VARBINARY)");
      statement.execute("CREATE INDEX i ON t (g)");
    }
  }

  private static void upsert(Connection sql, int key, byte[] value) throws SQLException {
    try (PreparedStatement upsert = sql.prepareStatement("UPSERT INTO t VALUES (?, 1, ?)")) {
      upsert.setInt(1, key);
      upsert.setBytes(2, value);
      upsert.execute();
    }
  }

  private Connection connectByJdbc() throws SQLException {
    Connection sql =
        driver.connect("jdbc:basalt://localhost:" + node.ports().auxiliary(), new Properties());
    sql.setAutoCommit(true);
    return sql;
  }

  private List<Integer> query(String text, long endNanos) throws SQLException {
    List<Integer> sizes = new ArrayList<>();
    try (Connection sql = connectByJdbc()) {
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

  private static void addSizes(Connection sql, String text, int timeoutSeconds, List<Integer> sizes)
      throws SQLException {
    try (Statement statement = sql.createStatement()) {
      statement.setQueryTimeout(timeoutSeconds);
      ResultSet rows = statement.executeQuery(text);
      while (rows.next()) {
        sizes.add(rows.getBytes(1).length);
      }
    }
  }
}
