package basalt.client;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.ChangePosition;
import basalt.api.ChangeReader;
import basalt.api.Condition;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Nonce;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Shard;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.TimeRange;
import basalt.api.Write;
import basalt.api.WriteBuffer;
import basalt.api.WriteResult;
import basalt.api.index.IndexScan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A table whose reads and writes belong to a transaction. */
record TransactionTable(BufferedTransaction transaction, RoutedTable plain) implements Table {

  @Override
  public TableName name() {
    return plain.name();
  }

  @Override
  public Table withTimeout(Duration timeout) {
    return new TransactionTable(transaction, plain.withTimeout(timeout));
  }

  private Get inside(Get get) {
    KeyRange row = KeyRange.ofRow(get.row());
    Selection selection = transaction.viewOf(name(), row, get.selection());
    transaction.note(name(), reads -> reads.add(row, get.selection()));
    return new Get(get.row(), selection);
  }

  @Override
  public Row get(Get get) {
    return plain.get(inside(get));
  }

  @Override
  public CompletableFuture<Row> getAsync(Get get) {
    return plain.getAsync(inside(get));
  }

  @Override
  public List<CompletableFuture<Row>> getAll(List<Get> gets) {
    return plain.getAll(gets.stream().map(this::inside).toList());
  }

  @Override
  public RowScanner getEach(List<Get> gets) {
    return plain.getEach(gets.stream().map(this::inside).toList());
  }

  @Override
  public RowScanner scan(Scan scan) {
    return scan(scan, plain::scan);
  }

  @Override
  public RowScanner scan(Scan scan, int firstPageRows) {
    return scan(scan, own -> plain.scan(own, firstPageRows));
  }

  @Override
  public RowScanner scanInParts(Scan scan) {
    return scan(scan, plain::scanInParts);
  }

  private RowScanner scan(Scan scan, Function<Scan, RowScanner> start) {
    Selection selection = transaction.viewOf(name(), scan.range(), scan.selection());
    ReadSet.Read read = new ReadSet.Read(scan.range());
    transaction.note(name(), reads -> reads.add(read, scan.selection()));
    return new TransactionScanner(
        start.apply(scan.select(selection)), scan, read, transaction::noteUse);
  }

  @Override
  public WriteResult write(Write write) {
    RoutedTable.rowOf(write);
    synchronized (transaction) {
      if (!write.conditions().stream().allMatch(this::holds)) {
        return WriteResult.NOT_APPLIED;
      }
      // As outside a transaction, each mutation sees the row as it was before the write.
      List<Mutation> plainOnes = new ArrayList<>();
      List<Cell> results = new ArrayList<>();
      for (Mutation mutation : write.mutations()) {
        if (mutation.kind().isDelta()) {
          List<Cell> sums =
              mutation.cells().stream().map(delta -> resultOf(mutation, delta)).toList();
          results.addAll(sums);
          plainOnes.addAll(Write.of(sums, mutation.attributes()).mutations());
        } else {
          withVersionsNamed(mutation).ifPresent(plainOnes::add);
        }
      }
      transaction.add(name(), plainOnes);
      return new WriteResult(true, results.stream().sorted(Cell.ORDER_IN_ROW).toList());
    }
  }

  private boolean holds(Condition condition) {
    if (condition instanceof Condition.Value value) {
      return value.holdsFor(
          newest(value.row(), value.family(), value.qualifier(), value.timeRange())
              .map(Cell::value)
              .orElse(null));
    }
    Selection matching =
        Selection.builder()
            .filter(((Condition.Matches) condition).filter())
            .timeRange(condition.timeRange())
            .build();
    return !get(new Get(condition.row(), matching)).isEmpty();
  }

  private Cell resultOf(Mutation mutation, Cell delta) {
    Optional<Cell> old =
        newest(delta.row(), delta.family(), delta.qualifier(), mutation.timeRange());
    Bytes value =
        mutation.kind() == Mutation.Kind.INCREMENT
            ? Bytes.of(delta.counter() + old.map(Cell::counter).orElse(0L))
            : old.map(Cell::value).orElse(Bytes.EMPTY).concat(delta.value());
    long ttlMillis =
        mutation.ttlMillis() != Mutation.FOREVER
            ? mutation.ttlMillis()
            : old.map(Cell::ttlMillis).orElse(Mutation.FOREVER);
    return new Cell(
        delta.row(),
        delta.family(),
        delta.qualifier(),
        Cell.LATEST,
        CellType.PUT,
        value,
        ttlMillis);
  }

  /** Gives each delete of a newest version that version's timestamp. Nothing may be left. */
  private Optional<Mutation> withVersionsNamed(Mutation mutation) {
    if (mutation.cells().stream().noneMatch(TransactionTable::deletesNewest)) {
      return Optional.of(mutation);
    }
    for (Cell marker : mutation.cells().stream().filter(TransactionTable::deletesNewest).toList()) {
      if (!transaction.footprintOf(name(), KeyRange.ofRow(marker.row())).rows().takeBack(marker)) {
        newest(marker.row(), marker.family(), marker.qualifier(), TimeRange.ALL)
            .map(
                old ->
                    new Cell(
                        old.row(),
                        old.family(),
                        old.qualifier(),
                        old.timestamp(),
                        CellType.DELETE_VERSION,
                        Bytes.EMPTY))
            .ifPresent(
                named ->
                    transaction.add(
                        name(), List.of(Mutation.of(Mutation.Kind.DELETE, List.of(named)))));
      }
    }
    return Optional.of(mutation.cells().stream().filter(cell -> !deletesNewest(cell)).toList())
        .filter(rest -> !rest.isEmpty())
        .map(mutation::with);
  }

  private static boolean deletesNewest(Cell cell) {
    return cell.type() == CellType.DELETE_VERSION && cell.timestamp() == Cell.LATEST;
  }

  private Optional<Cell> newest(Bytes row, Bytes family, Bytes qualifier, TimeRange times) {
    return get(new Get(row, Selection.builder().column(family, qualifier).timeRange(times).build()))
        .cells()
        .stream()
        .findFirst();
  }

  @Override
  public CompletableFuture<WriteResult> writeAsync(Write write) {
    return Futures.guard(() -> CompletableFuture.completedFuture(write(write)));
  }

  @Override
  public List<CompletableFuture<WriteResult>> writeAll(List<Write> writes) {
    return writes.stream().map(this::writeAsync).toList();
  }

  @Override
  public List<CompletableFuture<WriteResult>> writeAll(List<Write> writes, List<Nonce> nonces) {
    throw lacking("writes of other clients");
  }

  @Override
  public WriteBuffer buffer() {
    return new WriteBuffer() {
      @Override
      public void add(Write write) {
        write(write);
      }

      @Override
      public void flush() {}

      @Override
      public List<Failure> failures() {
        return List.of();
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public List<Shard> shards(KeyRange range) {
    return plain.shards(range);
  }

  @Override
  public RowScanner scanEach(List<IndexScan> scans) {
    return plain.scanEach(scans, this, new TransactionIndexes(transaction, this));
  }

  @Override
  public ChangePosition changePosition() {
    throw lacking("change stream");
  }

  @Override
  public ChangeReader changes(ChangePosition from) {
    throw lacking("change stream");
  }

  @Override
  public CompletableFuture<Bytes> invoke(Bytes row, String service, String method, Bytes request) {
    transaction.noteUse();
    return plain.invoke(row, service, method, request);
  }

  @Override
  public CompletableFuture<Shard.Answer> invoke(
      Shard shard, boolean fromEnd, String service, String method, Bytes request) {
    transaction.noteUse();
    return plain.invoke(shard, fromEnd, service, method, request);
  }

  @Override
  public CompletableFuture<List<Shard.Answer>> invokeAll(
      KeyRange range, String service, String method, Bytes request) {
    transaction.noteUse();
    return plain.invokeAll(range, service, method, request);
  }

  private static BasaltException lacking(String what) {
    return ErrorCode.UNSUPPORTED.exception("A transaction has no %s.", what);
  }
}
