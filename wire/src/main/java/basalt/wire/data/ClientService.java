package basalt.wire.data;

import basalt.api.WriteResult;
import basalt.wire.Protos;
import basalt.wire.rpc.Call;
import basalt.wire.rpc.FieldWriter;
import basalt.wire.rpc.Service;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executor;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;

/**
 * The service that reads and writes rows. Each call first runs on the network thread that read it,
 * and moves to a worker only if it would have to wait or is large.
 */
public final class ClientService implements Service {
  public static final String NAME = "ClientService";

  /**
   * Nodes call each other under this name, so that their calls never queue behind those that made
   * them.
   */
  public static final String NAME_FOR_NODES = "BasaltNodeClientService";

  /** Parsing more than this would hold up the network thread's other clients. */
  private static final int MAX_INLINE_BYTES = 256 << 10;

  private static final ClientProtos.MutateResponse PROCESSED =
      ClientProtos.MutateResponse.newBuilder().setProcessed(true).build();

  private static final Set<String> METHODS =
      Set.of(
          "Get",
          "Mutate",
          "Multi",
          "Scan",
          "ExecService",
          "PrepareBulkLoad",
          "BulkLoadHFile",
          "CleanupBulkLoad");

  private final String name;
  private final Workers workers;
  private final DataPlane plane;
  private final Endpoints endpoints;
  private final EndedScans endedScans = new EndedScans();
  private final int scanLeaseMillis;

  /** The relays run the calls that {@link DataPlane#waitsForOthers wait for other regions}. */
  public ClientService(String name, DataPlane plane, Executor relays) {
    this.name = name;
    this.workers = new Workers(plane, relays);
    this.plane = plane;
    this.endpoints = new Endpoints(plane);
    this.scanLeaseMillis = plane.scanLeaseMillis();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Set<String> methods() {
    return METHODS;
  }

  @Override
  public void handle(Call call) {

    if (call.sizeBytes() > MAX_INLINE_BYTES || call.convertsCells()) {
      boolean isRead = call.method().equals("Get") || call.method().equals("Scan");
      call.continueOn(isRead ? plane.readers() : plane.writers(), () -> run(call, true));
    } else {
      run(call, false);
    }
  }

  private void run(Call call, boolean mayBlock) {
    switch (call.method()) {
      case "Get" -> {
        GetRequest request = call.read(GetRequest::read);
        get(call, request, mayBlock && !plane.waitsForOthers(request.region()));
      }
      case "Mutate" -> {
        MutateRequest request = readMutate(call);
        mutate(call, request, mayBlock && !plane.waitsForOthers(request.region()));
      }
      case "Multi" -> new MultiCall(workers, endpoints, call).start(mayBlock);
      case "Scan" -> new ScanCall(workers, endedScans, call, scanLeaseMillis).run(mayBlock);
      case "ExecService" -> {
        ClientProtos.CoprocessorServiceRequest request =
            call.parse(ClientProtos.CoprocessorServiceRequest.parser());
        call.continueOn(workers.forEndpoint(request), () -> execService(call, request));
      }
      case "PrepareBulkLoad" ->
          call.reply(
              ClientProtos.PrepareBulkLoadResponse.newBuilder()
                  .setBulkToken(UUID.randomUUID().toString())
                  .build());
      case "BulkLoadHFile" -> {
        ClientProtos.BulkLoadHFileRequest request =
            call.parse(ClientProtos.BulkLoadHFileRequest.parser());
        call.continueOn(
            workers.forWrites(Protos.bytes(request.getRegion().getValue())),
            () -> loadFiles(call, request));
      }
      case "CleanupBulkLoad" ->
          call.reply(ClientProtos.CleanupBulkLoadResponse.getDefaultInstance());
      default -> throw call.unsupported();
    }
  }

  private void get(Call call, GetRequest request, boolean mayBlock) {
    DataPlane.Found found = Results.read(plane, request, call.briefReplyCells(), mayBlock);
    if (found == null) {
      call.dropReplyCells();
      call.continueOn(workers.forReads(request.region()), () -> get(call, request, true));
    } else if (call.usesCellBlocks() && !request.existenceOnly() && !request.wantsMetrics()) {
      FieldWriter result =
          new FieldWriter(0)
              .number(ClientProtos.Result.ASSOCIATED_CELL_COUNT_FIELD_NUMBER, found.cells());
      call.reply(new FieldWriter(0).message(ClientProtos.GetResponse.RESULT_FIELD_NUMBER, result));
    } else {
      ClientProtos.Result result = Results.describe(found, request, call);
      call.reply(ClientProtos.GetResponse.newBuilder().setResult(result).build());
    }
  }

  private static MutateRequest readMutate(Call call) {
    // Only protobuf's way limits the number of fields.
    boolean isSmall = call.sizeBytes() <= MAX_INLINE_BYTES;
    return call.read(
        fields -> {
          MutateRequest plain = isSmall ? MutateRequest.readPlainPut(fields) : null;
          return plain != null
              ? plain
              : MutateRequest.of(call.parse(ClientProtos.MutateRequest.parser()), call.cells());
        });
  }

  private void mutate(Call call, MutateRequest request, boolean mayBlock) {
    DataPlane.Writes writes = plane.startWrites();
    WriteResult result = writes.write(request.region(), request.write(), request.nonce(), mayBlock);
    if (result == null) {
      // It is read again, so that it holds no more than its frame while it waits.
      call.continueOn(
          workers.forWrites(request.region()), () -> mutate(call, readMutate(call), true));
      return;
    }
    Runnable reply = () -> call.reply(responseTo(request, result));
    Runnable finish =
        () ->
            writes.finish(
                failure ->
                    call.continueOnNetworkThread(
                        failure == null ? reply : () -> call.fail(failure)));
    if (mayBlock) {
      finish.run();
    } else {
      // The writes that arrived together all join the log's batch first, and so share one sync.
      call.continueOnNetworkThread(finish);
    }
  }

  private static ClientProtos.MutateResponse responseTo(MutateRequest request, WriteResult result) {
    if (result.applied() && !request.write().mutations().get(0).kind().isDelta()) {
      return PROCESSED;
    }
    ClientProtos.MutateResponse.Builder response =
        ClientProtos.MutateResponse.newBuilder().setProcessed(result.applied());
    if (result.applied()) {
      response.setResult(Results.inline(request.wantsResults() ? result.cells() : List.of()));
    }
    return response.build();
  }

  private void execService(Call call, ClientProtos.CoprocessorServiceRequest request) {
    HBaseProtos.NameBytesPair value =
        endpoints.call(
            Protos.bytes(request.getRegion().getValue()), request.getCall(), call.timeoutMillis());
    call.reply(
        ClientProtos.CoprocessorServiceResponse.newBuilder()
            .setRegion(request.getRegion())
            .setValue(value)
            .build());
  }

  private void loadFiles(Call call, ClientProtos.BulkLoadHFileRequest request) {
    boolean loaded =
        plane.loadFiles(
            Protos.bytes(request.getRegion().getValue()),
            new DataPlane.StagedFiles(
                request.hasBulkToken() ? request.getBulkToken() : UUID.randomUUID().toString(),
                request.getFamilyPathList().stream()
                    .map(
                        file ->
                            new DataPlane.StagedFile(
                                file.getPath(), Protos.bytes(file.getFamily())))
                    .toList(),
                request.getCopyFile(),
                Optional.empty()));
    call.reply(ClientProtos.BulkLoadHFileResponse.newBuilder().setLoaded(loaded).build());
  }
}
