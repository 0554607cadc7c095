package basalt.wire.admin;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.admin.RegionLocation;
import basalt.wire.Errors;
import basalt.wire.Protos;
import basalt.wire.client.RpcClient;
import basalt.wire.client.Transport;
import basalt.wire.request.Deadline;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterStatusProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.GetProcedureResultRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.GetProcedureResultResponse;
import org.apache.hbase.thirdparty.com.google.protobuf.BytesValue;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.apache.hbase.thirdparty.com.google.protobuf.Parser;

/** Blocking, retried calls for {@link RemoteAdmin}. */
public record MasterCalls(RpcClient rpc, ClusterDirectory directory, Transport.Retrier retrier) {
  <M extends Message> M ask(String method, Message.Builder request, Parser<M> parser) {
    Message built = request.build();
    return retrier.run(deadline -> toMaster(method, built, parser, deadline));
  }

  /** Calls a method of Basalt's own, whose request and answer are bytes. */
  Bytes askBytes(String method, Bytes request) {
    return Protos.bytes(
        ask(
                method,
                BytesValue.newBuilder().setValue(Protos.byteString(request)),
                BytesValue.parser())
            .getValue());
  }

  <M extends Message> List<M> askEveryNode(
      String method, Message.Builder request, Parser<M> parser) {
    Message built = request.build();
    return ask(
            "GetClusterStatus",
            MasterProtos.GetClusterStatusRequest.newBuilder()
                .addOptions(ClusterStatusProtos.Option.SERVERS_NAME),
            MasterProtos.GetClusterStatusResponse.parser())
        .getClusterStatus()
        .getServersNameList()
        .stream()
        .map(node -> LocationMessages.decode(node).address())
        .map(
            address ->
                retrier.<M>run(
                    deadline -> rpc.ask(address, "AdminService", method, built, parser, deadline)))
        .toList();
  }

  <M extends Message> CompletableFuture<M> toMaster(
      String method, Message request, Parser<M> parser, Deadline deadline) {
    return directory
        .master(deadline)
        .thenCompose(master -> rpc.ask(master, "MasterService", method, request, parser, deadline));
  }

  /** Makes a change that happens once however often it is sent, and waits for its end. */
  void change(String method, Message.Builder request, Parser<? extends Message> parser) {
    request.setField(
        request.getDescriptorForType().findFieldByName("nonce_group"),
        rpc.runtime().random().nextLong());
    request.setField(
        request.getDescriptorForType().findFieldByName("nonce"),
        rpc.runtime().random().nextLong() | 1);
    runProcedure(method, request, parser);
  }

  /** Makes a change, and waits for its end. */
  void runProcedure(String method, Message.Builder request, Parser<? extends Message> parser) {
    Message response = ask(method, request, parser);
    Message poll =
        GetProcedureResultRequest.newBuilder()
            .setProcId(
                (Long)
                    response.getField(response.getDescriptorForType().findFieldByName("proc_id")))
            .build();
    // Basalt has finished before it answers. HBase has only begun.
    GetProcedureResultResponse result =
        retrier.run(
            deadline ->
                toMaster("getProcedureResult", poll, GetProcedureResultResponse.parser(), deadline)
                    .thenApply(
                        state -> {
                          if (state.getState() == GetProcedureResultResponse.State.RUNNING) {
                            throw ErrorCode.UNAVAILABLE.exception("%s is still running.", method);
                          }
                          return state;
                        }));
    if (result.hasException()) {
      throw Errors.from(
          result.getException().getGenericException().getClassName(),
          result.getException().getGenericException().getMessage(),
          true);
    }
  }

  /** Calls the AdminService of whichever server has the region. */
  <M extends Message> M askServerOf(
      RegionInfo region, String method, Message.Builder request, Parser<M> parser) {
    Message built = request.build();
    return retrier.run(
        deadline ->
            directory
                .scanMeta(Scan.of(new KeyRange(region.name(), region.name().successor())), deadline)
                .thenCompose(
                    rows -> {
                      RegionLocation location =
                          rows.stream()
                              .flatMap(row -> MetaReader.toLocation(row).stream())
                              .findFirst()
                              .orElseThrow(
                                  () ->
                                      ErrorCode.REGION_NOT_FOUND.exception(
                                          "Region %s does not exist. It may have split or merged.",
                                          region));
                      return rpc.ask(
                          location.server().address(),
                          "AdminService",
                          method,
                          built,
                          parser,
                          deadline);
                    }));
  }

  List<Row> scanMeta(Scan scan) {
    return retrier.run(deadline -> directory.scanMeta(scan, deadline));
  }
}
