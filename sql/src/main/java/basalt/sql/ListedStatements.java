package basalt.sql;

import basalt.api.admin.RunningQueries;
import basalt.sql.exec.Execution;
import basalt.sql.exec.Rows;
import basalt.sql.value.SqlError;
import basalt.sql.value.Value;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Enters one session's statements in a node's list, and stops the one that is cancelled there. The
 * session's other results stay open. One thread at a time.
 */
final class ListedStatements implements Execution.Watch {
  private final SqlEngine.@Nullable Listing listing;
  private final String client;
  private final Execution.Watch watch;

  /** The statement that the thread is at work on. */
  private RunningQueries.@Nullable Entry current;

  /** With no listing, it only passes on what the watch says. */
  ListedStatements(SqlEngine.@Nullable Listing listing, String client, Execution.Watch watch) {
    this.listing = listing;
    this.client = client;
    this.watch = watch;
  }

  @Override
  public void check() {
    watch.check();
    RunningQueries.Entry entry = current;
    if (entry != null) {
      requireWanted(entry);
    }
  }

  private static void requireWanted(RunningQueries.Entry entry) {
    if (entry.isCancelled()) {
      throw SqlError.CANCELLED.exception("The statement was cancelled by its user or an admin.");
    }
  }

  /** Runs a statement. A query stays listed until its result is closed. */
  Outcome run(String sql, Supplier<Outcome> work) {
    if (listing == null) {
      return work.get();
    }
    RunningQueries.Entry entry = listing.queries().begin(listing.user().get(), client, sql);
    Outcome outcome = null;
    current = entry;
    try {
      outcome = work.get();
      return outcome instanceof Cursor rows ? listed(rows, entry) : outcome;
    } finally {
      current = null;
      entry.setWorking(false);
      if (!(outcome instanceof Cursor)) {
        entry.close();
      }
    }
  }

  /** Runs a batch, which is listed as its first statement. */
  void runBatch(String sql, Runnable work) {
    run(
        sql,
        () -> {
          work.run();
          return new Outcome.Count(0, false);
        });
  }

  private Cursor listed(Cursor cursor, RunningQueries.Entry entry) {
    Rows rows =
        new Rows() {
          @Override
          public boolean next() {
            current = entry;
            entry.setWorking(true);
            try {
              requireWanted(entry);
              return cursor.next();
            } finally {
              current = null;
              entry.setWorking(false);
            }
          }

          @Override
          public Value get(int column) {
            return cursor.get(column);
          }

          @Override
          public void close() {
            cursor.close();
          }
        };
    return new Cursor(
        cursor.columns(), rows, cursor.hasEffects(), entry::countRow, entry::close, failure -> {});
  }
}
