package basalt.server.control;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Nonce;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.access.AccessControl;
import basalt.api.admin.Admin;
import basalt.api.admin.BalanceResult;
import basalt.api.admin.ClusterMetrics;
import basalt.api.admin.CompactionState;
import basalt.api.admin.Namespace;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.RegionMetrics;
import basalt.api.admin.ServerMetrics;
import basalt.api.admin.ServerName;
import basalt.api.admin.Snapshot;
import basalt.api.admin.Switch;
import basalt.api.admin.TableStatus;
import basalt.api.admin.TrafficSample;
import basalt.api.extension.TableChange.Kind;
import basalt.api.index.IndexSchema;
import basalt.api.replication.Replication;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.master.AccessChanges;
import basalt.master.Catalog;
import basalt.master.CatalogChange;
import basalt.master.IndexChanges;
import basalt.master.NamespaceChanges;
import basalt.master.RegionChanges;
import basalt.master.SnapshotChanges;
import basalt.master.SnapshotEntry;
import basalt.master.TableChanges;
import basalt.master.TableEntry;
import basalt.master.placement.Committer;
import basalt.master.placement.Placement;
import basalt.runtime.Clock;
import basalt.server.coordination.Coordinator;
import basalt.server.extension.ObservedChanges;
import basalt.server.node.HostedRegions;
import basalt.server.node.NodeLink;
import basalt.server.replication.PeerTables;
import basalt.storage.file.Codecs;
import basalt.wire.admin.MetaRows;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The {@link Admin} of a node. It refuses every call unless the node is the master. */
public final class Master implements Admin {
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
          0,
          1);
  private static final TableStatus META_STATUS = new TableStatus(MetaRows.SCHEMA, true);
  private static final Set<Bytes> META_NAMES =
      Set.of(RegionInfo.META.name(), Bytes.of(RegionInfo.META.encodedName()));

  private final Leadership leadership;
  private final HostedRegions hosted;
  private final Coordinator coordinator;
  private final Clock clock;
  private final ObservedChanges observed;
  private final PeerTables peerTables;

  /** The nonce of the call that a thread is running. {@link Admin}'s methods take none. */
  private final ThreadLocal<Nonce> nonce = ThreadLocal.withInitial(() -> Nonce.NONE);

  public Master(
      Leadership leadership,
      HostedRegions hosted,
      Coordinator coordinator,
      Clock clock,
      ObservedChanges observed,
      PeerTables peerTables) {
    this.peerTables = peerTables;
    this.observed = observed;
    this.leadership = leadership;
    this.hosted = hosted;
    this.coordinator = coordinator;
    this.clock = clock;
  }

  /** Runs a call of this class, unless this master or an earlier one has made that change. */
  public void once(Nonce callNonce, Runnable call) {
    nonce.set(callNonce);
    try {
      if (committer().state().recentChanges().contains(callNonce)) {
        apply(CatalogChange::to);
      } else {
        call.run();
      }
    } finally {
      nonce.remove();
    }
  }

  @Override
  public AccessControl access() {
    return new CatalogAccess(this);
  }

  @Override
  public Replication replication() {
    return new CatalogPeers(this, peerTables);
  }

  /** Returns once every live node has carried out its present orders. */
  void awaitNodes() {
    committer().reconcile().forEach(BasaltException::await);
  }

  @Override
  public List<Namespace> namespaces() {
    return List.copyOf(catalog().namespaces().values());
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
            catalog().tables().values().stream()
                .map(TableEntry::status)
                .filter(table -> !Catalog.isInternal(table.name())))
        .sorted(Comparator.comparing(TableStatus::name))
        .toList();
  }

  @Override
  public Optional<TableStatus> findTable(TableName name) {
    Catalog catalog = catalog();
    return name.equals(TableName.META)
        ? Optional.of(META_STATUS)
        : Optional.ofNullable(catalog.tables().get(name)).map(TableEntry::status);
  }

  @Override
  public void createTable(TableSchema schema, List<Bytes> splitKeys) {
    createTable(schema, splitKeys, Optional.empty());
  }

  /** In the same commit, gives its owner all rights on it. */
  public void createTable(TableSchema schema, List<Bytes> splitKeys, Optional<String> owner) {
    create(schema.name(), owner, catalog -> TableChanges.create(catalog, schema, splitKeys));
  }

  private void create(
      TableName table, Optional<String> owner, Function<Catalog, CatalogChange> creation) {
    change(
        Kind.CREATE,
        table,
        creation.andThen(
            made -> owner.map(user -> AccessChanges.withOwner(made, table, user)).orElse(made)));
  }

  @Override
  public void modifyTable(TableSchema schema) {
    change(Kind.ALTER, schema.name(), catalog -> TableChanges.modify(catalog, schema));
  }

  @Override
  public void alterTable(TableName table, UnaryOperator<TableSchema> change) {
    change(
        Kind.ALTER,
        table,
        catalog -> TableChanges.modify(catalog, change.apply(catalog.table(table).schema())));
  }

  @Override
  public void addFamily(TableName table, FamilySchema family) {
    change(Kind.ALTER, table, catalog -> TableChanges.addFamily(catalog, table, family));
  }

  @Override
  public void modifyFamily(TableName table, FamilySchema family) {
    change(Kind.ALTER, table, catalog -> TableChanges.modifyFamily(catalog, table, family));
  }

  @Override
  public void deleteFamily(TableName table, Bytes family) {
    change(Kind.ALTER, table, catalog -> TableChanges.deleteFamily(catalog, table, family));
  }

  @Override
  public void enableTable(TableName table) {
    change(Kind.ENABLE, table, catalog -> TableChanges.enable(catalog, table));
  }

  @Override
  public void disableTable(TableName table) {
    change(Kind.DISABLE, table, catalog -> TableChanges.disable(catalog, table));
  }

  @Override
  public void truncateTable(TableName table, boolean keepSplits) {
    change(Kind.TRUNCATE, table, catalog -> TableChanges.truncate(catalog, table, keepSplits));
  }

  @Override
  public void deleteTable(TableName table) {
    change(Kind.DELETE, table, catalog -> TableChanges.delete(catalog, table));
  }

  @Override
  public void createIndex(TableName table, IndexSchema index) {
    apply(catalog -> IndexChanges.create(catalog, table, index));
  }

  @Override
  public void dropIndex(TableName table, String index) {
    apply(catalog -> IndexChanges.drop(catalog, table, index));
  }

  @Override
  public List<RegionLocation> regions(TableName name) {
    Term term = leadership.term();
    return name.equals(TableName.META) ? List.of(metaLocation(term)) : term.locations(name);
  }

  @Override
  public Optional<RegionLocation> findRegion(Bytes name) {
    Term term = leadership.term();
    return META_NAMES.contains(name) ? Optional.of(metaLocation(term)) : term.findLocation(name);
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
  public void move(RegionInfo region, Optional<ServerName> destination) {
    Term term = leadership.term();
    if (!region.equals(RegionInfo.META)) {
      leadership.mover().move(term, region, destination);
    } else if (!destination.orElse(coordinator.self()).equals(coordinator.self())) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "hbase:meta cannot move: it is always on the master, %s.", coordinator.self());
    }
  }

  @Override
  public BalanceResult balance(boolean dryRun) {
    return leadership.mover().balance(leadership.term(), dryRun, true);
  }

  @Override
  public void decommission(List<ServerName> servers, boolean offload) {
    leadership.mover().decommission(leadership.term(), servers, offload);
  }

  @Override
  public void recommission(ServerName server, List<RegionInfo> regions) {
    committer().setDecommissioned(List.of(server), false);
    regions.forEach(region -> move(region, Optional.of(server)));
  }

  @Override
  public List<ServerName> decommissioned() {
    return coordinator.nodes().stream()
        .filter(committer().state().decommissioned()::contains)
        .toList();
  }

  @Override
  public void flush(List<RegionInfo> regions) {
    Committer committer = committer();
    // A region that is gone has handed its data on, or is deleted.
    Supplier<List<Placement>> present =
        () ->
            regions.stream()
                .flatMap(
                    region -> Stream.ofNullable(committer.state().placements().find(region.id())))
                .toList();
    for (List<Placement> placements = present.get(); ; placements = present.get()) {
      try {
        committer.flush(placements);
        return;
      } catch (BasaltException e) {
        if (placements.equals(present.get())) {
          throw e;
        }
      }
    }
  }

  @Override
  public void compact(RegionInfo region, Optional<Bytes> family, boolean major) {
    if (!region.equals(RegionInfo.META)) {
      family.ifPresent(table(region.table()).schema()::requireFamily);
      leadership.term().tellOwner(region, link -> link.compact(region, family, major));
    }
  }

  @Override
  public List<Snapshot> snapshots() {
    return catalog().snapshots().values().stream().map(SnapshotEntry::snapshot).toList();
  }

  @Override
  public void takeSnapshot(Snapshot snapshot) {
    apply(catalog -> SnapshotChanges.take(catalog, snapshot, clock.millis()));
  }

  @Override
  public void cloneSnapshot(String snapshot, TableName table) {
    cloneSnapshot(snapshot, table, Optional.empty());
  }

  /** In the same commit, gives its owner all rights on the new table. */
  public void cloneSnapshot(String snapshot, TableName table, Optional<String> owner) {
    create(
        table, owner, catalog -> SnapshotChanges.cloneTo(catalog, snapshot, table, clock.millis()));
  }

  @Override
  public void restoreSnapshot(String snapshot) {
    change(
        Kind.RESTORE,
        snapshot(snapshot).table(),
        catalog -> SnapshotChanges.restore(catalog, snapshot, clock.millis()));
  }

  @Override
  public void deleteSnapshot(String snapshot) {
    apply(catalog -> SnapshotChanges.delete(catalog, snapshot));
  }

  @Override
  public void sweep() {
    if (!leadership.upkeep().files().sweep(leadership.term(), true)) {
      leadership.filesChanged();
    }
  }

  @Override
  public boolean isOn(Switch which) {
    Catalog catalog = catalog();
    return which == Switch.COMPACTION ? hosted.compactionsEnabled() : catalog.isOn(which);
  }

  @Override
  public boolean setSwitch(Switch which, boolean on) {
    if (which == Switch.COMPACTION) {
      return leadership.term().liveNodes().stream()
          .map(
              node ->
                  BasaltException.await(
                      leadership.links().ask(node, link -> link.setCompactionsEnabled(on))))
          .reduce(true, Boolean::logicalAnd);
    }
    return apply(catalog -> catalog.setSwitch(which, on)).isOn(which);
  }

  @Override
  public ClusterMetrics metrics() {
    String clusterId = catalog().clusterId();
    Map<ServerName, ServerMetrics> statuses = leadership.links().askAll(NodeLink::status);
    return new ClusterMetrics(
        clusterId,
        coordinator.self(),
        coordinator.nodes().stream()
            .map(
                node ->
                    withMeta(statuses.getOrDefault(node, new ServerMetrics(node, 0, 0, List.of()))))
            .toList());
  }

  private ServerMetrics withMeta(ServerMetrics server) {
    return server.name().equals(coordinator.self())
        ? new ServerMetrics(
            server.name(),
            server.usedHeapBytes(),
            server.maxHeapBytes(),
            Stream.concat(Stream.of(META_METRICS), server.regions().stream()).toList())
        : server;
  }

  @Override
  public RegionMetrics regionMetrics(RegionInfo region) {
    return region.equals(RegionInfo.META)
        ? META_METRICS
        : leadership.term().askOwner(region, link -> link.metrics(region));
  }

  @Override
  public List<TrafficSample> traffic(Duration period) {
    leadership.term(); // Refuses the call unless this is the master.
    return leadership.links().askAll(link -> link.traffic(period)).values().stream()
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public List<NodeStatus> status() {
    return Statuses.of(
        catalog(), coordinator, leadership.links(), leadership.upkeep().files().problems());
  }

  @Override
  public boolean cancelQuery(long id) {
    leadership.term(); // Refuses the call unless this is the master.
    return leadership.links().askAll(link -> link.cancelQuery(id)).containsValue(true);
  }

  @Override
  public List<Bytes> cutPoints(RegionInfo region, int parts) {
    return leadership.term().askOwner(region, link -> link.cutPoints(region, parts));
  }

  /** Splits and merges by load now, if that is due. It also happens unasked. */
  void keepLoad() {
    leadership.upkeep().loadKeeper().runIfDue(leadership.term());
  }

  private void change(Kind kind, TableName table, Function<Catalog, CatalogChange> transition) {
    observed.make(
        kind,
        table,
        catalog -> requireNewCodecs(table, catalog, transition.apply(catalog)),
        this::apply,
        this::checkCoprocessors);
  }

  private static CatalogChange requireNewCodecs(
      TableName table, Catalog before, CatalogChange change) {
    Function<Catalog, List<FamilySchema.Compression>> codecs =
        catalog ->
            Stream.ofNullable(catalog.tables().get(table))
                .flatMap(entry -> entry.schema().families().stream())
                .map(FamilySchema::compression)
                .toList();
    codecs.apply(change.catalog()).stream()
        .filter(codec -> !codecs.apply(before).contains(codec))
        .forEach(Codecs::require);
    return change;
  }

  private void checkCoprocessors(TableSchema schema) {
    coordinator.nodes().stream()
        .filter(node -> !node.equals(coordinator.self()))
        .collect(
            Collectors.toMap(
                node -> node,
                node -> leadership.links().tell(node, link -> link.checkCoprocessors(schema))))
        .forEach(
            (node, check) -> {
              try {
                BasaltException.await(check);
              } catch (BasaltException e) {
                throw new BasaltException(e.code(), "On node " + node + ": " + e.getMessage(), e);
              }
            });
  }

  private Committer committer() {
    return leadership.term().committer();
  }

  Catalog catalog() {
    return leadership.term().catalog();
  }

  Catalog apply(Function<Catalog, CatalogChange> transition) {
    try {
      return committer().apply(nonce.get(), transition);
    } finally {
      leadership.catalogChanged();
    }
  }

  private Bytes middleOf(RegionInfo region) {
    RegionChanges.requireSplittable(catalog(), region);
    flush(List.of(region));
    return leadership
        .term()
        .askOwner(region, link -> link.splitPoint(region))
        .orElseThrow(
            () ->
                ErrorCode.SPLIT_REFUSED.exception(
                    "Region %s has too little data to find its middle. Name the row to split at.",
                    region));
  }

  private RegionLocation metaLocation(Term term) {
    return new RegionLocation(RegionInfo.META, coordinator.self(), term.catalog().epoch(), true);
  }
}
