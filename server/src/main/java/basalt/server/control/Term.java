package basalt.server.control;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Nonce;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.ServerName;
import basalt.api.changes.Inheritance;
import basalt.api.index.IndexDefinition;
import basalt.master.Catalog;
import basalt.master.CatalogChange;
import basalt.master.placement.ClusterState;
import basalt.master.placement.Committer;
import basalt.master.placement.MasterEnvironment;
import basalt.master.placement.Orders;
import basalt.master.placement.Placement;
import basalt.master.placement.Report;
import basalt.runtime.Clock;
import basalt.server.catalog.CatalogStore;
import basalt.server.catalog.MetaTable;
import basalt.server.coordination.Coordinator;
import basalt.server.node.NodeLink;
import basalt.storage.offline.RegionFiles;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One node's time as master: a {@link Committer} and its surroundings on this node. */
final class Term implements MasterEnvironment {
  /**
   * Of two locations with one start key, stock clients keep the one with the higher number, even if
   * its region is gone. Ids only rise, so this ranks a region above any that it has replaced.
   */
  private static final long EPOCHS_PER_ID = 1 << 12;

  /** What clients are shown. */
  private record View(ClusterState state, Map<Long, Placement> arriving, MetaTable meta) {}

  private final CatalogStore store;
  private final RegionFiles files;
  private final Coordinator coordinator;
  private final NodeCaller links;
  private final Clock clock;
  private final Runnable onCommit;
  private final Committer committer;
  private final SnapshotOracle snapshots;
  private volatile View view;

  Term(
      ClusterState found,
      CatalogStore store,
      RegionFiles files,
      Coordinator coordinator,
      NodeCaller links,
      Clock clock,
      Runnable onCommit) {
    this.store = store;
    this.files = files;
    this.coordinator = coordinator;
    this.links = links;
    this.clock = clock;
    this.onCommit = onCommit;
    view = new View(found, Map.of(), MetaTable.EMPTY);
    snapshots = new SnapshotOracle(this, found.catalog(), coordinator, links, clock);
    committer = new Committer(found, this);
  }

  Committer committer() {
    return committer;
  }

  SnapshotOracle snapshots() {
    return snapshots;
  }

  Catalog catalog() {
    return view.state().catalog();
  }

  MetaTable meta() {
    return view.meta();
  }

  void mendCatalog() throws IOException {
    coordinator.checkLease();
    store.mend();
  }

  /** Returns a table's regions in key order. */
  List<RegionLocation> locations(TableName table) {
    View seen = view;
    return seen.state().catalog().table(table).regions().stream()
        .map(region -> locate(seen.state(), seen.arriving(), region))
        .toList();
  }

  Optional<RegionLocation> findLocation(Bytes fullOrEncodedName) {
    View seen = view;
    return seen.meta()
        .findRegion(fullOrEncodedName)
        .map(region -> locate(seen.state(), seen.arriving(), region));
  }

  private static RegionLocation locate(
      ClusterState state, Map<Long, Placement> arriving, RegionInfo region) {
    Placement placement = arriving.getOrDefault(region.id(), state.placements().of(region));
    return new RegionLocation(
        region,
        placement.node(),
        region.id() * EPOCHS_PER_ID + placement.epoch(),
        state.catalog().table(region.table()).isOnline(region));
  }

  /** Commits a change that no client asked for, so that none can repeat. */
  void apply(Function<Catalog, CatalogChange> transition) {
    committer.apply(Nonce.NONE, transition);
  }

  /** Calls the node that holds a region. */
  <T> T askOwner(RegionInfo region, Function<NodeLink, T> call) {
    return BasaltException.await(links.ask(ownerOf(region), call));
  }

  void tellOwner(RegionInfo region, Consumer<NodeLink> call) {
    BasaltException.await(links.tell(ownerOf(region), call));
  }

  private ServerName ownerOf(RegionInfo region) {
    Placement placement = committer.state().placements().find(region.id());
    if (placement == null) {
      throw ErrorCode.NOT_SERVING.exception(
          "Region %s is not served. It has split or merged, or its table is gone.", region);
    }
    return placement.node();
  }

  @Override
  public List<ServerName> liveNodes() {
    List<ServerName> nodes = coordinator.nodes();
    coordinator.checkLease();
    return nodes;
  }

  /**
   * The first check keeps a former master from beginning an epoch above its successor's. The second
   * shows that no later master had read the catalog before this write.
   */
  @Override
  public void commit(ClusterState state) {
    coordinator.checkLease();
    try {
      store.commit(state);
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
    coordinator.checkLease();
  }

  @Override
  public void createRegions(
      List<RegionInfo> targets, List<RegionInfo> sources, Inheritance inheritance) {
    try {
      // The new index of a cloned or restored table takes nothing from the snapshot.
      boolean isOfIndex =
          sources.stream().anyMatch(source -> IndexDefinition.isIndexTable(source.table()));
      Map<Boolean, List<RegionInfo>> byKin =
          targets.stream()
              .collect(
                  Collectors.partitioningBy(
                      target -> IndexDefinition.isIndexTable(target.table()) == isOfIndex));
      // Only in a split or merge do the new regions have the past of their rows.
      long firstSnapshot =
          inheritance == Inheritance.ROWS_AND_CHANGES && !sources.isEmpty() ? 0 : snapshots.floor();
      files.create(requireNonNull(byKin.get(true)), sources, inheritance, firstSnapshot);
      files.create(requireNonNull(byKin.get(false)), List.of(), inheritance);
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
  }

  @Override
  public void publish(ClusterState state, Map<Long, Placement> arriving) {
    view =
        new View(
            state,
            arriving,
            view.meta()
                .update(
                    state.catalog(), region -> locate(state, arriving, region), clock.millis()));
    onCommit.run();
  }

  @Override
  public CompletableFuture<Report> send(Orders orders) {
    Orders whole = orders.above(snapshots.floor());
    return links.ask(orders.node(), link -> link.obey(whole));
  }

  @Override
  public CompletableFuture<?> flush(ServerName node, List<RegionInfo> regions) {
    return links.tell(node, link -> link.flush(regions));
  }

  @Override
  public CompletableFuture<?> announce(ServerName node, List<RegionInfo> regions) {
    return links.tell(node, link -> link.expect(regions));
  }
}
