package basalt.wire.admin;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.api.replication.Peer;
import basalt.api.replication.Replication;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.AddReplicationPeerRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.AddReplicationPeerResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.DisableReplicationPeerRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.DisableReplicationPeerResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.EnableReplicationPeerRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.EnableReplicationPeerResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.ListReplicationPeersRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.ListReplicationPeersResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.RemoveReplicationPeerRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.RemoveReplicationPeerResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.UpdateReplicationPeerConfigRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.UpdateReplicationPeerConfigResponse;

/** {@link Replication} by the calls that HBase's own client makes. */
record RemoteReplication(MasterCalls calls) implements Replication {
  @Override
  public List<Peer> peers() {
    return calls
        .ask(
            "ListReplicationPeers",
            ListReplicationPeersRequest.newBuilder(),
            ListReplicationPeersResponse.parser())
        .getPeerDescList()
        .stream()
        .map(PeerMessages::decode)
        .sorted(Comparator.comparing(Peer::id))
        .toList();
  }

  @Override
  public void add(Peer peer) {
    calls.runProcedure(
        "AddReplicationPeer",
        AddReplicationPeerRequest.newBuilder()
            .setPeerId(peer.id())
            .setPeerConfig(PeerMessages.encode(peer))
            .setPeerState(PeerMessages.stateOf(peer.isEnabled())),
        AddReplicationPeerResponse.parser());
  }

  @Override
  public void update(Peer peer) {
    calls.runProcedure(
        "UpdateReplicationPeerConfig",
        UpdateReplicationPeerConfigRequest.newBuilder()
            .setPeerId(peer.id())
            .setPeerConfig(PeerMessages.encode(peer)),
        UpdateReplicationPeerConfigResponse.parser());
  }

  @Override
  public void setEnabled(String id, boolean isEnabled) {
    if (isEnabled) {
      calls.runProcedure(
          "EnableReplicationPeer",
          EnableReplicationPeerRequest.newBuilder().setPeerId(id),
          EnableReplicationPeerResponse.parser());
    } else {
      calls.runProcedure(
          "DisableReplicationPeer",
          DisableReplicationPeerRequest.newBuilder().setPeerId(id),
          DisableReplicationPeerResponse.parser());
    }
  }

  @Override
  public void remove(String id) {
    calls.runProcedure(
        "RemoveReplicationPeer",
        RemoveReplicationPeerRequest.newBuilder().setPeerId(id),
        RemoveReplicationPeerResponse.parser());
  }

  @Override
  public void createOnPeers(TableName table) {
    calls.askBytes(ReplicationCalls.CREATE_ON_PEERS, Bytes.of(table.toString()));
  }
}
