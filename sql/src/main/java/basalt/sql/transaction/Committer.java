package basalt.sql.transaction;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Transaction;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.exec.Execution;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.write.Uncommitted;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Commits rows all together or not at all, and after a timeout finds out which. */
public record Committer(Database database, SqlCatalog catalog, Execution.Watch watch) {
  /** Commits rows that depend on nothing that their session has seen, so a conflict is retried. */
  public void commit(Uncommitted rows) {
    if (rows.rows() == 0) {
      return;
    }
    if (rows.rows() > 1) {
      transact(transaction -> write(rows, transaction));
      return;
    }
    rows.relations().forEach(catalog::requireSameTable);
    watch.check();
    try {
      rows.writeAlone(database, watch);
    } catch (BasaltException e) {
      throw e.code() == ErrorCode.DEADLINE_EXCEEDED ? unknown(e) : e;
    }
  }

  /** Gives a transaction its only writes, unless one of their tables has been dropped. */
  public void write(Uncommitted rows, Transaction transaction) {
    rows.relations().forEach(catalog::requireSameTable);
    rows.writeTo(
        rows.isLarge() ? transaction.inKeyOrder() : transaction, Uncommitted.Mark.START, watch);
  }

  /** Runs work and commits it, again after each conflict. */
  public void transact(Consumer<Transaction> work) {
    AtomicReference<@Nullable Transaction> committing = new AtomicReference<>();
    try {
      database.transact(
          transaction -> {
            committing.set(null);
            watch.check();
            try {
              work.accept(transaction);
            } catch (SqlFailure e) {
              // The database knows a conflict only by its own exception.
              throw e.isFrom(ErrorCode.CONFLICT)
                  ? BasaltException.from(requireNonNull(e.getCause()))
                  : e;
            }
            committing.set(transaction);
            return true;
          });
    } catch (BasaltException e) {
      Transaction last = committing.get();
      if (last == null) {
        throw e;
      }
      requireCommitted(last, e);
    }
  }

  static void commit(Transaction transaction) {
    try {
      transaction.commit();
    } catch (BasaltException e) {
      requireCommitted(transaction, e);
    }
  }

  private static void requireCommitted(Transaction transaction, BasaltException failure) {
    if (failure.code() != ErrorCode.DEADLINE_EXCEEDED) {
      throw failure;
    }
    try {
      if (!transaction.hasCommitted()) {
        throw new SqlFailure(
            SqlError.TIMEOUT,
            "The commit ran out of time, and nothing was written. " + failure.getMessage(),
            failure);
      }
    } catch (BasaltException e) {
      throw unknown(e);
    }
  }

  private static SqlFailure unknown(BasaltException cause) {
    return new SqlFailure(
        SqlError.OUTCOME_UNKNOWN,
        "It is not known whether the commit took effect. Either all its rows are written, or none. "
            + cause.getMessage(),
        cause);
  }
}
