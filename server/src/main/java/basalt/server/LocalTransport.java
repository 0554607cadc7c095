package basalt.server;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.CellRun;
import basalt.api.CellView;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.api.admin.Admin;
import basalt.api.index.EntryPage;
import basalt.api.transaction.CommitRequest;
import basalt.storage.cell.CellList;
import basalt.wire.client.ClientRuntime;
import basalt.wire.client.PageSize;
import basalt.wire.client.RegionRoute;
import basalt.wire.client.TablePosition;
import basalt.wire.client.Transport;
import basalt.wire.data.Endpoints;
import basalt.wire.request.Deadline;
import basalt.wire.request.Dispatcher;
import basalt.wire.request.EndpointCall;
import basalt.wire.request.Page;
import basalt.wire.request.PageEnd;
import basalt.wire.request.PageLimits;
import basalt.wire.request.PageSink;
import basalt.wire.request.Request;
import basalt.wire.request.WriteGroup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;

/**
 * A client's calls, made straight on a node in the same process. Gets, writes and commits run on
 * the caller's thread.
 */
final class LocalTransport implements Transport {
  private static final long PAGE_BYTES = 1 << 20;
  private static final long PAGE_MILLIS = 1000;

  private final ClientRuntime runtime;
  private final Admin admin;
  private final Dispatcher dispatcher;
  private final Runnable onClose;
  private volatile boolean closed;

  LocalTransport(Node node, Runnable onClose) {
    this(node.clientRuntime(), node.admin(), node.dispatcher(), onClose);
  }

  LocalTransport(ClientRuntime runtime, Admin admin, Dispatcher dispatcher, Runnable onClose) {
    this.runtime = runtime;
    this.admin = admin;
    this.dispatcher = dispatcher;
    this.onClose = onClose;
  }

  @Override
  public ClientRuntime runtime() {
    return runtime;
  }

  @Override
  public Admin admin(Retrier retrier) {
    return admin;
  }

  @Override
  public CompletableFuture<RegionRoute> locate(
      TableName table, TablePosition position, Deadline deadline) {
    checkOpen();
    if (!admin.table(table).enabled()) {
      throw table.disabled();
    }
    return CompletableFuture.completedFuture(
        admin.regions(table).stream()
            .filter(location -> position.isIn(location.region()))
            .map(location -> RegionRoute.to(location.region(), location.server().address()))
            .findFirst()
            .orElseThrow());
  }

  @Override
  public CompletableFuture<Row> get(RegionRoute route, Get get, Deadline deadline) {
    return CompletableFuture.completedFuture(read(route, get, deadline));
  }

  private Row read(RegionRoute route, Get get, Deadline deadline) {
    CellList found = new CellList();
    dispatcher.call(new Request.GetRow(route.name(), get, found), deadline);
    return new Row(get.row(), found.cells());
  }

  @Override
  public CompletableFuture<List<Outcome<Row>>> getAll(List<Routed<Get>> gets, Deadline deadline) {
    List<Outcome<Row>> outcomes = new ArrayList<>(gets.size());
    for (long bytes = 0; bytes < PAGE_BYTES && outcomes.size() < gets.size(); ) {
      Routed<Get> get = gets.get(outcomes.size());
      Outcome<Row> outcome = attempt(() -> read(get.route(), get.action(), deadline));
      bytes += outcome instanceof Done<Row> done ? done.result().heapBytes() : 0;
      outcomes.add(outcome);
    }
    if (outcomes.size() < gets.size()) {
      outcomes.addAll(
          Collections.nCopies(
              gets.size() - outcomes.size(),
              new Failed<>(ErrorCode.REPLY_FULL.exception("The reply is full."))));
    }
    return CompletableFuture.completedFuture(outcomes);
  }

  @Override
  public CompletableFuture<List<Outcome<WriteResult>>> writeAll(
      List<Routed<Write>> writes, Deadline deadline) {
    WriteGroup batch = dispatcher.startWrites();
    List<Outcome<WriteResult>> outcomes =
        writes.stream()
            .map(
                write ->
                    dispatcher.queue(
                        new Request.WriteRows(
                            write.route().name(), write.action(), write.nonce(), batch),
                        deadline))
            .toList()
            .stream()
            .map(LocalTransport::attempt)
            .toList();
    return batch.finish().thenApply(done -> outcomes);
  }

  private static <T> Outcome<T> attempt(Supplier<T> action) {
    try {
      return new Done<>(action.get());
    } catch (BasaltException e) {
      return new Failed<>(e);
    }
  }

  @Override
  public CompletableFuture<ScanPage> openScan(
      RegionRoute route, Scan scan, PageSize size, Deadline deadline) {
    RowCollector rows = new RowCollector();
    return CompletableFuture.completedFuture(
        rows.toPage(
            dispatcher.call(
                new Request.OpenScan(route.name(), scan, limits(scan.limit(), size), rows),
                deadline)));
  }

  @Override
  public CompletableFuture<ScanPage> nextPage(
      RegionRoute route,
      long scannerId,
      long callNumber,
      int rowLimit,
      PageSize size,
      Deadline deadline) {
    RowCollector rows = new RowCollector();
    Request.NextPage request =
        new Request.NextPage(scannerId, callNumber, limits(rowLimit, size), rows);
    return runOnWorker(request, () -> rows.toPage(dispatcher.call(request, deadline)));
  }

  @Override
  public CompletableFuture<Bytes> invoke(RegionRoute route, EndpointCall call, Deadline deadline) {
    Request.CallEndpoint request = new Request.CallEndpoint(route.name(), call);
    Supplier<Bytes> work = () -> Endpoints.call(dispatcher, request, deadline);
    return isAwaited(call)
        ? CompletableFuture.completedFuture(work.get())
        : runOnWorker(request, work);
  }

  /** Whether its caller only waits for it, so that another thread would gain nothing. */
  private static boolean isAwaited(EndpointCall call) {
    if (call.service().equals(EntryPage.SERVICE)) {
      return call.method().equals(EntryPage.READ);
    }
    return call.service().equals(CommitRequest.SERVICE)
        && (call.method().equals(CommitRequest.Method.COMMIT.name())
            || (call.method().equals(CommitRequest.BEGIN) && call.request().isEmpty()));
  }

  @Override
  public void closeScan(RegionRoute route, long scannerId) {
    dispatcher.call(new Request.CloseScan(scannerId), runtime.deadlineAfter(Duration.ZERO));
  }

  @Override
  public void close() {
    closed = true;
    onClose.run();
  }

  private <T> CompletableFuture<T> runOnWorker(Request<?> request, Supplier<T> work) {
    try {
      return CompletableFuture.supplyAsync(
          work, dispatcher.executor(dispatcher.workloadOf(request)));
    } catch (RejectedExecutionException e) {
      checkOpen();
      throw ErrorCode.OVERLOADED.exception("The node has too many calls waiting.");
    }
  }

  private void checkOpen() {
    if (closed) {
      throw ErrorCode.INVALID_ARGUMENT.exception("The database has been closed.");
    }
  }

  private static PageLimits limits(int rows, PageSize size) {
    return new PageLimits(
        size.rows(),
        rows,
        Integer.MAX_VALUE,
        size.bytes() == 0 ? PAGE_BYTES : size.bytes(),
        true,
        PAGE_MILLIS);
  }

  private static final class RowCollector implements PageSink {
    private final List<Row> rows = new ArrayList<>();
    private final CellList result = new CellList();
    private boolean lastRowGoesOn;

    @Override
    public void add(CellView cell) {
      result.add(cell);
    }

    @Override
    public void addAll(CellRun run) {
      result.addAll(run);
    }

    @Override
    public void endResult(int cells, boolean rowGoesOn) {
      rows.add(new Row(result.cells().get(0).row(), result.cells()));
      result.cells().clear();
      lastRowGoesOn = rowGoesOn;
    }

    ScanPage toPage(Page page) {
      return new ScanPage(
          page.scannerId(),
          rows,
          lastRowGoesOn,
          page.end().leavesScannerOpen(),
          page.end() == PageEnd.SCAN_DONE);
    }
  }
}
