package basalt.sql.exec;

import basalt.api.Cell;
import basalt.api.Database;
import basalt.api.KeyRange;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.TimeRange;
import basalt.api.Transaction;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The database as one statement reads it: through its session's transaction, or else at a snapshot
 * of its own, which it takes at its first read. One thread at a time.
 */
public final class ReadView implements AutoCloseable {
  private final Database database;
  private final boolean readsOnce;
  private final long timestamp;
  private final Supplier<Optional<Transaction>> shared;
  private @Nullable Transaction own;

  /**
   * Takes whether the statement opens at most one table, once.
   *
   * @param timestamp which its writes get, and before which it reads; or {@link Cell#LATEST}
   * @param shared gives the session's transaction for as long as that is open. A result can be read
   *     for longer.
   */
  public ReadView(
      Database database,
      boolean readsOnce,
      long timestamp,
      Supplier<Optional<Transaction>> shared) {
    this.database = database;
    this.timestamp = timestamp;
    this.readsOnce = readsOnce;
    this.shared = shared;
  }

  public Database database() {
    return database;
  }

  public long timestamp() {
    return timestamp;
  }

  public boolean isOfPresent() {
    return timestamp == Cell.LATEST;
  }

  /** Returns a table as it is now, for calls that read no rows. */
  public Table plain(TableName name) {
    return database.table(name);
  }

  public Table table(TableName name) {
    return transaction().table(name);
  }

  /** A row is always read whole, so a statement that reads no other needs no snapshot. */
  public Table tableForOneRow(TableName name) {
    return readsOnce && shared.get().isEmpty() ? plain(name) : table(name);
  }

  /** Returns the selection with which a region reads a range in this view. */
  public Selection selection(TableName name, KeyRange range) {
    return transaction()
        .viewOf(
            name,
            range,
            isOfPresent() ? Selection.ALL : Selection.ofTimes(new TimeRange(0, timestamp)));
  }

  /** Has the commit fail if a range that a region has read changes first. */
  public void noteRead(TableName name, KeyRange range) {
    shared.get().ifPresent(transaction -> transaction.noteRead(name, range));
  }

  private Transaction transaction() {
    return shared.get().orElseGet(this::ownSnapshot);
  }

  private Transaction ownSnapshot() {
    own = own == null ? database.beginReading() : own;
    return own;
  }

  @Override
  public void close() {
    if (own != null) {
      own.close();
    }
  }
}
