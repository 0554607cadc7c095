package basalt.acceptance;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.RetriesExhaustedException;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Every kind of work at once, each within its own limits, on a small server. */
class MixedOverloadIT {
  private static final int ROWS = 100_000;
  private static final int LARGE_ROWS = 8;
  private static final int LARGE_CELL_BYTES = 4_000_000;
  private static final long MAX_OVERTIME_NANOS = TimeUnit.MINUTES.toNanos(2);

  /** One call, which returns false if it was told to retry. */
  private interface Work {
    boolean attempt(Random random) throws Exception;
  }

  private record Kind(String name, int callers, Work work) {}

  @AutoClose private final Node node = new Node(System.getProperty("overload.heap", "256m"));
  private final HttpClient http = HttpClient.newHttpClient();
  private final Queue<String> acknowledged = new ConcurrentLinkedQueue<>();
  private Driver driver;

  @Test
  void everyKindOfWorkGoesOn() throws Exception {
    driver = JdbcIT.loadDriver();
    Table written = node.createTable("written");
    Table small = node.createTable("small");
    Table large = node.createTable("large");
    load(small, large);
    List<Kind> kinds =
        List.of(
            new Kind("small puts", 2, random -> put(written, random, 200, 500)),
            new Kind("middling puts", 2, random -> put(written, random, 100_000, 10)),
            new Kind("large puts", 4, random -> put(written, random, LARGE_CELL_BYTES, 1)),
            new Kind("scans", 4, random -> scan(large)),
            new Kind("gets", 4, random -> get(small, random)),
            new Kind("sorts", 3, random -> query("SELECT k, v FROM t ORDER BY v, g")),
            new Kind("joins", 3, random -> query("SELECT a.k, b.v FROM t a JOIN t b ON a.v = b.v")),
            new Kind(
                "windows",
                2,
                random -> query("SELECT v, RANK() OVER (PARTITION BY g ORDER BY v) FROM t")),
            new Kind("REST scans of large rows", 4, random -> scanByRest("large/*?limit=2")),
            new Kind("REST scans", 4, random -> scanByRest("small/*")));
    List<Kind> callers =
        kinds.stream().flatMap(kind -> Collections.nCopies(kind.callers(), kind).stream()).toList();
    Map<String, Integer> done = new ConcurrentHashMap<>();

    // All go on until each has finished a call, so that none gets through only once the rest stop.
    Flood.of(
        callers.size(),
        (end, number) -> {
          Kind kind = callers.get(number);
          Random random = new Random(number);
          while (System.nanoTime() - end < (done.size() < kinds.size() ? MAX_OVERTIME_NANOS : 0)) {
            if (attempt(kind.work(), random) && System.nanoTime() - end < MAX_OVERTIME_NANOS) {
              done.merge(kind.name(), 1, Integer::sum);
            }
          }
          return List.of();
        });

    System.out.println("Calls that finished: " + new TreeMap<>(done));
    assertThat(done).containsOnlyKeys(kinds.stream().map(Kind::name).toList());
    assertThat(written.exists(acknowledged.stream().map(row -> new Get(toBytes(row))).toList()))
        .containsOnly(true);
  }

  private static boolean attempt(Work work, Random random) throws Exception {
    try {
      return work.attempt(random);
    } catch (RetriesExhaustedException
        | SocketTimeoutException
        | SQLTransientException slowedOrToldToRetry) {
      return false;
    }
  }

  private void load(Table small, Table large) throws IOException, SQLException {
    Cells.fill(small, ROWS, row -> new byte[200]);
    for (int row = 0; row < LARGE_ROWS; row++) {
      for (String column : List.of("a", "b", "c")) {
        large.put(
            new Put(toBytes(row))
                .addColumn(Node.FAMILY, toBytes(column), new byte[LARGE_CELL_BYTES]));
      }
    }
    try (Connection sql = connectByJdbc();
        Statement statement = sql.createStatement()) {
      statement.execute("CREATE TABLE t (k INTEGER PRIMARY KEY, g INTEGER, v VARCHAR)");
      PreparedStatement upsert = sql.prepareStatement("UPSERT INTO t VALUES (?, ?, ?)");
      for (int k = 0; k < ROWS; k++) {
        upsert.setInt(1, k);
        upsert.setInt(2, k % 100);
        upsert.setString(3, "%010d".formatted(k * 7919L % ROWS).repeat(10));
        upsert.addBatch();
        if (k % 5000 == 4999) {
          upsert.executeBatch();
          sql.commit();
        }
      }
    }
  }

  private boolean put(Table table, Random random, int valueBytes, int count) throws IOException {
    List<Put> puts = new ArrayList<>();
    String row = "";
    for (int i = 0; i < count; i++) {
      row = Long.toHexString(random.nextLong());
      puts.add(Cells.put(row, new byte[valueBytes]));
    }
    table.put(puts);
    return acknowledged.add(row);
  }

  private static boolean scan(Table table) throws IOException {
    int rows = 0;
    try (ResultScanner scanner = table.getScanner(new Scan())) {
      for (Result row = scanner.next(); row != null; row = scanner.next()) {
        assertThat(row.rawCells()).hasSize(3);
        rows++;
      }
    }
    assertThat(rows).isEqualTo(LARGE_ROWS);
    return true;
  }

  private static boolean get(Table table, Random random) throws IOException {
    List<Get> gets =
        random
            .ints(2000, 0, ROWS)
            .mapToObj(row -> new Get(toBytes("%05d".formatted(row))))
            .toList();
    assertThat(table.get(gets)).noneMatch(Result::isEmpty);
    return true;
  }

  private boolean query(String text) throws SQLException {
    try (Connection sql = connectByJdbc();
        Statement statement = sql.createStatement()) {
      int count = 0;
      for (ResultSet rows = statement.executeQuery(text); rows.next(); ) {
        count++;
      }
      assertThat(count).as(text).isEqualTo(ROWS);
      return true;
    }
  }

  private boolean scanByRest(String path) throws InterruptedException {
    URI address = URI.create("http://localhost:" + node.ports().auxiliary() + "/rest/" + path);
    try {
      int status =
          http.send(HttpRequest.newBuilder(address).build(), BodyHandlers.discarding())
              .statusCode();
      assertThat(status).isIn(200, 503);
      if (status == 503) {
        Thread.sleep(100);
      }
      return status == 200;
    } catch (IOException cutOffAfterItHadBegun) {
      return false;
    }
  }

  private Connection connectByJdbc() throws SQLException {
    return driver.connect("jdbc:basalt://localhost:" + node.ports().auxiliary(), new Properties());
  }
}
