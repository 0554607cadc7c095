package basalt.bench;

import basalt.api.Database;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.Snapshot;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/**
 * Changes 1% of the orders and their lines in both databases. It then keeps writing those values to
 * Basalt, all of them each minute, so that answers can still be compared. Closing it brings back
 * the loaded data.
 */
final class TpchUpdates implements AutoCloseable {
  private static final String SNAPSHOT = "before-updates-";
  private static final int TICK_MILLIS = 100;
  private static final int TICKS_FOR_ALL = 600;

  private record Change(String table, String key, String column, String condition) {}

  private static final List<Change> CHANGES =
      List.of(
          new Change("orders", "o_orderkey", "o_totalprice", "hash(o_orderkey) % 100 = 0"),
          new Change(
              "lineitem",
              "l_orderkey, l_linenumber",
              "l_extendedprice",
              "hash(l_orderkey) % 100 = 0"));

  private record Upserts(String sql, List<List<Object>> rows) {}

  private final TpcServers servers;
  private final Connection duckDb;
  private final List<Upserts> upserts = new ArrayList<>();
  private final CountDownLatch stop = new CountDownLatch(1);
  private final FutureTask<Long> writer = new FutureTask<>(this::keepWriting);

  TpchUpdates(TpcServers servers, Connection duckDb) throws SQLException {
    this.servers = servers;
    this.duckDb = duckDb;
    duckDb.setAutoCommit(false);
    try (Database database = servers.database();
        Connection basalt = servers.connect()) {
      basalt.setAutoCommit(false);
      for (Change change : CHANGES) {
        database
            .admin()
            .takeSnapshot(Snapshot.of(SNAPSHOT + change.table, TpcServers.tableName(change.table)));
        upserts.add(changeInDuckDb(change));
      }
      for (int tick = 0; tick < TICKS_FOR_ALL; tick++) {
        write(basalt, tick);
      }
    }
    Thread thread = new Thread(writer, "updates");
    thread.setDaemon(true);
    thread.start();
  }

  private Upserts changeInDuckDb(Change change) throws SQLException {
    String columns = change.key + ", " + change.column;
    List<List<Object>> rows = new ArrayList<>();
    try (Statement statement = duckDb.createStatement()) {
      statement.execute(
          "UPDATE %s SET %s = %2$s + 1 WHERE %s"
              .formatted(change.table, change.column, change.condition));
      try (ResultSet changed =
          statement.executeQuery(
              "SELECT %s FROM %s WHERE %s ORDER BY random()"
                  .formatted(columns, change.table, change.condition))) {
        while (changed.next()) {
          List<Object> row = new ArrayList<>();
          for (int i = 1; i <= changed.getMetaData().getColumnCount(); i++) {
            row.add(changed.getObject(i));
          }
          rows.add(row);
        }
      }
    }
    return new Upserts(
        "UPSERT INTO %s (%s) VALUES (%s)"
            .formatted(change.table, columns, columns.replaceAll("\\w+", "?")),
        rows);
  }

  private long keepWriting() throws SQLException, InterruptedException {
    long start = System.nanoTime();
    long rows = 0;
    try (Connection basalt = servers.connect()) {
      basalt.setAutoCommit(false);
      for (int tick = 0; !isStoppedBy(start, tick); tick++) {
        rows += write(basalt, tick % TICKS_FOR_ALL);
      }
    }
    return Math.round(rows * 1e9 / (System.nanoTime() - start));
  }

  private boolean isStoppedBy(long start, long tick) throws InterruptedException {
    long due = start + TimeUnit.MILLISECONDS.toNanos(tick * TICK_MILLIS);
    return stop.await(due - System.nanoTime(), TimeUnit.NANOSECONDS);
  }

  /** Commits one tick's share of the rows, and returns their number. */
  private int write(Connection basalt, int tick) throws SQLException {
    int written = 0;
    for (Upserts table : upserts) {
      try (PreparedStatement upsert = basalt.prepareStatement(table.sql)) {
        for (int row = tick; row < table.rows.size(); row += TICKS_FOR_ALL) {
          List<Object> values = table.rows.get(row);
          for (int i = 0; i < values.size(); i++) {
            upsert.setObject(i + 1, values.get(i));
          }
          upsert.addBatch();
        }
        written += upsert.executeBatch().length;
      }
    }
    basalt.commit();
    return written;
  }

  /** Ends the updates, and returns how many rows they wrote a second. Throws if they failed. */
  long stop() throws InterruptedException, ExecutionException {
    stop.countDown();
    return writer.get();
  }

  /** Brings back the loaded data, also after a run that was killed. */
  static void undo(TpcServers servers) {
    try (Database database = servers.database()) {
      Admin admin = database.admin();
      for (Snapshot snapshot : admin.snapshots()) {
        if (snapshot.name().startsWith(SNAPSHOT)) {
          TableName table = snapshot.table();
          if (admin.table(table).enabled()) {
            admin.disableTable(table);
          }
          admin.restoreSnapshot(snapshot.name());
          admin.enableTable(table);
          admin.deleteSnapshot(snapshot.name());
        }
      }
    }
  }

  @Override
  public void close() throws SQLException {
    stop.countDown();
    duckDb.rollback();
    duckDb.setAutoCommit(true);
    undo(servers);
  }
}
