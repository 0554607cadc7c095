package basalt.client;

import static java.util.Objects.requireNonNull;

import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Transaction;
import basalt.api.transaction.CommitRequest;
import basalt.api.transaction.RowWrites;
import basalt.api.transaction.SnapshotRead;
import basalt.runtime.Clock;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A {@link Transaction} that notes its reads and keeps its writes, and sends both to commit. */
final class BufferedTransaction implements Transaction {

  private static final long RENEWAL_NANOS = TimeUnit.SECONDS.toNanos(30);

  /** A large commit has this much longer for each batch, which its regions must then store. */
  private static final Duration TIME_PER_BATCH = Duration.ofSeconds(5);

  private enum State {
    OPEN,
    DROPPED,
    SENT,
    COMMITTED
  }

  private final RoutedDatabase database;
  private final CommitCalls calls;
  private final Clock clock;
  private final long id;
  private final boolean isReadOnly;
  private final long startNanos;
  private volatile Duration timeout = RoutedDatabase.DEFAULT_TIMEOUT;
  private volatile long snapshot;
  private volatile long usedNanos;
  private volatile long renewedNanos;
  private volatile boolean holdsRows;

  // Guarded by this.
  private final Map<TableName, Footprint> footprints = new TreeMap<>();
  private final UndoLog undo = new UndoLog();
  private State state = State.OPEN;
  private int batchBytes = Integer.MAX_VALUE;
  private int batches;
  private @Nullable CommitRequest sent;

  BufferedTransaction(RoutedDatabase database, long id, boolean isReadOnly) {
    this.isReadOnly = isReadOnly;
    this.database = database;
    calls = new CommitCalls(database);
    clock = database.transport().runtime().clock();
    this.id = id;
    startNanos = clock.nanos();
    usedNanos = startNanos;
  }

  /** Returns its snapshot, which the first call takes. */
  synchronized long snapshot() {
    if (snapshot == 0) {
      renewedNanos = clock.nanos();
      snapshot = calls.newSnapshot(timeout);
    }
    return snapshot;
  }

  /** Notes that it is in use, so that its snapshot is kept. It takes no lock. */
  void noteUse() {
    long nowNanos = clock.nanos();
    usedNanos = nowNanos;
    if (snapshot != 0 && nowNanos - renewedNanos > RENEWAL_NANOS) {
      renewedNanos = nowNanos;
      calls.keep(snapshot);
    }
  }

  @Override
  public Transaction withTimeout(Duration newTimeout) {
    timeout = newTimeout;
    return this;
  }

  @Override
  public synchronized Transaction inKeyOrder(int bytes) {
    batchBytes = bytes;
    return this;
  }

  @Override
  public Table table(TableName name) {
    return new TransactionTable(this, database.routed(name).withTimeout(timeout));
  }

  @Override
  public synchronized Selection viewOf(TableName table, KeyRange range, Selection selection) {
    RowWrites own = footprintOf(table, range).rows().within(range);
    return new SnapshotRead(snapshot(), own).addTo(selection);
  }

  @Override
  public void noteRead(TableName table, KeyRange range) {
    note(table, reads -> reads.add(range, Selection.ALL));
  }

  synchronized void note(TableName table, Consumer<ReadSet> read) {
    if (!isReadOnly && state == State.OPEN) {
      snapshot();
      read.accept(footprintOf(table).reads());
      checkSize();
    }
  }

  /** Takes puts and deletes that need no read. */
  synchronized void add(TableName table, List<Mutation> mutations) {
    if (isReadOnly) {
      throw ErrorCode.READ_ONLY.exception("The transaction is only for reading.");
    }
    mutations.forEach(one -> footprintOf(table, KeyRange.ofRow(one.row())).rows().add(one));
    if (!undo.hasMarks() && sum(one -> one.rows().sizeBytes()) > batchBytes) {
      stage();
    }
    checkSize();
  }

  /** Returns what it has done in a table, in order to use a range of that. Keep the lock. */
  synchronized Footprint footprintOf(TableName table, KeyRange range) {
    requireOpen();
    Footprint footprint = footprintOf(table);
    if (footprint.hasStagedAnyOf(range)) {
      rollback();
      throw ErrorCode.WRITE_TOO_BIG.exception(
          "The transaction has come back to keys of table %s that it has sent. It is rolled back.",
          table);
    }
    return footprint;
  }

  private Footprint footprintOf(TableName table) {
    return footprints.computeIfAbsent(table, absent -> new Footprint(table, undo));
  }

  private long sum(ToLongFunction<Footprint> size) {
    long bytes = 0;
    for (Footprint footprint : footprints.values()) {
      bytes += size.applyAsLong(footprint);
    }
    return bytes;
  }

  private void checkSize() {
    if (sum(Footprint::sizeBytes) + undo.heldBytes() > MAX_BYTES) {
      rollback();
      throw ErrorCode.WRITE_TOO_BIG.exception(
          "The transaction's writes are over the limit of %d MB. It is rolled back.",
          MAX_BYTES >> 20);
    }
  }

  private void requireOpen() {
    if (state != State.OPEN) {
      throw ErrorCode.INVALID_ARGUMENT.exception("The transaction has ended.");
    }
    if (clock.nanos() - startNanos > MAX_AGE.toNanos() || (isIdle() && hasWrites())) {
      rollback();
      throw ErrorCode.TOO_OLD.exception(
          "The transaction has been open for over %d hours, or idle for over %d minutes. It is"
              + " rolled back.",
          MAX_AGE.toHours(), MAX_IDLE.toMinutes());
    }
    noteUse();
  }

  private boolean isIdle() {
    return clock.nanos() - usedNanos > MAX_IDLE.toNanos();
  }

  private boolean hasWrites() {
    return batches > 0 || footprints.values().stream().anyMatch(one -> one.rows().hasWrites());
  }

  @Override
  public synchronized Savepoint savepoint() {
    requireOpen();
    UndoLog.Mark mark = undo.mark();
    return new Savepoint() {
      @Override
      public void rollback() {
        synchronized (BufferedTransaction.this) {
          requireOpen();
          undo.rollBackTo(mark);
        }
      }

      @Override
      public void close() {
        synchronized (BufferedTransaction.this) {
          undo.release(mark);
        }
      }
    };
  }

  private CommitRequest requestOf(int batch, Function<Footprint, CommitRequest.Part> part) {
    return new CommitRequest(
        id,
        snapshot,
        batch,
        footprints.values().stream()
            .map(part)
            .sorted(Comparator.comparing(one -> one.writes().isEmpty()))
            .toList());
  }

  /** Sends the rows so far to their regions. */
  @SuppressWarnings("FutureReturnValueIgnored") // If the lease runs out, the commit fails.
  private void stage() {
    if (batches == CommitRequest.MAX_BATCH) {
      rollback();
      throw ErrorCode.WRITE_TOO_BIG.exception(
          "The transaction has over %d batches. It is rolled back.", batches);
    }
    CommitRequest request = requestOf(batches + 1, Footprint::stage);
    if (request.parts().get(0).writes().isEmpty()) {
      return;
    }
    CommitRequest brief = request.anchorAlone();
    sent = brief;
    if (batches++ == 0) {
      holdsRows = true;
      new Renewal(
              database.transport().runtime(),
              () -> holdsRows && !isIdle(),
              () -> calls.attempt(CommitRequest.Method.RENEW, brief, brief))
          .schedule();
    }
    boolean isStaged = false;
    try {
      calls.call(CommitRequest.Method.STAGE, request, timeout);
      isStaged = true;
    } finally {
      if (!isStaged) {
        rollback();
      }
    }
  }

  @Override
  public synchronized void commit() {
    // It has read one snapshot, however long ago.
    if (state == State.OPEN && !hasWrites()) {
      state = State.COMMITTED;
      return;
    }
    requireOpen();
    CommitRequest request = requestOf(0, Footprint::toPart);
    sent = request;
    state = State.SENT;
    footprints.clear();
    try {
      calls.call(
          CommitRequest.Method.COMMIT, request, timeout.plus(TIME_PER_BATCH.multipliedBy(batches)));
    } finally {
      holdsRows = false;
    }
    state = State.COMMITTED;
  }

  @Override
  public synchronized boolean hasCommitted() {
    rollback();
    if (state == State.SENT) {
      state =
          calls
                  .call(CommitRequest.Method.SETTLE, requireNonNull(sent).anchorAlone(), timeout)
                  .isEmpty()
              ? State.DROPPED
              : State.COMMITTED;
    }
    return state == State.COMMITTED;
  }

  /** Returns what it has last asked to commit or stage, if it has got so far. */
  synchronized @Nullable CommitRequest sent() {
    return sent;
  }

  @Override
  public synchronized void rollback() {
    state = state == State.OPEN ? State.DROPPED : state;
    footprints.clear();
    if (holdsRows) {
      holdsRows = false;
      calls.attempt(CommitRequest.Method.DROP, requireNonNull(sent), sent).join();
    }
  }
}
