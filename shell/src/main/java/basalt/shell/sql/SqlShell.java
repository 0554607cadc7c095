package basalt.shell.sql;

import basalt.api.Database;
import basalt.shell.Console;
import basalt.shell.language.Lines;
import basalt.shell.output.SafeText;
import basalt.sql.Command;
import basalt.sql.Cursor;
import basalt.sql.Outcome;
import basalt.sql.Session;
import basalt.sql.SqlEngine;
import basalt.sql.StatementTimeout;
import basalt.sql.value.SqlFailure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import org.jline.reader.impl.completer.NullCompleter;

/** Runs SQL, with autocommit except after BEGIN: from a script, or as a person types it. */
public final class SqlShell {
  private final Database database;
  private final ResultFormat format;
  private final PrintWriter out;
  private final PrintWriter err;
  private final StatementTimeout watch = new StatementTimeout();

  public SqlShell(Database database, ResultFormat format, PrintWriter out, PrintWriter err) {
    this.database = database;
    this.format = format;
    this.out = out;
    this.err = err;
  }

  /**
   * Runs a script up to its first error, which is reported with its line. Returns the exit code.
   */
  public int run(BufferedReader script) throws IOException {
    return run(Lines.of(script), false);
  }

  /** Reads statements from the terminal until the user leaves. Returns the exit code. */
  public int converse(Path historyFile) throws IOException {
    try (Console console = new Console("sql", NullCompleter.INSTANCE, historyFile, watch::cancel)) {
      out.println("Basalt SQL. End each statement with a semicolon, and type exit to leave.");
      out.flush();
      return run(console, true);
    }
  }

  private int run(Lines lines, boolean isTyped) throws IOException {
    try (SqlEngine engine = new SqlEngine(database);
        Session session = engine.open(watch)) {
      session.setAutoCommit(true);
      Statements statements = new Statements(lines);
      while (true) {
        Statements.Written statement = null;
        try {
          statement = statements.next();
          if (statement == null) {
            return dropsTransaction(session) ? 1 : 0;
          }
          watch.reset();
          print(session.execute(Command.of(statement.text()), Outcome.Expected.EITHER));
        } catch (CancellationException e) {
          statements.dropPending();
        } catch (SqlFailure e) {
          out.flush();
          String place =
              isTyped || statement == null ? "" : " in the statement at line " + statement.line();
          err.printf("ERROR %s%s: %s%n", e.error().state(), place, SafeText.of(e.getMessage()));
          err.flush();
          if (!isTyped) {
            dropsTransaction(session);
            return 1;
          }
        } finally {
          out.flush();
        }
      }
    }
  }

  /** Rolls back a transaction that was left open, and returns whether that lost any rows. */
  private boolean dropsTransaction(Session session) {
    long rows = session.rollback();
    if (rows > 0) {
      err.printf(
          "The transaction had no COMMIT, and is rolled back. It had changed %d row%s.%n",
          rows, rows == 1 ? "" : "s");
      err.flush();
    }
    return rows > 0;
  }

  private void print(Outcome outcome) throws IOException {
    if (outcome instanceof Cursor rows) {
      try (rows) {
        format.print(rows, out);
      }
    } else if (format == ResultFormat.TABLE) {
      long changed = ((Outcome.Count) outcome).rows();
      out.println(
          changed == 0
              ? "No rows changed"
              : changed == 1 ? "1 row changed" : changed + " rows changed");
    }
  }
}
