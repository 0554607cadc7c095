package basalt.server.control;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Row;
import basalt.api.admin.ServerName;
import basalt.master.TableEntry;
import basalt.master.placement.ClusterState;
import basalt.master.placement.LoadPolicy;
import basalt.master.placement.Placement;
import basalt.master.placement.Report;
import basalt.runtime.Clock;
import basalt.runtime.NodeRuntime;
import basalt.server.catalog.CatalogStore;
import basalt.server.coordination.Coordinator;
import basalt.server.node.NodeLink;
import basalt.server.node.Peers;
import basalt.storage.io.Disk;
import basalt.storage.io.Format;
import basalt.storage.offline.RegionFiles;
import java.io.IOException;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes this node the master once it is elected, and keeps the master's background work going. */
public final class Leadership implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);
  private static final long RECONCILE_MILLIS = 1000;

  /**
   * How long a cluster that starts cold waits for its nodes, so that one does not get everything.
   */
  private static final long GATHER_NANOS = TimeUnit.SECONDS.toNanos(3);

  /** How long a stopping node tries to find a master that will take its regions. */
  private static final long RELIEF_NANOS = TimeUnit.SECONDS.toNanos(15);

  private static final long RELIEF_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final Disk disk;
  private final RegionFiles files;
  private final Clock clock;
  private final Coordinator coordinator;
  private final NodeCaller links;
  private final MasterUpkeep upkeep;
  private final Mover mover;
  private final IndexBuilds builds;
  private final RepeatedTask reconciling;
  private final long startNanos;
  private volatile @Nullable Term term;
  private boolean isAnnounced;

  public Leadership(
      Disk disk,
      RegionFiles files,
      NodeRuntime runtime,
      Coordinator coordinator,
      NodeLink own,
      Peers peers,
      LoadPolicy policy) {
    this.disk = disk;
    this.files = files;
    clock = runtime.clock();
    startNanos = clock.nanos();
    builds = new IndexBuilds(runtime);
    reconciling = new RepeatedTask(runtime, "master", RECONCILE_MILLIS, 0);
    this.coordinator = coordinator;
    links = new NodeCaller(runtime.scheduler(), coordinator, own, peers);
    mover = new Mover(links, clock, runtime.random());
    upkeep = new MasterUpkeep(disk, runtime, coordinator, links, mover, policy);
  }

  /**
   * A node that is alone is master when this returns, and serves every region that is not damaged.
   */
  public void start() {
    if (!disk.isShared()) {
      for (CompletableFuture<Report> answer : lead()) {
        for (BasaltException failure : BasaltException.await(answer).failures().values()) {
          Format.requireDamage(failure);
        }
      }
    }
    coordinator.onChange(
        () -> {
          links.nodesChanged();
          reconciling.request();
          upkeep.wake();
        });
    reconciling.start(this::lead);
    upkeep.start(() -> Optional.ofNullable(term));
    builds.start(() -> Optional.ofNullable(term));
  }

  private Collection<CompletableFuture<Report>> lead() {
    if (term == null && coordinator.master().equals(coordinator.self())) {
      takeOver();
    }
    Term current = term;
    if (current == null) {
      return List.of();
    }
    Collection<CompletableFuture<Report>> answers = current.committer().reconcile();
    announceTables();
    if (!isAnnounced) {
      coordinator.announceMaster(current.catalog().clusterId());
      isAnnounced = true;
    }
    return answers;
  }

  private void takeOver() {
    CatalogStore store = new CatalogStore(disk);
    ClusterState found;
    try {
      found = store.load().orElseGet(() -> ClusterState.empty(coordinator.clusterId()));
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
    if (disk.isShared() && isGathering(found)) {
      return;
    }
    term = new Term(found, store, files, coordinator, links, clock, this::onCommit);
    upkeep.filesChanged();
    if (disk.isShared()) {
      LOG.info("{} is now the master", coordinator.self());
    }
  }

  private void onCommit() {
    upkeep.filesChanged();
    announceTables();
  }

  /** The change has been made whether or not this works, so a failure waits for the next round. */
  private synchronized void announceTables() {
    Term current = term;
    if (current == null) {
      return;
    }
    try {
      coordinator.announceTables(
          current.catalog().tables().values().stream()
              .collect(Collectors.toMap(TableEntry::name, TableEntry::enabled)));
    } catch (BasaltException e) {
      LOG.debug("Cannot announce the tables yet", e);
    }
  }

  private boolean isGathering(ClusterState found) {
    if (clock.nanos() - startNanos > GATHER_NANOS) {
      return false;
    }
    Set<ServerName> owners =
        found.placements().all().map(Placement::node).collect(Collectors.toSet());
    List<ServerName> live = coordinator.nodes();
    return live.size() < owners.size() && live.stream().noneMatch(owners::contains);
  }

  /** Returns the master, or throws if this node is not, or cannot be sure that it still is. */
  Term term() {
    Term current = term;
    if (current == null) {
      throw ErrorCode.NOT_MASTER.exception("Node %s is not the master.", coordinator.self());
    }
    try {
      coordinator.checkLease();
    } catch (BasaltException e) {
      throw new BasaltException(ErrorCode.NOT_MASTER, e.getMessage(), e);
    }
    return current;
  }

  /**
   * Has the nodes keep a transaction's snapshot, or for 0 a new one, and returns it. It may block.
   */
  public long snapshot(long kept) {
    return kept == 0 ? term().snapshots().next() : term().snapshots().keep(kept);
  }

  public String clusterId() {
    Term current = term;
    return current == null ? coordinator.clusterId() : current.catalog().clusterId();
  }

  /**
   * Returns the rows of {@code hbase:meta} in a range, if this node is the master.
   *
   * @param isCut whether a salted table shows its virtual regions, and not its real ones
   */
  public Iterator<Row> metaRows(KeyRange range, boolean reversed, boolean isCut) {
    Term current = term;
    if (current == null) {
      throw ErrorCode.NOT_SERVING.exception(
          "Node %s is not the master, which serves hbase:meta.", coordinator.self());
    }
    return current.meta().rows(range, reversed, isCut ? upkeep.virtualCuts().layouts() : Map.of());
  }

  /** Reports that there may be new garbage or larger regions. Never blocks. */
  public void filesChanged() {
    upkeep.filesChanged();
  }

  /** Has the master check its own files soon, if this node is that. Never blocks. */
  public void requestMending() {
    upkeep.requestMending();
  }

  RegionFiles files() {
    return files;
  }

  /** Reports a change that may have left garbage, or an index to build. */
  void catalogChanged() {
    filesChanged();
    builds.chores().request();
  }

  /** As master, moves all regions off a node that is about to stop. */
  public void relieve(ServerName node) {
    mover.decommission(term(), List.of(node), true);
  }

  /** Has the master move all regions off this node. What cannot be moved is left to failover. */
  public void handOver() {
    long deadline = clock.nanos() + RELIEF_NANOS;
    // Once its session has ended, the regions are no longer its own.
    while (coordinator.nodes().contains(coordinator.self())) {
      try {
        ServerName master = coordinator.master();
        if (master.equals(coordinator.self())) {
          relieve(master);
        } else {
          BasaltException.await(links.askForRelief(master));
        }
        return;
      } catch (BasaltException e) {
        if (!e.code().isRetriable() || clock.nanos() - deadline > 0) {
          LOG.info("Stopping with regions that have not moved. {}", e.getMessage());
          return;
        }
        clock.pause(RELIEF_PAUSE_NANOS);
      }
    }
  }

  NodeCaller links() {
    return links;
  }

  MasterUpkeep upkeep() {
    return upkeep;
  }

  Mover mover() {
    return mover;
  }

  @Override
  public void close() {
    reconciling.stop();
    upkeep.chores().stop();
    builds.chores().stop();
    links.close();
    reconciling.close();
    upkeep.chores().close();
    builds.chores().close();
  }
}
