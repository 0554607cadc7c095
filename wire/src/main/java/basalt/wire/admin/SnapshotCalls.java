package basalt.wire.admin;

import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.Snapshot;
import basalt.wire.rpc.MessageService;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.DeleteSnapshotRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.DeleteSnapshotResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.GetCompletedSnapshotsRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.GetCompletedSnapshotsResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsSnapshotDoneRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsSnapshotDoneResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.RestoreSnapshotRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.RestoreSnapshotResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.SnapshotRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.SnapshotResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.SnapshotProtos.SnapshotDescription;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;

/** The methods of MasterService that concern snapshots. */
record SnapshotCalls(Admin admin, Procedures procedures) {
  /** How long a client is told to keep asking whether work is done. The first answer is yes. */
  static final long POLLING_MILLIS = 60_000;

  /** The layout version that HBase 2 gives its snapshots, which clients show. */
  private static final int LAYOUT_VERSION = 2;

  void register(MessageService service) {
    procedures.add(
        service,
        "Snapshot",
        SnapshotRequest.parser(),
        SnapshotResponse.newBuilder().setExpectedTimeout(POLLING_MILLIS).build(),
        request -> admin.takeSnapshot(decode(request.getSnapshot())));
    procedures.add(
        service,
        "RestoreSnapshot",
        RestoreSnapshotRequest.parser(),
        RestoreSnapshotResponse.getDefaultInstance(),
        this::restoreOrClone);
    service.on(
        "IsSnapshotDone",
        IsSnapshotDoneRequest.parser(),
        request ->
            IsSnapshotDoneResponse.newBuilder()
                .setDone(true)
                .setSnapshot(encode(admin.snapshot(request.getSnapshot().getName())))
                .build());
    service.on(
        "GetCompletedSnapshots",
        GetCompletedSnapshotsRequest.parser(),
        request ->
            GetCompletedSnapshotsResponse.newBuilder()
                .addAllSnapshots(admin.snapshots().stream().map(SnapshotCalls::encode).toList())
                .build());
    service.on("DeleteSnapshot", DeleteSnapshotRequest.parser(), this::delete);
  }

  /** One method serves both: it restores the snapshot's own table, if that exists. */
  private void restoreOrClone(RestoreSnapshotRequest request) {
    // HBase 1 has the flag where HBase 2 has the nonce's group.
    boolean restoresAcl =
        request.getRestoreACL() || (request.getNonceGroup() == 1 && !request.hasNonce());
    if (restoresAcl && admin.access().user().isPresent()) {
      throw ErrorCode.UNSUPPORTED.exception(
          "A snapshot holds no grants, so restoreAcl must be false.");
    }
    Snapshot snapshot = admin.snapshot(request.getSnapshot().getName());
    TableName table = TableName.of(request.getSnapshot().getTable());
    if (table.equals(snapshot.table()) && admin.findTable(table).isPresent()) {
      admin.restoreSnapshot(snapshot.name());
    } else {
      admin.cloneSnapshot(snapshot.name(), table);
    }
  }

  private Message delete(DeleteSnapshotRequest request) {
    admin.deleteSnapshot(request.getSnapshot().getName());
    return DeleteSnapshotResponse.getDefaultInstance();
  }

  static Snapshot decode(SnapshotDescription message) {
    return new Snapshot(
        message.getName(),
        TableName.of(message.getTable()),
        Snapshot.Kind.valueOf(message.getType().name()),
        message.getCreationTime(),
        message.getTtl(),
        message.getOwner());
  }

  static SnapshotDescription encode(Snapshot snapshot) {
    return SnapshotDescription.newBuilder()
        .setName(snapshot.name())
        .setTable(snapshot.table().toString())
        .setType(SnapshotDescription.Type.valueOf(snapshot.kind().name()))
        .setCreationTime(snapshot.createdMillis())
        .setTtl(snapshot.ttlSeconds())
        .setOwner(snapshot.owner())
        .setVersion(LAYOUT_VERSION)
        .build();
  }
}
