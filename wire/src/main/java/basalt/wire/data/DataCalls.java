package basalt.wire.data;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Get;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.wire.CellBlockWriter;
import basalt.wire.Errors;
import basalt.wire.Protos;
import basalt.wire.client.PageSize;
import basalt.wire.client.RegionRoute;
import basalt.wire.client.Response;
import basalt.wire.client.RpcClient;
import basalt.wire.client.Transport.Done;
import basalt.wire.client.Transport.Failed;
import basalt.wire.client.Transport.Outcome;
import basalt.wire.client.Transport.Routed;
import basalt.wire.client.Transport.ScanPage;
import basalt.wire.request.Deadline;
import basalt.wire.request.EndpointCall;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.Action;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.RegionAction;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.RegionActionResult;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.jspecify.annotations.Nullable;

/**
 * The calls that a client makes to {@link ClientService}, or to HBase's.
 *
 * @param isToAnyHbase whether scans must suit every version of HBase, from 1.0 on
 */
public record DataCalls(RpcClient rpc, String service, boolean isToAnyHbase) {
  /** Left to itself, HBase fills a page with 100 MB, and HBase 1.0 reserves room for every row. */
  private static final PageSize HBASE_PAGE = new PageSize(1 << 15, 2 << 20);

  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(10);

  public CompletableFuture<Row> get(RegionRoute route, Get get, Deadline deadline) {
    Message request =
        ClientProtos.GetRequest.newBuilder()
            .setRegion(Protos.region(route.name()))
            .setGet(ReadMessages.encode(get))
            .build();
    return rpc.call(
            route.address(),
            service,
            "Get",
            request,
            null,
            ClientProtos.GetResponse.parser(),
            deadline)
        .thenApply(
            response ->
                new Row(
                    get.row(), Results.decode(response.message().getResult(), response.cells())));
  }

  public CompletableFuture<List<Outcome<Row>>> getAll(List<Routed<Get>> gets, Deadline deadline) {
    ClientProtos.MultiRequest.Builder request = ClientProtos.MultiRequest.newBuilder();
    RegionAction.Builder region = null;
    for (int i = 0; i < gets.size(); i++) {
      Routed<Get> get = gets.get(i);
      if (region == null || !get.route().equals(gets.get(i - 1).route())) {
        region = request.addRegionActionBuilder().setRegion(Protos.region(get.route().name()));
      }
      region.addAction(Action.newBuilder().setIndex(i).setGet(ReadMessages.encode(get.action())));
    }
    return multi(
        gets, request.build(), null, deadline, (get, cells, applied) -> new Row(get.row(), cells));
  }

  public CompletableFuture<List<Outcome<WriteResult>>> writeAll(
      List<Routed<Write>> writes, Deadline deadline) {
    ClientProtos.MultiRequest.Builder request =
        ClientProtos.MultiRequest.newBuilder().setNonceGroup(writes.get(0).nonce().group());
    CellBlockWriter cells = new CellBlockWriter(blockBytesOf(writes));
    RegionAction.Builder region = null;
    for (int i = 0; i < writes.size(); i++) {
      Routed<Write> routed = writes.get(i);
      Write write = routed.action();
      boolean isAtomic = write.mutations().size() > 1 || !write.conditions().isEmpty();
      if (region == null
          || isAtomic
          || region.getAtomic()
          || !routed.route().equals(writes.get(i - 1).route())) {
        region =
            request
                .addRegionActionBuilder()
                .setRegion(Protos.region(routed.route().name()))
                .setAtomic(isAtomic);
      }
      if (!write.conditions().isEmpty()) {
        region.setCondition(WriteMessages.encode(write.conditions().get(0)));
      }
      for (Mutation mutation : write.mutations()) {
        region.addAction(
            Action.newBuilder()
                .setIndex(i)
                .setMutation(WriteMessages.encode(mutation, routed.nonce(), cells)));
      }
    }
    return multi(
        writes,
        request.build(),
        cells,
        deadline,
        (write, results, applied) -> new WriteResult(applied, results));
  }

  private static int blockBytesOf(List<Routed<Write>> writes) {
    int bytes = 0;
    for (Routed<Write> routed : writes) {
      for (Mutation mutation : routed.action().mutations()) {
        for (Cell cell : mutation.cells()) {
          bytes = Math.addExact(bytes, CellBlockWriter.sizeOf(cell));
        }
      }
    }
    return bytes;
  }

  public CompletableFuture<Bytes> invoke(RegionRoute route, EndpointCall call, Deadline deadline) {
    Message request =
        ClientProtos.CoprocessorServiceRequest.newBuilder()
            .setRegion(Protos.region(route.name()))
            .setCall(Endpoints.encode(call, route.region().range().start()))
            .build();
    return rpc.call(
            route.address(),
            service,
            "ExecService",
            request,
            null,
            ClientProtos.CoprocessorServiceResponse.parser(),
            deadline)
        .thenApply(response -> Protos.bytes(response.message().getValue().getValue()));
  }

  private interface ResultMaker<A, T> {
    T make(A action, List<Cell> cells, boolean applied);
  }

  /** Each action's index is its position. All mutations of an atomic write share one. */
  private <A, T> CompletableFuture<List<Outcome<T>>> multi(
      List<Routed<A>> actions,
      ClientProtos.MultiRequest request,
      @Nullable CellBlockWriter cells,
      Deadline deadline,
      ResultMaker<A, T> maker) {
    return rpc.call(
            actions.get(0).route().address(),
            service,
            "Multi",
            request,
            cells,
            ClientProtos.MultiResponse.parser(),
            deadline)
        .thenApply(
            response -> {
              Map<Integer, Outcome<T>> outcomes = new HashMap<>();
              for (int i = 0; i < request.getRegionActionCount(); i++) {
                RegionAction asked = request.getRegionAction(i);
                RegionActionResult answered = response.message().getRegionActionResult(i);
                if (answered.hasException()) {
                  asked
                      .getActionList()
                      .forEach(
                          action ->
                              outcomes.put(
                                  action.getIndex(),
                                  new Failed<>(Errors.from(answered.getException()))));
                }
                for (ClientProtos.ResultOrException one : answered.getResultOrExceptionList()) {
                  int index = asked.getAtomic() ? asked.getAction(0).getIndex() : one.getIndex();
                  List<Cell> found = Results.decode(one.getResult(), response.cells());
                  outcomes.putIfAbsent(
                      index,
                      one.hasException()
                          ? new Failed<>(Errors.from(one.getException()))
                          : new Done<>(
                              maker.make(
                                  actions.get(index).action(),
                                  found,
                                  !asked.hasCondition() || answered.getProcessed())));
                }
              }
              return IntStream.range(0, actions.size())
                  .<Outcome<T>>mapToObj(
                      index ->
                          requireNonNull(outcomes.get(index), "the server's answer to an action"))
                  .toList();
            });
  }

  public CompletableFuture<ScanPage> openScan(
      RegionRoute route, Scan scan, PageSize size, Deadline deadline) {
    ClientProtos.Scan message = ReadMessages.encode(scan);
    long bytes = size.bytes() == 0 && isToAnyHbase ? HBASE_PAGE.bytes() : size.bytes();
    return scan(
        route,
        ClientProtos.ScanRequest.newBuilder()
            .setRegion(Protos.region(route.name()))
            .setScan(bytes == 0 ? message : message.toBuilder().setMaxResultSize(bytes).build()),
        scan.limit(),
        size,
        deadline);
  }

  public CompletableFuture<ScanPage> nextPage(
      RegionRoute route,
      long scannerId,
      long callNumber,
      int rowLimit,
      PageSize size,
      Deadline deadline) {
    return scan(
        route,
        ClientProtos.ScanRequest.newBuilder().setScannerId(scannerId).setNextCallSeq(callNumber),
        rowLimit,
        size,
        deadline);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // If this is lost, the scanner's lease ends it.
  public void closeScan(RegionRoute route, long scannerId) {
    rpc.ask(
        route.address(),
        service,
        "Scan",
        ClientProtos.ScanRequest.newBuilder().setScannerId(scannerId).setCloseScanner(true).build(),
        ClientProtos.ScanResponse.parser(),
        rpc.runtime().deadlineAfter(CLOSE_TIMEOUT));
  }

  private CompletableFuture<ScanPage> scan(
      RegionRoute route,
      ClientProtos.ScanRequest.Builder request,
      int rowLimit,
      PageSize size,
      Deadline deadline) {
    request
        .setNumberOfRows(
            isToAnyHbase
                ? Math.min(size.rows(), Math.min(rowLimit, HBASE_PAGE.rows()))
                : size.rows())
        .setLimitOfRows(rowLimit)
        .setClientHandlesPartials(true)
        .setClientHandlesHeartbeats(true);
    return rpc.call(
            route.address(),
            service,
            "Scan",
            request.build(),
            null,
            ClientProtos.ScanResponse.parser(),
            deadline)
        .thenApply(
            response -> {
              ScanPage page = toPage(response);
              // HBase before 1.4 keeps a scanner that has reached the end of its region.
              if (isToAnyHbase && !page.isOpen() && !page.endsScan()) {
                closeScan(route, page.scannerId());
              }
              return page;
            });
  }

  private static ScanPage toPage(Response<ClientProtos.ScanResponse> response) {
    ClientProtos.ScanResponse message = response.message();
    List<Row> rows = new EncodedRows(message.getCellsPerResultList(), response.cells());
    boolean endsScan = message.hasMoreResults() && !message.getMoreResults();
    // HBase 1.0 may tell the end of a region only by an empty page, and sends no parts of rows.
    boolean isOpen =
        !endsScan
            && (message.hasMoreResultsInRegion()
                ? message.getMoreResultsInRegion()
                : !rows.isEmpty());
    int flags = message.getPartialFlagPerResultCount();
    return new ScanPage(
        message.getScannerId(),
        rows,
        isOpen && flags > 0 && message.getPartialFlagPerResult(flags - 1),
        isOpen,
        endsScan);
  }
}
