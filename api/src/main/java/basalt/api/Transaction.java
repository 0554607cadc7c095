package basalt.api;

import java.time.Duration;

/**
 * Reads one snapshot of the database, and its own writes, and stores those all together or not at
 * all. Transactions that commit have the effect of running one at a time, in an order that agrees
 * with the clock on the wall. Safe for many threads.
 *
 * <p>Writes wait in the client until the commit, so a transaction that is left open holds nothing.
 */
public interface Transaction extends AutoCloseable {
  /** After this, each call fails with {@link ErrorCode#TOO_OLD}. */
  Duration MAX_AGE = Duration.ofHours(6);

  /** The same after so long without a call, if it has written. Its snapshot is kept this long. */
  Duration MAX_IDLE = Duration.ofMinutes(5);

  /** The most that the writes which it has not yet sent may take. */
  int MAX_BYTES = 16 << 20;

  /** A point among a transaction's writes. Closing it keeps them, and frees its memory. */
  interface Savepoint extends AutoCloseable {
    /** Drops the writes since, and closes later savepoints. What has been read still counts. */
    void rollback();

    @Override
    void close();
  }

  /** Sets how long each later call, and the commit, may take. By default, a minute. */
  Transaction withTimeout(Duration timeout);

  /**
   * Promises that it writes each table in order of key, and does not come back to earlier keys. It
   * may then be of any size: every 4 MB its rows go to their regions, unseen, and other writers of
   * that range wait for its end.
   */
  default Transaction inKeyOrder() {
    return inKeyOrder(MAX_BYTES / 4);
  }

  /** The same, with batches of about so many bytes. */
  Transaction inKeyOrder(int batchBytes);

  /** Returns a table as the transaction sees it. What endpoints do is no part of a transaction. */
  Table table(TableName name);

  default Table table(String name) {
    return table(TableName.of(name));
  }

  /**
   * Returns the selection with which a scan of a range, as by an endpoint, sees what the
   * transaction does. Pass what was then read to {@link #noteRead}.
   */
  Selection viewOf(TableName table, KeyRange range, Selection selection);

  /** Has the commit fail if a row in the range changes first. */
  void noteRead(TableName table, KeyRange range);

  Savepoint savepoint();

  /**
   * Stores its writes, synced, and ends it. One with no writes always succeeds.
   *
   * @throws BasaltException {@link ErrorCode#CONFLICT} if a row or range that it has read has
   *     changed since it began. Nothing is written then, and it can be run again. After {@link
   *     ErrorCode#DEADLINE_EXCEEDED}, ask {@link #hasCommitted}.
   */
  void commit();

  /**
   * Ends it, and says for certain whether its writes are stored. If not, they never will be. The
   * answer is known for half an hour.
   */
  boolean hasCommitted();

  /** Ends it, and drops its writes unless {@link #commit} has been called. */
  void rollback();

  @Override
  default void close() {
    rollback();
  }
}
