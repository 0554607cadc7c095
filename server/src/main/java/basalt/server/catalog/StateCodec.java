package basalt.server.catalog;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Nonce;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.access.PolicyCodec;
import basalt.api.admin.Namespace;
import basalt.api.admin.ServerName;
import basalt.api.admin.Switch;
import basalt.api.replication.Peer;
import basalt.master.Catalog;
import basalt.master.SnapshotEntry;
import basalt.master.TableEntry;
import basalt.master.placement.ClusterState;
import basalt.master.placement.Placement;
import basalt.master.placement.Placements;
import basalt.server.proto.CatalogProtos;
import basalt.server.proto.CatalogProtos.Commit;
import basalt.server.proto.ProtoBytes;
import basalt.storage.io.Decoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hbase.thirdparty.com.google.protobuf.InvalidProtocolBufferException;

/** The body of a catalog file, a {@link Commit}: how a state differs from an earlier one. */
final class StateCodec {
  /** A whole state is its difference from this. */
  static final ClusterState NOTHING = ClusterState.empty("");

  private StateCodec() {}

  static byte[] encode(ClusterState earlier, ClusterState state) {
    Catalog before = earlier.catalog();
    Catalog catalog = state.catalog();
    Commit.Builder commit =
        Commit.newBuilder()
            .setClusterId(catalog.clusterId())
            .setEpoch(catalog.epoch())
            .setLastId(catalog.lastId())
            .setSnapshotBound(catalog.snapshotBound());
    catalog.namespaces().values().forEach(one -> commit.addNamespaces(CatalogCodec.encode(one)));
    catalog.peers().values().forEach(peer -> commit.addPeers(CatalogCodec.encode(peer)));
    catalog.switchedOff().forEach(which -> commit.addSwitchedOff(which.name()));
    state.decommissioned().forEach(node -> commit.addDecommissioned(CatalogCodec.encode(node)));
    for (Nonce nonce : state.recentChanges()) {
      commit.addRecentChanges(Commit.Nonce.newBuilder().setGroup(nonce.group()).setId(nonce.id()));
    }
    changed(before.tables(), catalog.tables()).map(CatalogCodec::encode).forEach(commit::addTables);
    deleted(before.tables(), catalog.tables()).forEach(commit::addDeletedTables);
    changed(before.snapshots(), catalog.snapshots())
        .map(CatalogCodec::encode)
        .forEach(commit::addSnapshots);
    deleted(before.snapshots(), catalog.snapshots()).forEach(commit::addDeletedSnapshots);
    if (!catalog.policy().equals(before.policy())) {
      commit.setPolicy(ProtoBytes.wrap(PolicyCodec.encode(catalog.policy())));
    }
    addPlacements(commit, state.placements().since(earlier.placements()));
    return commit.build().toByteArray();
  }

  private static <K, V> Stream<V> changed(Map<K, V> earlier, Map<K, V> now) {
    return now.entrySet().stream()
        .filter(one -> !one.getValue().equals(earlier.get(one.getKey())))
        .map(Map.Entry::getValue);
  }

  private static <K, V> Stream<String> deleted(Map<K, V> earlier, Map<K, V> now) {
    return earlier.keySet().stream().filter(key -> !now.containsKey(key)).map(K::toString);
  }

  private static void addPlacements(Commit.Builder commit, Placements.Difference difference) {
    Map<ServerName, Integer> nodes = new LinkedHashMap<>();
    Function<ServerName, Integer> positionOf =
        node -> nodes.computeIfAbsent(node, absent -> nodes.size());
    for (Placement placement : difference.changed()) {
      commit.addPlacements(
          Commit.Placement.newBuilder()
              .setRegion(placement.region().id())
              .setEpoch(placement.epoch())
              .setNode(positionOf.apply(placement.node()))
              .addAllLogs(placement.logs().stream().map(positionOf).toList()));
    }
    nodes.keySet().forEach(node -> commit.addNodes(CatalogCodec.encode(node)));
    commit.addAllDeletedPlacements(difference.removed());
  }

  /** Reads the body of the named file, which is damaged if that makes no sense. */
  static ClusterState decode(Decoder in, int version, ClusterState earlier, String file) {
    try {
      return apply(
          version == CatalogFormat2.VERSION
              ? new CatalogFormat2(in).commit()
              : Commit.parser().parseFrom(in.array(), in.position(), in.remaining()),
          earlier);
    } catch (InvalidProtocolBufferException
        | IllegalArgumentException
        | IndexOutOfBoundsException
        | BasaltException e) {
      throw CatalogName.FILE
          .format()
          .damaged(file, in.position(), "it cannot be parsed (" + e.getMessage() + ")");
    }
  }

  private static ClusterState apply(Commit commit, ClusterState earlier) {
    Catalog before = earlier.catalog();
    SortedMap<String, Namespace> namespaces = new TreeMap<>();
    commit
        .getNamespacesList()
        .forEach(one -> namespaces.put(one.getName(), CatalogCodec.decode(one)));

    SortedMap<TableName, TableEntry> tables = new TreeMap<>(before.tables());
    Map<Long, RegionInfo> regions = new HashMap<>();
    for (CatalogProtos.Table message : commit.getTablesList()) {
      TableEntry table = CatalogCodec.decode(message);
      tables.put(table.name(), table);
      table.regions().forEach(region -> regions.put(region.id(), region));
    }
    commit.getDeletedTablesList().forEach(name -> tables.remove(TableName.of(name)));

    SortedMap<String, SnapshotEntry> snapshots = new TreeMap<>(before.snapshots());
    commit
        .getSnapshotsList()
        .forEach(one -> snapshots.put(one.getName(), CatalogCodec.decode(one)));
    snapshots.keySet().removeAll(Set.copyOf(commit.getDeletedSnapshotsList()));

    SortedMap<String, Peer> peers = new TreeMap<>();
    commit.getPeersList().forEach(peer -> peers.put(peer.getId(), CatalogCodec.decode(peer)));
    Bytes policy = ProtoBytes.of(commit.getPolicy());
    return new ClusterState(
        new Catalog(
            commit.getClusterId(),
            commit.getEpoch(),
            commit.getLastId(),
            commit.getSnapshotBound(),
            namespaces,
            tables,
            snapshots,
            commit.getSwitchedOffList().stream().map(Switch::valueOf).collect(Collectors.toSet()),
            policy.isEmpty() ? before.policy() : PolicyCodec.decodePolicy(policy),
            peers),
        placementsOf(commit, earlier.placements(), regions),
        commit.getDecommissionedList().stream()
            .map(CatalogCodec::decode)
            .collect(Collectors.toSet()),
        commit.getRecentChangesList().stream()
            .map(one -> new Nonce(one.getGroup(), one.getId()))
            .toList());
  }

  /** Takes the regions of the tables that changed, by id. */
  private static Placements placementsOf(
      Commit commit, Placements earlier, Map<Long, RegionInfo> regions) {
    List<ServerName> nodes = commit.getNodesList().stream().map(CatalogCodec::decode).toList();
    List<Placement> changed = new ArrayList<>();
    for (Commit.Placement one : commit.getPlacementsList()) {
      Placement known = earlier.find(one.getRegion());
      RegionInfo region = known == null ? regions.get(one.getRegion()) : known.region();
      if (region == null) {
        throw new IllegalArgumentException("no table has the region " + one.getRegion());
      }
      List<ServerName> logs = one.getLogsList().stream().map(nodes::get).toList();
      changed.add(new Placement(region, nodes.get(one.getNode()), one.getEpoch(), logs));
    }
    return earlier.with(changed, commit.getDeletedPlacementsList());
  }
}
