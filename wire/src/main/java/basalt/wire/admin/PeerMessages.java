package basalt.wire.admin;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.replication.Peer;
import basalt.wire.Protos;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.ReplicationPeer;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.ReplicationPeerDescription;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ReplicationProtos.ReplicationState;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;

/** Peers, to and from their messages. */
final class PeerMessages {
  private static final String USUAL_ENDPOINT =
      "org.apache.hadoop.hbase.replication.regionserver.HBaseInterClusterReplicationEndpoint";

  private PeerMessages() {}

  static ReplicationState stateOf(boolean isEnabled) {
    return ReplicationState.newBuilder()
        .setState(isEnabled ? ReplicationState.State.ENABLED : ReplicationState.State.DISABLED)
        .build();
  }

  static ReplicationPeerDescription describe(Peer peer) {
    return ReplicationPeerDescription.newBuilder()
        .setId(peer.id())
        .setState(stateOf(peer.isEnabled()))
        .setConfig(encode(peer))
        .build();
  }

  static ReplicationPeer encode(Peer peer) {
    Peer.Coverage coverage = peer.coverage();
    ReplicationPeer.Builder message =
        ReplicationPeer.newBuilder()
            .setClusterkey(peer.clusterKey())
            .setSerial(peer.isSerial())
            .setBandwidth(peer.bandwidth())
            .setReplicateAll(coverage.isAllBut());
    peer.options()
        .forEach(
            (name, value) ->
                message.addConfiguration(
                    HBaseProtos.NameStringPair.newBuilder().setName(name).setValue(value)));
    List<ByteString> namespaces =
        coverage.namespaces().stream().map(ByteString::copyFromUtf8).toList();
    List<ReplicationProtos.TableCF> tables =
        coverage.tables().entrySet().stream()
            .map(
                table ->
                    ReplicationProtos.TableCF.newBuilder()
                        .setTableName(SchemaMessages.encode(table.getKey()))
                        .addAllFamilies(table.getValue().stream().map(Protos::byteString).toList())
                        .build())
            .toList();
    return (coverage.isAllBut()
            ? message.addAllExcludeNamespaces(namespaces).addAllExcludeTableCfs(tables)
            : message.addAllNamespaces(namespaces).addAllTableCfs(tables))
        .build();
  }

  static Peer decode(ReplicationPeerDescription peer) {
    return decode(peer.getId(), peer.getState(), peer.getConfig());
  }

  /** The same for a peer that Basalt is to serve. It refuses what it would have to ignore. */
  static Peer accept(String id, ReplicationState state, ReplicationPeer config) {
    String endpoint = config.getReplicationEndpointImpl();
    if (!endpoint.isBlank() && !endpoint.equals(USUAL_ENDPOINT)) {
      throw ErrorCode.UNSUPPORTED.exception(
          "Basalt runs no ReplicationEndpoint such as %s. Read the table's change stream instead.",
          Bytes.of(endpoint).brief());
    }
    if (config.getDataCount() > 0) {
      throw ErrorCode.UNSUPPORTED.exception(
          "A peer's DATA is for a ReplicationEndpoint, and Basalt runs none. Use its CONFIG"
              + " instead.");
    }
    if (config.getConfigurationList().stream()
        .anyMatch(option -> option.getName().endsWith(".walentryfilters"))) {
      throw ErrorCode.UNSUPPORTED.exception(
          "Basalt runs no WALEntryFilter. Name the peer's tables and families instead.");
    }
    if (isAllBut(config)
        ? config.getNamespacesCount() + config.getTableCfsCount() > 0
        : config.getExcludeNamespacesCount() + config.getExcludeTableCfsCount() > 0) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          isAllBut(config)
              ? "A peer that replicates all can exclude namespaces and tables, but name none."
              : "A peer that does not replicate all can name namespaces and tables, but exclude"
                  + " none.");
    }
    return decode(id, state, config);
  }

  private static boolean isAllBut(ReplicationPeer config) {
    return !config.hasReplicateAll() || config.getReplicateAll();
  }

  private static Peer decode(String id, ReplicationState state, ReplicationPeer config) {
    boolean isAllBut = isAllBut(config);
    Map<TableName, Set<Bytes>> tables = new HashMap<>();
    for (ReplicationProtos.TableCF table :
        isAllBut ? config.getExcludeTableCfsList() : config.getTableCfsList()) {
      tables.put(
          SchemaMessages.decode(table.getTableName()),
          table.getFamiliesList().stream().map(Protos::bytes).collect(Collectors.toSet()));
    }
    Set<String> namespaces =
        (isAllBut ? config.getExcludeNamespacesList() : config.getNamespacesList())
            .stream().map(ByteString::toStringUtf8).collect(Collectors.toSet());
    Map<String, String> options = new HashMap<>();
    config.getConfigurationList().forEach(one -> options.put(one.getName(), one.getValue()));
    return new Peer(
        id,
        config.getClusterkey(),
        state.getState() == ReplicationState.State.ENABLED,
        config.getSerial(),
        new Peer.Coverage(isAllBut, namespaces, tables),
        config.getBandwidth(),
        options);
  }
}
