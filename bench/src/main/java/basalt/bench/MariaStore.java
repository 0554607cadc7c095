package basalt.bench;

import basalt.bench.peer.Checkout;
import basalt.bench.peer.Launch;
import basalt.bench.peer.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A new table of InnoDB, with a connection for each client thread. */
final class MariaStore implements RowStore {
  private static final int FETCH_ROWS = 1000;

  private final BlockingQueue<Connection> idle = new LinkedBlockingQueue<>();

  private interface Use {
    long run(PreparedStatement statement) throws SQLException;
  }

  MariaStore(int port, int connections) throws SQLException {
    while (idle.size() < connections) {
      idle.add(
          DriverManager.getConnection(
              "jdbc:mariadb://127.0.0.1:"
                  + port
                  + "/bench?user=root&createDatabaseIfNotExist=true&useServerPrepStmts=true"));
    }
    String fields =
        IntStream.range(0, NumberedRows.FIELDS)
            .mapToObj(field -> ", field" + field + " VARBINARY(100)")
            .collect(Collectors.joining());
    run(
        "CREATE OR REPLACE TABLE t (k BINARY(8) PRIMARY KEY" + fields + ") ENGINE = InnoDB",
        PreparedStatement::executeUpdate);
  }

  /** By default it syncs each commit, and bypasses the system's cache. */
  static Launch launch(Path folder, int memoryMegabytes, boolean isCached) throws IOException {
    Ports ports = Ports.free();
    return new Launch(
        new ProcessBuilder(
            Checkout.file(".ci/mariadb").toString(),
            folder.toString(),
            "" + ports.rpc(),
            "--innodb-buffer-pool-size=" + memoryMegabytes + "M",
            "--innodb-log-file-size=512M",
            "--innodb-flush-method=" + (isCached ? "fsync" : "O_DIRECT")),
        "ready for connections",
        ports);
  }

  @Override
  public void put(long first, int count) throws SQLException {
    String row = "(?" + ", ?".repeat(NumberedRows.FIELDS) + ")";
    run(
        "INSERT INTO t VALUES " + String.join(", ", Collections.nCopies(count, row)),
        insert -> {
          int parameter = 1;
          for (long number = first; number < first + count; number++) {
            byte[] key = NumberedRows.key(number);
            insert.setBytes(parameter++, key);
            for (int field = 0; field < NumberedRows.FIELDS; field++) {
              insert.setBytes(parameter++, NumberedRows.value(key, field));
            }
          }
          return insert.executeUpdate();
        });
  }

  @Override
  public void get(long number) throws SQLException {
    long found =
        run(
            "SELECT * FROM t WHERE k = ?",
            query -> {
              query.setBytes(1, NumberedRows.key(number));
              return checkRows(query);
            });
    Meter.check(found == 1, "a row is missing");
  }

  @Override
  public long scan() throws SQLException {
    return run(
        "SELECT * FROM t",
        query -> {
          query.setFetchSize(FETCH_ROWS);
          return checkRows(query);
        });
  }

  private static long checkRows(PreparedStatement query) throws SQLException {
    long count = 0;
    try (ResultSet rows = query.executeQuery()) {
      for (; rows.next(); count++) {
        byte[] key = rows.getBytes(1);
        for (int field = 0; field < NumberedRows.FIELDS; field++) {
          NumberedRows.check(key, field, rows.getBytes(2 + field));
        }
      }
    }
    return count;
  }

  private long run(String sql, Use use) throws SQLException {
    Connection connection = idle.remove();
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      return use.run(statement);
    } finally {
      idle.add(connection);
    }
  }

  @Override
  public void close() throws SQLException {
    for (Connection connection : idle) {
      connection.close();
    }
  }
}
