package basalt.server.catalog;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.Nonce;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.access.Policy;
import basalt.api.access.PolicyCodec;
import basalt.api.admin.Namespace;
import basalt.api.admin.ServerName;
import basalt.api.admin.Switch;
import basalt.master.Catalog;
import basalt.master.SnapshotEntry;
import basalt.master.TableEntry;
import basalt.master.placement.ClusterState;
import basalt.master.placement.Placement;
import basalt.master.placement.Placements;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The body of a catalog file: how a state differs from an earlier one. A whole state is its
 * difference from nothing. See {@link CatalogCodec} for the parts.
 *
 * <pre>
 * body      = clusterId epoch lastId [namespace] [switch that is off] [decommissioned node] [nonce]
 *             [table] [name of deleted table] [snapshot] [name of deleted snapshot]
 *             policy [node] [placement] [id of region that is gone]
 * policy    = the bytes of {@link PolicyCodec}, or none if it has not changed
 * placement = regionId epoch owner [former owner], where a node is its place in the list before
 * </pre>
 */
final class StateCodec {
  static final ClusterState NOTHING = ClusterState.empty("");

  private StateCodec() {}

  static void write(Encoder out, ClusterState earlier, ClusterState state) {
    Catalog catalog = state.catalog();
    out.putText(catalog.clusterId());
    out.putVarint(catalog.epoch());
    out.putVarint(catalog.lastId());
    out.putList(
        catalog.namespaces().values(), namespace -> CatalogCodec.writeNamespace(out, namespace));
    out.putList(catalog.switchedOff(), which -> out.putText(which.name()));
    out.putList(state.decommissioned(), node -> CatalogCodec.writeNode(out, node));
    out.putList(
        state.recentChanges(),
        nonce -> {
          out.putLong(nonce.group());
          out.putLong(nonce.id());
        });
    writeMap(
        out,
        earlier.catalog().tables(),
        catalog.tables(),
        table -> CatalogCodec.writeTable(out, table));
    writeMap(
        out,
        earlier.catalog().snapshots(),
        catalog.snapshots(),
        entry -> CatalogCodec.writeSnapshot(out, entry));
    out.putBytes(
        catalog.policy().equals(earlier.catalog().policy())
            ? Bytes.EMPTY
            : PolicyCodec.encode(catalog.policy()));
    writePlacements(out, state.placements().since(earlier.placements()));
  }

  static ClusterState read(Decoder in, ClusterState earlier) {
    String clusterId = in.getText();
    long epoch = in.getVarint();
    long lastId = in.getVarint();
    SortedMap<String, Namespace> namespaces = new TreeMap<>();
    in.getList(() -> CatalogCodec.readNamespace(in))
        .forEach(one -> namespaces.put(one.name(), one));
    Set<Switch> switchedOff = Set.copyOf(in.getList(() -> Switch.valueOf(in.getText())));
    Set<ServerName> decommissioned = Set.copyOf(in.getList(() -> CatalogCodec.readNode(in)));
    List<Nonce> nonces = in.getList(() -> new Nonce(in.getLong(), in.getLong()));
    SortedMap<TableName, TableEntry> tables = new TreeMap<>(earlier.catalog().tables());
    List<TableEntry> changedTables = in.getList(() -> CatalogCodec.readTable(in));
    changedTables.forEach(table -> tables.put(table.name(), table));
    tables.keySet().removeAll(Set.copyOf(in.getList(() -> TableName.of(in.getText()))));
    SortedMap<String, SnapshotEntry> snapshots = new TreeMap<>(earlier.catalog().snapshots());
    in.getList(() -> CatalogCodec.readSnapshot(in))
        .forEach(one -> snapshots.put(one.snapshot().name(), one));
    snapshots.keySet().removeAll(Set.copyOf(in.getList(in::getText)));
    Bytes changedPolicy = in.getBytes();
    Policy policy =
        changedPolicy.isEmpty()
            ? earlier.catalog().policy()
            : PolicyCodec.decodePolicy(changedPolicy);
    return new ClusterState(
        new Catalog(clusterId, epoch, lastId, namespaces, tables, snapshots, switchedOff, policy),
        readPlacements(in, earlier.placements(), changedTables),
        decommissioned,
        nonces);
  }

  private static <K, V> void writeMap(
      Encoder out, Map<K, V> earlier, Map<K, V> now, Consumer<V> write) {
    out.putList(
        now.entrySet().stream()
            .filter(one -> !one.getValue().equals(earlier.get(one.getKey())))
            .map(Map.Entry::getValue)
            .toList(),
        write);
    out.putList(
        earlier.keySet().stream().filter(key -> !now.containsKey(key)).toList(),
        key -> out.putText(key.toString()));
  }

  private static void writePlacements(Encoder out, Placements.Difference difference) {
    Map<ServerName, Integer> nodes = new LinkedHashMap<>();
    for (Placement placement : difference.changed()) {
      nodes.putIfAbsent(placement.node(), nodes.size());
      placement.logs().forEach(node -> nodes.putIfAbsent(node, nodes.size()));
    }
    Consumer<ServerName> writeNode = node -> out.putVarint(requireNonNull(nodes.get(node)));
    out.putList(nodes.keySet(), node -> CatalogCodec.writeNode(out, node));
    out.putList(
        difference.changed(),
        placement -> {
          out.putVarint(placement.region().id());
          out.putVarint(placement.epoch());
          writeNode.accept(placement.node());
          out.putList(placement.logs(), writeNode);
        });
    out.putList(difference.removed(), out::putVarint);
  }

  private static Placements readPlacements(
      Decoder in, Placements earlier, List<TableEntry> changedTables) {
    Map<Long, RegionInfo> regions =
        changedTables.stream()
            .flatMap(table -> table.regions().stream())
            .collect(Collectors.toMap(RegionInfo::id, region -> region));
    List<ServerName> nodes = in.getList(() -> CatalogCodec.readNode(in));
    Supplier<ServerName> readNode = () -> nodes.get(in.getSize());
    List<Placement> changed =
        in.getList(
            () -> {
              long id = in.getVarint();
              long epoch = in.getVarint();
              Placement known = earlier.find(id);
              RegionInfo region = known == null ? requireNonNull(regions.get(id)) : known.region();
              return new Placement(region, readNode.get(), epoch, in.getList(readNode));
            });
    return earlier.with(changed, in.getList(in::getVarint));
  }
}
