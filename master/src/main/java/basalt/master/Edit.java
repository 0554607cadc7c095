package basalt.master;

import basalt.api.Bucket;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.access.Policy;
import basalt.api.admin.Namespace;
import basalt.api.admin.Switch;
import basalt.api.changes.Inheritance;
import basalt.api.replication.Peer;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** A catalog being changed. It hands out ids, and notes which regions are new. */
final class Edit {
  private final Catalog base;
  private final SortedMap<String, Namespace> namespaces;
  private final SortedMap<TableName, TableEntry> tables;
  private final SortedMap<String, SnapshotEntry> snapshots;
  private final Set<Switch> switchedOff;
  private final SortedMap<String, Peer> peers;
  private final List<RegionInfo> newRegions = new ArrayList<>();
  private long lastId;
  private long snapshotBound;
  private Policy policy;

  Edit(Catalog base) {
    this.base = base;
    namespaces = new TreeMap<>(base.namespaces());
    tables = new TreeMap<>(base.tables());
    snapshots = new TreeMap<>(base.snapshots());
    switchedOff = new HashSet<>(base.switchedOff());
    peers = new TreeMap<>(base.peers());
    lastId = base.lastId();
    snapshotBound = base.snapshotBound();
    policy = base.policy();
  }

  List<RegionInfo> newRegions(TableName table, Bucket bucket, List<KeyRange> ranges) {
    List<RegionInfo> regions =
        ranges.stream().map(range -> new RegionInfo(table, range, ++lastId, bucket)).toList();
    newRegions.addAll(regions);
    return regions;
  }

  /** Returns the regions of an empty table: these ranges in each of its buckets. */
  List<RegionInfo> newRegions(TableSchema schema, List<KeyRange> ranges) {
    return Bucket.all(schema.saltBuckets()).stream()
        .flatMap(bucket -> newRegions(schema.name(), bucket, ranges).stream())
        .toList();
  }

  /** Returns regions with the buckets and ranges of others. */
  List<RegionInfo> newRegionsLike(TableName table, List<RegionInfo> models) {
    return models.stream()
        .flatMap(model -> newRegions(table, model.bucket(), List.of(model.range())).stream())
        .toList();
  }

  /** Returns a table as it is by now. */
  TableEntry table(TableName name) {
    return Objects.requireNonNull(tables.get(name));
  }

  /** Returns the peers as they are by now. */
  Collection<Peer> peers() {
    return peers.values();
  }

  Edit setSnapshotBound(long bound) {
    snapshotBound = bound;
    return this;
  }

  String clusterId() {
    return base.clusterId();
  }

  long newId() {
    return ++lastId;
  }

  /** Returns an id for each family of the schema: the one it has, or else a new one. */
  Map<Bytes, Long> familyIds(TableSchema schema, Map<Bytes, Long> existing) {
    Map<Bytes, Long> ids = new HashMap<>();
    for (FamilySchema family : schema.families()) {
      ids.put(
          family.name(),
          Objects.requireNonNullElseGet(existing.get(family.name()), () -> ++lastId));
    }
    return ids;
  }

  Edit put(Namespace namespace) {
    namespaces.put(namespace.name(), namespace);
    return this;
  }

  /**
   * Adds or replaces a table, and those of its indexes, unless that takes its namespace past a
   * quota.
   */
  Edit put(TableEntry table) {
    Namespace namespace = base.namespace(table.name().namespace());
    List<TableEntry> siblings = base.tablesIn(namespace.name());
    TableEntry old = tables.put(table.name(), table);
    checkQuota(namespace, "tables", namespace.maxTables(), siblings.size(), old == null ? 1 : 0);
    checkQuota(
        namespace,
        "regions",
        namespace.maxRegions(),
        siblings.stream().mapToLong(sibling -> sibling.regions().size()).sum(),
        table.regions().size() - (old == null ? 0 : old.regions().size()));
    IndexChanges.follow(this, base, old, table);
    return this;
  }

  Edit put(SnapshotEntry snapshot) {
    snapshots.put(snapshot.snapshot().name(), snapshot);
    return this;
  }

  Edit put(Policy changed) {
    policy = changed;
    return this;
  }

  Edit put(Peer peer) {
    peers.put(peer.id(), peer);
    return this;
  }

  Edit removePeer(String id) {
    peers.remove(id);
    return this;
  }

  Edit removeNamespace(String name) {
    namespaces.remove(name);
    return this;
  }

  Edit removeTable(TableName name) {
    IndexChanges.follow(this, base, tables.remove(name), null);
    return this;
  }

  Edit removeSnapshot(String name) {
    snapshots.remove(name);
    return this;
  }

  Edit setSwitch(Switch which, boolean on) {
    if (on) {
      switchedOff.remove(which);
    } else {
      switchedOff.add(which);
    }
    return this;
  }

  /** Ends an edit whose new regions, if any, start empty. */
  CatalogChange done() {
    return doneFrom(List.of(), false, Inheritance.ROWS);
  }

  /** Ends an edit whose new regions take their data from the sources. */
  CatalogChange doneFrom(List<RegionInfo> sources, boolean flush, Inheritance inheritance) {
    Catalog next =
        new Catalog(
            base.clusterId(),
            base.epoch(),
            lastId,
            snapshotBound,
            namespaces,
            tables,
            snapshots,
            switchedOff,
            AccessChanges.pruned(policy, namespaces.keySet(), tables),
            peers);
    return new CatalogChange(next, newRegions, sources, flush, inheritance);
  }

  private static void checkQuota(
      Namespace namespace, String things, Optional<Long> quota, long present, long added) {
    if (added > 0 && present + added > quota.orElse(Long.MAX_VALUE)) {
      throw ErrorCode.CONSTRAINT_VIOLATED.exception(
          "Namespace %s may have %d %s, and this would make %d. Raise its quota.",
          namespace.name(), quota.orElseThrow(), things, present + added);
    }
  }
}
