package basalt.wire.admin;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.api.filter.NamePattern;
import basalt.api.replication.Peer;
import basalt.api.replication.Replication;
import basalt.wire.rpc.MessageService;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.AddReplicationPeerRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.AddReplicationPeerResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.DisableReplicationPeerRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.DisableReplicationPeerResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.EnableReplicationPeerRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.EnableReplicationPeerResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.GetReplicationPeerConfigRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.GetReplicationPeerConfigResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.GetReplicationPeerStateRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.GetReplicationPeerStateResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.ListReplicationPeersRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.ListReplicationPeersResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.RemoveReplicationPeerRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.RemoveReplicationPeerResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.UpdateReplicationPeerConfigRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.UpdateReplicationPeerConfigResponse;

/** The methods of MasterService for peers. Their requests have no nonce. */
record ReplicationCalls(Replication replication, Procedures procedures) {
  static final String CREATE_ON_PEERS = "BasaltCreateOnPeers";

  void register(MessageService service) {
    service.onBytes(
        CREATE_ON_PEERS,
        table -> {
          replication.createOnPeers(TableName.of(table.toText()));
          return Bytes.EMPTY;
        });
    service.on(
        "AddReplicationPeer",
        AddReplicationPeerRequest.parser(),
        request -> {
          Peer peer =
              PeerMessages.accept(
                  request.getPeerId(), request.getPeerState(), request.getPeerConfig());
          return AddReplicationPeerResponse.newBuilder()
              .setProcId(run(() -> replication.add(peer)))
              .build();
        });
    service.on(
        "UpdateReplicationPeerConfig",
        UpdateReplicationPeerConfigRequest.parser(),
        request -> {
          Peer peer =
              PeerMessages.accept(
                  request.getPeerId(), PeerMessages.stateOf(true), request.getPeerConfig());
          return UpdateReplicationPeerConfigResponse.newBuilder()
              .setProcId(run(() -> replication.update(peer)))
              .build();
        });
    service.on(
        "RemoveReplicationPeer",
        RemoveReplicationPeerRequest.parser(),
        request ->
            RemoveReplicationPeerResponse.newBuilder()
                .setProcId(run(() -> replication.remove(request.getPeerId())))
                .build());
    service.on(
        "EnableReplicationPeer",
        EnableReplicationPeerRequest.parser(),
        request ->
            EnableReplicationPeerResponse.newBuilder()
                .setProcId(run(() -> replication.setEnabled(request.getPeerId(), true)))
                .build());
    service.on(
        "DisableReplicationPeer",
        DisableReplicationPeerRequest.parser(),
        request ->
            DisableReplicationPeerResponse.newBuilder()
                .setProcId(run(() -> replication.setEnabled(request.getPeerId(), false)))
                .build());
    registerQueries(service);
  }

  private void registerQueries(MessageService service) {
    service.on(
        "GetReplicationPeerConfig",
        GetReplicationPeerConfigRequest.parser(),
        request ->
            GetReplicationPeerConfigResponse.newBuilder()
                .setPeerId(request.getPeerId())
                .setPeerConfig(PeerMessages.encode(replication.peer(request.getPeerId())))
                .build());
    service.on(
        "IsReplicationPeerEnabled",
        GetReplicationPeerStateRequest.parser(),
        request ->
            GetReplicationPeerStateResponse.newBuilder()
                .setIsEnabled(replication.peer(request.getPeerId()).isEnabled())
                .build());
    service.on(
        "ListReplicationPeers",
        ListReplicationPeersRequest.parser(),
        request -> {
          Predicate<String> isWanted =
              request.hasRegex() ? NamePattern.compile(request.getRegex()) : any -> true;
          return ListReplicationPeersResponse.newBuilder()
              .addAllPeerDesc(
                  replication.peers().stream()
                      .filter(peer -> isWanted.test(peer.id()))
                      .map(PeerMessages::describe)
                      .toList())
              .build();
        });
  }

  private long run(Runnable change) {
    return procedures.run(0, 0, change);
  }
}
