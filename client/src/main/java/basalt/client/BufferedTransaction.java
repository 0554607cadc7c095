package basalt.client;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Transaction;
import basalt.api.transaction.CommitRequest;
import basalt.api.transaction.SnapshotRead;
import basalt.runtime.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A {@link Transaction} that notes its reads and keeps its writes, and sends both to commit. */
final class BufferedTransaction implements Transaction {
  private enum State {
    OPEN,
    DROPPED,
    SENT,
    COMMITTED
  }

  private final RoutedDatabase database;
  private final Clock clock;
  private final long id;
  private final long startNanos;
  private final long snapshot;
  private volatile Duration timeout = RoutedDatabase.DEFAULT_TIMEOUT;

  // Guarded by this.
  private final Map<TableName, Footprint> footprints = new TreeMap<>();
  private State state = State.OPEN;
  private long sizeBytes;
  private @Nullable CommitRequest sent;

  BufferedTransaction(RoutedDatabase database, long id) {
    this.database = database;
    clock = database.transport().runtime().clock();
    this.id = id;
    startNanos = clock.nanos();
    snapshot =
        database
            .routed(TableName.META)
            .call(Bytes.EMPTY, CommitRequest.SERVICE, CommitRequest.BEGIN, Bytes.EMPTY)
            .toLong();
  }

  @Override
  public Transaction withTimeout(Duration newTimeout) {
    timeout = newTimeout;
    return this;
  }

  @Override
  public Table table(TableName name) {
    return new TransactionTable(this, database.routed(name).withTimeout(timeout));
  }

  /** Notes that a range is read, and returns the selection that reads it in this transaction. */
  synchronized Selection reading(TableName table, Footprint.Read read, Selection selection) {
    Footprint footprint = footprintOf(table);
    grow(footprint.add(read));
    return new SnapshotRead(snapshot, footprint.writesIn(read.range())).addTo(selection);
  }

  /** Takes puts and deletes that need no read. */
  synchronized void add(TableName table, List<Mutation> mutations) {
    Footprint footprint = footprintOf(table);
    mutations.forEach(mutation -> grow(footprint.add(mutation)));
  }

  /** Drops its own newest put of a column, and returns whether it had one. */
  synchronized boolean takeBack(TableName table, Cell column) {
    return footprintOf(table).takeBack(column);
  }

  private Footprint footprintOf(TableName table) {
    requireOpen();
    return footprints.computeIfAbsent(table, absent -> new Footprint());
  }

  private void grow(long bytes) {
    sizeBytes += bytes;
    if (sizeBytes > MAX_BYTES) {
      rollback();
      throw ErrorCode.WRITE_TOO_BIG.exception(
          "The transaction's writes and the keys that it has read are over the limit of %d MB. It"
              + " is rolled back.",
          MAX_BYTES >> 20);
    }
  }

  private void requireOpen() {
    if (state != State.OPEN) {
      throw ErrorCode.INVALID_ARGUMENT.exception("The transaction has ended.");
    }
    if (clock.nanos() - startNanos > MAX_AGE.toNanos()) {
      rollback();
      throw ErrorCode.TOO_OLD.exception(
          "The transaction has been open for over %d minutes. It is rolled back.",
          MAX_AGE.toMinutes());
    }
  }

  @Override
  public synchronized void commit() {
    // It has read one snapshot, however long ago.
    if (state == State.OPEN && footprints.values().stream().noneMatch(Footprint::hasWrites)) {
      state = State.COMMITTED;
      return;
    }
    requireOpen();
    List<CommitRequest.Part> parts =
        footprints.entrySet().stream()
            .map(one -> one.getValue().toPart(one.getKey()))
            .sorted(Comparator.comparing(part -> part.writes().isEmpty()))
            .toList();
    CommitRequest request = new CommitRequest(id, snapshot, parts);
    sent = request;
    state = State.SENT;
    footprints.clear();
    callAnchor(CommitRequest.Method.COMMIT, request);
    state = State.COMMITTED;
  }

  @Override
  public synchronized boolean hasCommitted() {
    rollback();
    if (state == State.SENT) {
      state =
          callAnchor(CommitRequest.Method.SETTLE, requireNonNull(sent).anchorAlone()).isEmpty()
              ? State.DROPPED
              : State.COMMITTED;
    }
    return state == State.COMMITTED;
  }

  /** Returns what it has asked to commit, if it has got so far. */
  synchronized @Nullable CommitRequest sent() {
    return sent;
  }

  private Bytes callAnchor(CommitRequest.Method method, CommitRequest request) {
    CommitRequest.Part anchor = request.parts().get(0);
    return database
        .routed(anchor.table())
        .withTimeout(timeout)
        .call(anchor.writes().firstRow(), CommitRequest.SERVICE, method.name(), request.encode());
  }

  @Override
  public synchronized void rollback() {
    state = state == State.OPEN ? State.DROPPED : state;
    footprints.clear();
  }
}
