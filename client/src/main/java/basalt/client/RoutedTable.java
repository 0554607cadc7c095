package basalt.client;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ChangePosition;
import basalt.api.ChangeReader;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Nonce;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Shard;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.WriteBuffer;
import basalt.api.WriteResult;
import basalt.api.index.IndexScan;
import basalt.client.index.IndexScanner;
import basalt.client.index.IndexSnapshot;
import basalt.wire.client.PageSize;
import basalt.wire.client.TablePosition;
import basalt.wire.request.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A table whose calls go, through the location cache and with retries, to a transport. */
record RoutedTable(RoutedDatabase database, TableName name, RouteCache routes, Duration timeout)
    implements Table {
  private static final int CELL_OVERHEAD_BYTES = 32;

  @Override
  public RoutedTable withTimeout(Duration newTimeout) {
    return new RoutedTable(database, name, routes, newTimeout);
  }

  @Override
  public Row get(Get get) {
    return Futures.await(startGet(get), timeout);
  }

  @Override
  public CompletableFuture<Row> getAsync(Get get) {
    return admit(() -> startGet(get));
  }

  private CompletableFuture<Row> startGet(Get get) {
    Deadline deadline = routes.runtime().deadlineAfter(timeout);
    return Retries.run(
        routes.runtime(),
        deadline,
        () ->
            routes.on(
                TablePosition.ofRow(get.row()),
                deadline,
                route -> database.transport().get(route, get, deadline)));
  }

  @Override
  public List<CompletableFuture<Row>> getAll(List<Get> gets) {
    return database.admit(() -> startGets(gets, BatchRounds.WhenFull.ASK_AGAIN));
  }

  @Override
  public RowScanner getEach(List<Get> gets) {
    return new GetScanner(
        routes.runtime(),
        List.copyOf(gets),
        some ->
            some.size() == 1
                ? List.of(startGet(some.get(0)))
                : startGets(some, BatchRounds.WhenFull.FAIL));
  }

  private List<CompletableFuture<Row>> startGets(List<Get> gets, BatchRounds.WhenFull whenFull) {
    return start(
        gets.stream()
            .map(
                get ->
                    new BatchRounds.Item<Get, Row>(
                        get, get.row(), get.row().length(), Nonce.NONE, new CompletableFuture<>()))
            .toList(),
        database.transport()::getAll,
        whenFull);
  }

  @Override
  public WriteResult write(Write write) {
    return Futures.await(startWrites(List.of(write)).get(0), timeout);
  }

  @Override
  public CompletableFuture<WriteResult> writeAsync(Write write) {
    return writeAll(List.of(write)).get(0);
  }

  @Override
  public List<CompletableFuture<WriteResult>> writeAll(List<Write> writes) {
    return database.admit(() -> startWrites(writes));
  }

  @Override
  public List<CompletableFuture<WriteResult>> writeAll(List<Write> writes, List<Nonce> nonces) {
    if (nonces.size() != writes.size()
        || nonces.stream().anyMatch(nonce -> nonce.group() != nonces.get(0).group())) {
      throw ErrorCode.INVALID_ARGUMENT.exception("Each write takes a nonce, and all of one group.");
    }
    return database.admit(() -> startWrites(writes, (write, position) -> nonces.get(position)));
  }

  /** Returns futures that complete on the transport's threads: fit only to wait for. */
  List<CompletableFuture<WriteResult>> startWrites(List<Write> writes) {
    return startWrites(writes, (write, position) -> database.nonceFor(write));
  }

  private List<CompletableFuture<WriteResult>> startWrites(
      List<Write> writes, BiFunction<Write, Integer, Nonce> nonces) {
    List<BatchRounds.Item<Write, WriteResult>> items = new ArrayList<>(writes.size());
    for (Write write : writes) {
      items.add(
          new BatchRounds.Item<>(
              write,
              rowOf(write),
              sizeOf(write),
              nonces.apply(write, items.size()),
              new CompletableFuture<>()));
    }
    return start(items, database.transport()::writeAll, BatchRounds.WhenFull.ASK_AGAIN);
  }

  private <A, T> List<CompletableFuture<T>> start(
      List<BatchRounds.Item<A, T>> items,
      BatchRounds.Sender<A, T> sender,
      BatchRounds.WhenFull whenFull) {
    if (!items.isEmpty()) {
      new BatchRounds<>(routes, timeout, items, sender, whenFull).start();
    }
    return items.stream().map(BatchRounds.Item::result).toList();
  }

  @Override
  public CompletableFuture<Bytes> invoke(Bytes row, String service, String method, Bytes request) {
    return admit(() -> calls(service, method, request).at(row));
  }

  /** The same, and waits for the answer. */
  Bytes call(Bytes row, String service, String method, Bytes request) {
    return Futures.await(calls(service, method, request).at(row), timeout);
  }

  @Override
  public ChangePosition changePosition() {
    return PartitionedChangeReader.locate(this);
  }

  @Override
  public ChangeReader changes(ChangePosition from) {
    return new PartitionedChangeReader(this, routes.runtime().clock(), from);
  }

  @Override
  public List<Shard> shards(KeyRange range) {
    return BasaltException.await(routes.shards(range, routes.runtime().deadlineAfter(timeout)));
  }

  @Override
  public CompletableFuture<Shard.Answer> invoke(
      Shard shard, boolean fromEnd, String service, String method, Bytes request) {
    return admit(() -> calls(service, method, request).one(shard, fromEnd));
  }

  @Override
  public CompletableFuture<List<Shard.Answer>> invokeAll(
      KeyRange range, String service, String method, Bytes request) {
    return admit(() -> calls(service, method, request).all(range));
  }

  private ShardCalls calls(String service, String method, Bytes request) {
    return new ShardCalls(
        database.transport(),
        routes,
        service,
        method,
        request,
        routes.runtime().deadlineAfter(timeout));
  }

  private <T> CompletableFuture<T> admit(Supplier<CompletableFuture<T>> call) {
    return database.admit(() -> List.of(call.get())).get(0);
  }

  @Override
  public WriteBuffer buffer() {
    return new BufferedWrites(this, database.openBuffers());
  }

  @Override
  public RowScanner scan(Scan scan) {
    return new PagedScanner(
        routes.runtime(),
        new TableCursor(database.transport(), routes, scan, false, PageSize.DEFAULT),
        timeout,
        true);
  }

  @Override
  public RowScanner scan(Scan scan, int firstPageRows) {
    if (firstPageRows < 1) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A page takes at least one row, not %d.", firstPageRows);
    }
    return new PagedScanner(
        routes.runtime(),
        new TableCursor(database.transport(), routes, scan, false, new PageSize(firstPageRows, 0)),
        timeout,
        false);
  }

  @Override
  public RowScanner scanEach(List<IndexScan> scans) {
    return scanEach(scans, this, null);
  }

  /** Reads the rows of the entries from another view of this table. */
  RowScanner scanEach(List<IndexScan> scans, Table rows, @Nullable IndexSnapshot snapshot) {
    return new IndexScanner(
        rows, scans, database.indexes(), snapshot, timeout, routes.runtime().steps());
  }

  @Override
  public RowScanner scanInParts(Scan scan) {
    return new PagedScanner(
        routes.runtime(),
        new TableCursor(database.transport(), routes, scan, true, PageSize.DEFAULT),
        timeout,
        true);
  }

  /** Returns the one row that a write may have. */
  static Bytes rowOf(Write write) {
    if (write.mutations().isEmpty() || write.conditions().size() > 1 || !write.isToOneRow()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A write takes one or more mutations and at most one condition, all of one row.");
    }
    return write.mutations().get(0).row();
  }

  static long sizeOf(Write write) {
    long bytes = 0;
    for (Mutation mutation : write.mutations()) {
      bytes += CELL_OVERHEAD_BYTES + mutation.row().length();
      for (Cell cell : mutation.cells()) {
        bytes += sizeOf(cell);
      }
    }
    return bytes;
  }

  static long sizeOf(Cell cell) {
    return (long) CELL_OVERHEAD_BYTES
        + cell.row().length()
        + cell.qualifier().length()
        + cell.value().length();
  }
}
