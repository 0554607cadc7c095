package basalt.transfer.phoenix;

import basalt.api.BasaltException;
import basalt.api.Cell;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.sql.Command;
import basalt.sql.Cursor;
import basalt.sql.Outcome;
import basalt.sql.Session;
import basalt.sql.SqlEngine;
import basalt.sql.Viewpoint;
import basalt.sql.exec.Execution;
import basalt.sql.value.SqlFailure;

/** Runs statements on a database, each as the tenant whose object it is about. */
final class Statements implements AutoCloseable {
  private final SqlEngine engine;

  Statements(Database database) {
    engine = new SqlEngine(database);
  }

  void run(PhoenixName about, String sql) {
    try (Session session = engine.open(Execution.Watch.NONE)) {
      session.setAutoCommit(true);
      session.setViewpoint(new Viewpoint(about.tenant(), Cell.LATEST));
      if (session.execute(Command.of(sql), Outcome.Expected.EITHER) instanceof Cursor cursor) {
        try (cursor) {
          cursor.next();
        }
      }
    } catch (SqlFailure e) {
      throw new BasaltException(
          ErrorCode.INVALID_ARGUMENT, "%s\n    In: %s".formatted(e.getMessage(), sql.strip()), e);
    }
  }

  @Override
  public void close() {
    engine.close();
  }
}
