package basalt.transfer;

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

/** Runs SQL statements on a database. */
public final class Statements implements AutoCloseable {
  private final SqlEngine engine;

  public Statements(Database database) {
    engine = new SqlEngine(database);
  }

  /** Takes the tenant whose object it is about, or no name for none. */
  public void run(String tenant, String sql) {
    try (Session session = engine.open(Execution.Watch.NONE)) {
      session.setAutoCommit(true);
      session.setViewpoint(new Viewpoint(tenant, Cell.LATEST));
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
