package basalt.wire.admin;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.Snapshot;
import basalt.wire.rpc.MessageService;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.ExecProcedureRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.ExecProcedureResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsProcedureDoneRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsProcedureDoneResponse;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;

/** The older way to flush a table or take a snapshot. Clients before 2.6 flush only this way. */
record NamedProcedureCalls(Admin admin, RegionCalls regions) {
  private static final String FLUSH = "flush-table-proc";
  private static final String SNAPSHOT = "online-snapshot";

  void register(MessageService service) {
    service.on(
        "ExecProcedure", ExecProcedureRequest.parser(), request -> run(request.getProcedure()));
    service.on(
        "ExecProcedureWithRet",
        ExecProcedureRequest.parser(),
        request -> run(request.getProcedure()));
    service.on(
        "IsProcedureDone",
        IsProcedureDoneRequest.parser(),
        request -> isDone(request.getProcedure()));
  }

  private Message run(HBaseProtos.ProcedureDescription procedure) {
    Map<String, String> arguments = SchemaMessages.configuration(procedure.getConfigurationList());
    if (isSnapshot(procedure)) {
      admin.takeSnapshot(
          Snapshot.of(procedure.getInstance(), TableName.of(arguments.getOrDefault("table", ""))));
    } else {
      List<Bytes> families =
          Stream.ofNullable(arguments.get("family"))
              .flatMap(list -> Arrays.stream(list.split(",", -1)))
              .map(Bytes::of)
              .toList();
      regions.flush(TableName.of(procedure.getInstance()), families);
    }
    return ExecProcedureResponse.newBuilder()
        .setExpectedTimeout(SnapshotCalls.POLLING_MILLIS)
        .build();
  }

  private Message isDone(HBaseProtos.ProcedureDescription procedure) {
    if (isSnapshot(procedure)) {
      admin.snapshot(procedure.getInstance()); // Refuses one that was never taken.
    }
    return IsProcedureDoneResponse.newBuilder().setDone(true).build();
  }

  private static boolean isSnapshot(HBaseProtos.ProcedureDescription procedure) {
    return switch (procedure.getSignature()) {
      case SNAPSHOT -> true;
      case FLUSH -> false;
      default ->
          throw ErrorCode.UNSUPPORTED.exception(
              "Basalt has no procedure '%s', only %s and %s.",
              Bytes.of(procedure.getSignature()).brief(), FLUSH, SNAPSHOT);
    };
  }
}
