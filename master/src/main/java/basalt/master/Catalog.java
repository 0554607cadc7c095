package basalt.master;

import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.access.Policy;
import basalt.api.admin.Namespace;
import basalt.api.admin.Switch;
import basalt.api.index.IndexDefinition;
import basalt.api.replication.Peer;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The wanted state of a database. Immutable: each transition returns a {@link CatalogChange}.
 *
 * @param epoch rises each time a master takes over
 * @param lastId the highest id given to a region or family
 * @param tables all but {@code hbase:meta}, which is a view of this record
 * @param snapshotBound no transaction has a higher snapshot. It is 0 until the first begins.
 */
public record Catalog(
    String clusterId,
    long epoch,
    long lastId,
    long snapshotBound,
    SortedMap<String, Namespace> namespaces,
    SortedMap<TableName, TableEntry> tables,
    SortedMap<String, SnapshotEntry> snapshots,
    Set<Switch> switchedOff,
    Policy policy,
    SortedMap<String, Peer> peers) {
  /** Far more ids than a master can use on changes that it then fails to commit. */
  private static final long IDS_SKIPPED_PER_EPOCH = 1_000_000_000;

  public Catalog {
    namespaces = Collections.unmodifiableSortedMap(new TreeMap<>(namespaces));
    tables = Collections.unmodifiableSortedMap(new TreeMap<>(tables));
    snapshots = Collections.unmodifiableSortedMap(new TreeMap<>(snapshots));
    switchedOff = Set.copyOf(switchedOff);
    peers = Collections.unmodifiableSortedMap(new TreeMap<>(peers));
  }

  /** Returns the catalog of a new database. */
  public static Catalog empty(String clusterId) {
    SortedMap<String, Namespace> namespaces = new TreeMap<>();
    NamespaceChanges.BUILT_IN.forEach(name -> namespaces.put(name, Namespace.of(name)));
    return new Catalog(
        clusterId,
        0,
        RegionInfo.META.id(),
        0,
        namespaces,
        new TreeMap<>(),
        new TreeMap<>(),
        Set.of(),
        Policy.EMPTY,
        new TreeMap<>());
  }

  /**
   * Returns what a master must commit before it acts. It skips ids that the last master may have
   * put in file names without living to commit them.
   */
  public Catalog nextEpoch() {
    return new Catalog(
        clusterId,
        epoch + 1,
        lastId + IDS_SKIPPED_PER_EPOCH,
        snapshotBound,
        namespaces,
        tables,
        snapshots,
        switchedOff.stream().filter(Switch::survivesRestart).collect(Collectors.toSet()),
        policy,
        peers);
  }

  /** Returns this catalog after a change that failed: the same, but its ids are spent. */
  public Catalog afterFailed(CatalogChange change) {
    return new Catalog(
        clusterId,
        epoch,
        change.catalog().lastId,
        snapshotBound,
        namespaces,
        tables,
        snapshots,
        switchedOff,
        policy,
        peers);
  }

  public CatalogChange setSwitch(Switch which, boolean on) {
    return new Edit(this).setSwitch(which, on).done();
  }

  /** The first time, this also creates {@link TableName#COMMITS}. */
  public CatalogChange allowSnapshotsUpTo(long bound) {
    Edit edit = new Edit(this).setSnapshotBound(Math.max(snapshotBound, bound));
    if (!tables.containsKey(TableName.COMMITS)) {
      TableSchema schema = TableSchema.of(TableName.COMMITS.toString(), FamilySchema.of("c"));
      edit.put(
          new TableEntry(
              new TableShape(
                  schema,
                  edit.familyIds(schema, Map.of()),
                  edit.newRegions(schema, List.of(KeyRange.ALL))),
              true));
    }
    return edit.done();
  }

  public boolean isOn(Switch which) {
    return !switchedOff.contains(which);
  }

  public boolean contains(RegionInfo region) {
    TableEntry table = tables.get(region.table());
    return table != null && table.layout().indexOf(region) >= 0;
  }

  /** Returns the shapes of all tables and snapshots. */
  public List<TableShape> shapes() {
    return Stream.concat(
            tables.values().stream().map(TableEntry::layout),
            snapshots.values().stream().map(SnapshotEntry::layout))
        .toList();
  }

  /** Returns the regions of all tables and snapshots. Files that none of them names are garbage. */
  public List<RegionInfo> liveRegions() {
    return shapes().stream().flatMap(layout -> layout.regions().stream()).toList();
  }

  /** Returns a table that users may change, and refuses any other name. */
  public TableEntry table(TableName name) {
    if (name.equals(TableName.META)) {
      throw ErrorCode.CONSTRAINT_VIOLATED.exception(
          "Table %s is a view of the catalog, and cannot be changed.", name);
    }
    TableEntry table = tables.get(name);
    if (table == null) {
      throw name.notFound();
    }
    return table;
  }

  /** Like {@link #table}, but also refuses the table of an index. */
  public TableEntry userTable(TableName name) {
    TableEntry table = table(name);
    IndexChanges.refuseIndexTable(name);
    if (name.equals(TableName.COMMITS)) {
      throw ErrorCode.CONSTRAINT_VIOLATED.exception(
          "Table %s belongs to Basalt's transactions.", name);
    }
    return table;
  }

  Namespace namespace(String name) {
    Namespace namespace = namespaces.get(name);
    if (namespace == null) {
      throw ErrorCode.NAMESPACE_NOT_FOUND.exception("Namespace %s does not exist.", name);
    }
    return namespace;
  }

  List<TableEntry> tablesIn(String namespace) {
    return tables.values().stream().filter(t -> t.name().namespace().equals(namespace)).toList();
  }

  /** Whether only nodes write to a table, and lists of tables leave it out. */
  public static boolean isInternal(TableName table) {
    return IndexDefinition.isIndexTable(table) || table.equals(TableName.COMMITS);
  }
}
