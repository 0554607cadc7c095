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
  /** After this, each read and the commit fail with {@link ErrorCode#TOO_OLD}. */
  Duration MAX_AGE = Duration.ofMinutes(5);

  /** The most that its writes, and the keys that it has read, may take together. */
  int MAX_BYTES = 16 << 20;

  /** Sets how long each later call, and the commit, may take. By default, a minute. */
  Transaction withTimeout(Duration timeout);

  /**
   * Returns a table as the transaction sees it. It has no endpoints, index scans or change stream.
   */
  Table table(TableName name);

  default Table table(String name) {
    return table(TableName.of(name));
  }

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
