package basalt.server.control;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.Row;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.ClusterMetrics;
import basalt.api.admin.CompactionState;
import basalt.api.admin.Namespace;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.RegionMetrics;
import basalt.api.admin.ServerMetrics;
import basalt.api.admin.ServerName;
import basalt.api.admin.Snapshot;
import basalt.api.admin.Switch;
import basalt.api.admin.TableStatus;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.master.Catalog;
import basalt.master.Change;
import basalt.master.NamespaceChanges;
import basalt.master.Reconciler;
import basalt.master.RegionChanges;
import basalt.master.SnapshotChanges;
import basalt.master.SnapshotEntry;
import basalt.master.TableChanges;
import basalt.master.TableEntry;
import basalt.server.catalog.CatalogStore;
import basalt.server.data.RegionDirectory;
import basalt.storage.Engine;
import basalt.storage.io.Clock;
import basalt.storage.region.Region;
import basalt.storage.region.RegionSpec;
import basalt.wire.admin.MetaRows;
import java.io.IOException;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The {@link Admin} of a node that is master and holds every region. */
public final class Master implements Admin, AutoCloseable {
  private static final RegionMetrics META_METRICS =
      new RegionMetrics(
          RegionInfo.META,
          MetaRows.SCHEMA.families().size(),
          0,
          0,
          0,
          0,
          0,
          CompactionState.NONE,
          0);
  private static final TableStatus META_STATUS = new TableStatus(MetaRows.SCHEMA, true);
  private static final Set<Bytes> META_NAMES =
      Set.of(RegionInfo.META.name(), Bytes.of(RegionInfo.META.encodedName()));

  private final Committer committer;
  private final HostedRegions hosted;
  private final Janitor janitor;
  private final ServerName server;
  private final Clock clock;

  /**
   * Takes over a database.
   *
   * @param catalog what {@link #beginEpoch} returned
   * @param engine opened on the {@link #specs} of that catalog
   */
  public Master(
      CatalogStore store,
      Catalog catalog,
      Engine engine,
      Janitor janitor,
      ServerName server,
      Clock clock) {
    this.hosted = new HostedRegions(engine);
    this.committer = new Committer(store, catalog, engine.files(), hosted, server, clock);
    this.janitor = janitor;
    this.server = server;
    this.clock = clock;
    committer.settle();
    janitor.start(committer, hosted);
  }

  /** Reads the catalog, or makes a new one, and commits its next epoch. */
  public static Catalog beginEpoch(CatalogStore store) throws IOException {
    Catalog catalog =
        store.load().orElseGet(() -> Catalog.empty(UUID.randomUUID().toString())).nextEpoch();
    store.commit(catalog);
    return catalog;
  }

  /** Returns every region that the log may hold data of. */
  public static List<RegionSpec> specs(Catalog catalog) {
    return Reconciler.wanted(catalog).stream().map(HostedRegions::spec).toList();
  }

  /** Returns the view through which data calls find regions and read meta. */
  public RegionDirectory directory() {
    return new RegionDirectory() {
      @Override
      public Region find(Bytes fullOrEncodedName) {
        return hosted.serving(fullOrEncodedName);
      }

      @Override
      public Iterator<Row> metaRows(KeyRange range, boolean reversed) {
        return committer.meta().rows(range, reversed);
      }

      @Override
      public TableSchema metaSchema() {
        return MetaRows.SCHEMA;
      }
    };
  }

  @Override
  public List<Namespace> namespaces() {
    return List.copyOf(committer.catalog().namespaces().values());
  }

  @Override
  public void createNamespace(Namespace namespace) {
    apply(catalog -> NamespaceChanges.create(catalog, namespace));
  }

  @Override
  public void modifyNamespace(Namespace namespace) {
    apply(catalog -> NamespaceChanges.modify(catalog, namespace));
  }

  @Override
  public void deleteNamespace(String name) {
    apply(catalog -> NamespaceChanges.delete(catalog, name));
  }

  @Override
  public List<TableStatus> tables() {
    return Stream.concat(
            Stream.of(META_STATUS),
            committer.catalog().tables().values().stream().map(TableEntry::status))
        .sorted(Comparator.comparing(TableStatus::name))
        .toList();
  }

  @Override
  public Optional<TableStatus> findTable(TableName name) {
    return name.equals(TableName.META)
        ? Optional.of(META_STATUS)
        : Optional.ofNullable(committer.catalog().tables().get(name)).map(TableEntry::status);
  }

  @Override
  public void createTable(TableSchema schema, List<Bytes> splitKeys) {
    apply(catalog -> TableChanges.create(catalog, schema, splitKeys));
  }

  @Override
  public void modifyTable(TableSchema schema) {
    apply(catalog -> TableChanges.modify(catalog, schema));
  }

  @Override
  public void alterTable(TableName table, UnaryOperator<TableSchema> change) {
    apply(catalog -> TableChanges.modify(catalog, change.apply(catalog.table(table).schema())));
  }

  @Override
  public void addFamily(TableName table, FamilySchema family) {
    apply(catalog -> TableChanges.addFamily(catalog, table, family));
  }

  @Override
  public void modifyFamily(TableName table, FamilySchema family) {
    apply(catalog -> TableChanges.modifyFamily(catalog, table, family));
  }

  @Override
  public void deleteFamily(TableName table, Bytes family) {
    apply(catalog -> TableChanges.deleteFamily(catalog, table, family));
  }

  @Override
  public void enableTable(TableName table) {
    apply(catalog -> TableChanges.enable(catalog, table));
  }

  @Override
  public void disableTable(TableName table) {
    Catalog before = apply(catalog -> TableChanges.disable(catalog, table));
    // Frees memory. Nothing waits for it, so that a table can be dropped on a full disk.
    hosted.requestFlush(before.table(table).regions());
  }

  @Override
  public void truncateTable(TableName table, boolean keepSplits) {
    apply(catalog -> TableChanges.truncate(catalog, table, keepSplits));
  }

  @Override
  public void deleteTable(TableName table) {
    apply(catalog -> TableChanges.delete(catalog, table));
  }

  @Override
  public List<RegionLocation> regions(TableName name) {
    if (name.equals(TableName.META)) {
      return List.of(location(RegionInfo.META, true));
    }
    TableEntry table = committer.catalog().table(name);
    return table.regions().stream()
        .map(region -> location(region, table.isOnline(region)))
        .toList();
  }

  @Override
  public Optional<RegionLocation> findRegion(Bytes name) {
    return META_NAMES.contains(name)
        ? Optional.of(location(RegionInfo.META, true))
        : hosted.find(name).map(held -> location(held.region(), held.online()));
  }

  @Override
  public void split(RegionInfo region, Optional<Bytes> row) {
    Bytes at = row.orElseGet(() -> middleOf(region));
    apply(catalog -> RegionChanges.split(catalog, region, at));
  }

  @Override
  public void merge(List<RegionInfo> regions) {
    apply(catalog -> RegionChanges.merge(catalog, regions));
  }

  @Override
  public void truncateRegion(RegionInfo region) {
    apply(catalog -> RegionChanges.truncate(catalog, region));
  }

  @Override
  public void setAssigned(RegionInfo region, boolean assigned) {
    apply(catalog -> RegionChanges.setAssigned(catalog, region, assigned));
  }

  @Override
  public void flush(List<RegionInfo> regions) {
    hosted.flushAll(regions);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The engine logs a compaction that fails.
  public void compact(RegionInfo region, Optional<Bytes> family, boolean major) {
    if (!region.equals(RegionInfo.META)) {
      TableStatus table = table(region.table());
      family.ifPresent(table.schema()::requireFamily);
      hosted.serving(region).compact(family.orElse(null), major);
    }
  }

  @Override
  public List<Snapshot> snapshots() {
    return committer.catalog().snapshots().values().stream().map(SnapshotEntry::snapshot).toList();
  }

  @Override
  public void takeSnapshot(Snapshot snapshot) {
    apply(catalog -> SnapshotChanges.take(catalog, snapshot, clock.millis()));
  }

  @Override
  public void cloneSnapshot(String snapshot, TableName table) {
    apply(catalog -> SnapshotChanges.cloneTo(catalog, snapshot, table, clock.millis()));
  }

  @Override
  public void restoreSnapshot(String snapshot) {
    apply(catalog -> SnapshotChanges.restore(catalog, snapshot, clock.millis()));
  }

  @Override
  public void deleteSnapshot(String snapshot) {
    apply(catalog -> SnapshotChanges.delete(catalog, snapshot));
  }

  @Override
  public void sweep() {
    committer.sweep();
  }

  @Override
  public boolean isOn(Switch which) {
    return committer.catalog().isOn(which);
  }

  @Override
  public boolean setSwitch(Switch which, boolean on) {
    return apply(catalog -> catalog.setSwitch(which, on)).isOn(which);
  }

  @Override
  public ClusterMetrics metrics() {
    Runtime runtime = Runtime.getRuntime();
    List<RegionMetrics> regions =
        Stream.concat(Stream.of(META_METRICS), hosted.metrics().stream()).toList();
    ServerMetrics self =
        new ServerMetrics(
            server, runtime.totalMemory() - runtime.freeMemory(), runtime.maxMemory(), regions);
    return new ClusterMetrics(committer.catalog().clusterId(), server, List.of(self));
  }

  @Override
  public RegionMetrics regionMetrics(RegionInfo region) {
    return region.equals(RegionInfo.META) ? META_METRICS : hosted.metrics(region);
  }

  /** Stops the background work. The engine is the caller's to close. */
  @Override
  public void close() {
    janitor.close();
  }

  private Catalog apply(Function<Catalog, Change> transition) {
    try {
      return committer.apply(transition);
    } finally {
      janitor.filesChanged();
    }
  }

  private Bytes middleOf(RegionInfo region) {
    RegionChanges.requireSplittable(committer.catalog(), region);
    flush(List.of(region));
    return hosted
        .splitPoint(region)
        .orElseThrow(
            () ->
                ErrorCode.SPLIT_REFUSED.exception(
                    "Region %s has too little data to find its middle. Name the row to split at.",
                    region));
  }

  private RegionLocation location(RegionInfo region, boolean online) {
    return new RegionLocation(region, server, committer.catalog().epoch(), online);
  }
}
