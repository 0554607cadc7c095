package basalt.sql.transaction;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.Transaction;
import basalt.sql.catalog.Relation;
import basalt.sql.spill.StatementMemory;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.write.Uncommitted;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a session has done since its last commit. One thread at a time.
 *
 * <p>It starts as in Phoenix: changed rows only wait, unseen. Once it is <b>full</b>, statements
 * read and write through a {@link Transaction}. Their rows still wait too, until the next read: a
 * transaction takes very many only in the order of their keys. So if they grow large, they are
 * taken out of it again, to be sorted later.
 */
public final class OpenTransaction implements AutoCloseable {
  private final Committer committer;
  private final StatementMemory memory;
  private final Savepoints savepoints = new Savepoints();

  /** The tables of the rows that no longer wait. Of two with one name, the first is the older. */
  private final Map<TableName, Relation> written = new HashMap<>();

  private Uncommitted waiting;
  private @Nullable Transaction transaction;

  /** The transaction has the waiting rows up to this mark. */
  private Uncommitted.Mark copied = Uncommitted.Mark.START;

  private Transaction.@Nullable Savepoint beforeCopies;

  /** Whether the session has seen anything in the snapshot, so that no other will do. */
  private boolean isPinned;

  private long settledRows;
  private boolean isFull;
  private boolean isExplicit;
  private boolean isReadOnly;
  private boolean isClosed;
  private @Nullable SqlFailure fatal;

  public OpenTransaction(Committer committer, StatementMemory memory) {
    this.committer = committer;
    this.memory = memory;
    waiting = new Uncommitted(memory);
  }

  /** Whether BEGIN started it, so that autocommit waits for its end. */
  public boolean isExplicit() {
    return isExplicit;
  }

  public boolean isFull() {
    return isFull;
  }

  public boolean isReadOnly() {
    return isReadOnly;
  }

  /** Whether it can only be rolled back. */
  public boolean hasFailed() {
    return fatal != null;
  }

  public long rows() {
    return settledRows + waiting.rows();
  }

  public void begin(boolean readOnly) {
    if (isExplicit || (readOnly && rows() > 0)) {
      throw SqlError.IN_TRANSACTION.exception(
          "A transaction is open already. End it with COMMIT or ROLLBACK.");
    }
    becomeFull(readOnly);
    isExplicit = true;
    isReadOnly |= readOnly;
  }

  /** Rows that wait become part of it. */
  public void becomeFull(boolean readOnly) {
    if (!isFull) {
      isFull = true;
      isReadOnly = readOnly && rows() == 0;
      if (rows() > 0) {
        orFail(this::copyWaiting);
      }
    }
  }

  /** Returns where a statement finds the transaction to read through, if it is full and open. */
  public Supplier<Optional<Transaction>> forReading() {
    if (!isFull) {
      return Optional::empty;
    }
    Optional<Transaction> settled = Optional.of(settle());
    return () -> isClosed ? Optional.empty() : settled;
  }

  /** Takes the rows that some statements add, or if anything fails none. */
  public void write(Consumer<Uncommitted> statements) {
    Uncommitted.Mark before = waiting.mark();
    try {
      statements.accept(waiting);
      if (isFull) {
        copyWaiting();
      }
    } catch (RuntimeException | StackOverflowError e) {
      waiting.dropAfter(before);
      throw e;
    }
  }

  /** So that a statement finds its own duplicate keys. */
  private void copyWaiting() {
    if (waiting.isLarge()) {
      takeCopiesBack();
      return;
    }
    Transaction.Savepoint before = transaction().savepoint();
    try {
      waiting.writeTo(transaction(), copied, committer.watch());
    } catch (RuntimeException | StackOverflowError e) {
      isPinned = true;
      if (!endsTransaction(SqlFailure.from(e))) {
        orFail(before::rollback);
        before.close();
      }
      throw e;
    }
    if (beforeCopies == null) {
      beforeCopies = before;
    } else {
      before.close();
    }
    copied = waiting.mark();
  }

  /** A long load that has read nothing also lets go of its snapshot, which could grow too old. */
  private void takeCopiesBack() {
    if (transaction != null && !isPinned) {
      transaction.rollback();
      transaction = null;
    } else if (beforeCopies != null) {
      orFail(beforeCopies::rollback);
    }
    forgetCopies();
  }

  private void forgetCopies() {
    if (beforeCopies != null) {
      beforeCopies.close();
    }
    beforeCopies = null;
    copied = Uncommitted.Mark.START;
  }

  /** Returns the transaction, once it has all rows for good. */
  private Transaction settle() {
    Transaction settled = transaction();
    isPinned = true;
    if (waiting.rows() > 0) {
      if (waiting.isLarge()) {
        orFail(() -> waiting.writeTo(settled, copied, committer.watch()));
      }
      waiting.relations().forEach(relation -> written.putIfAbsent(relation.stored(), relation));
      settledRows += waiting.rows();
      forgetWaiting();
    }
    return settled;
  }

  private void forgetWaiting() {
    waiting.close();
    waiting = new Uncommitted(memory);
    forgetCopies();
  }

  private Transaction transaction() {
    if (transaction == null) {
      transaction = isReadOnly ? committer.database().beginReading() : committer.database().begin();
    }
    return transaction;
  }

  public void setSavepoint(String name) {
    savepoints.add(new Savepoints.Named(name, settle().savepoint(), settledRows));
  }

  public void rollbackTo(String name) {
    Savepoints.Named savepoint = savepoints.returnTo(name);
    orFail(savepoint.point()::rollback);
    forgetWaiting();
    settledRows = savepoint.rows();
  }

  public void release(String name) {
    savepoints.release(name);
  }

  /** Runs work on the rows of statements that have returned, which cannot be undone alone. */
  private void orFail(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | StackOverflowError e) {
      fatal = SqlFailure.from(e);
      throw e;
    }
  }

  /** Takes note of why one of its statements failed. */
  public void noteFailure(SqlFailure failure) {
    if (isFull && endsTransaction(failure)) {
      fatal = failure;
    }
  }

  private static boolean endsTransaction(SqlFailure failure) {
    return failure.isFrom(ErrorCode.CONFLICT)
        || failure.isFrom(ErrorCode.TOO_OLD)
        || failure.isFrom(ErrorCode.WRITE_TOO_BIG);
  }

  public void requireUsable() {
    if (fatal != null) {
      throw SqlError.TRANSACTION_FAILED.exception(
          "The transaction has failed, and none of it will be written. Roll it back. %s",
          fatal.getMessage());
    }
  }

  public void commit() {
    requireUsable();
    if (rows() == 0) {
      return;
    }
    if (isPinned) {
      savepoints.releaseAll();
      // Rows that a table has been given already would break the order.
      if (waiting.isLarge()
          && waiting.relations().map(Relation::stored).noneMatch(written::containsKey)) {
        transaction().inKeyOrder();
      }
      Transaction settled = settle();
      written.values().forEach(committer.catalog()::requireSameTable);
      Committer.commit(settled);
    } else if (transaction == null || !commitsCopies(transaction)) {
      committer.commit(waiting);
    }
  }

  /** Returns false after a conflict. */
  private boolean commitsCopies(Transaction copies) {
    waiting.relations().forEach(committer.catalog()::requireSameTable);
    try {
      Committer.commit(copies);
      return true;
    } catch (BasaltException e) {
      if (e.code() != ErrorCode.CONFLICT && e.code() != ErrorCode.TOO_OLD) {
        throw e;
      }
      return false;
    }
  }

  /** Drops all that has not been committed. */
  @Override
  public void close() {
    isClosed = true;
    waiting.close();
    if (transaction != null) {
      transaction.rollback();
    }
  }
}
