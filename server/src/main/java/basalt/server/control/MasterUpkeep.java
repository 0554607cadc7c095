package basalt.server.control;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.admin.RegionMetrics;
import basalt.api.admin.ServerName;
import basalt.api.admin.Switch;
import basalt.master.Catalog;
import basalt.master.RegionChanges;
import basalt.master.SnapshotChanges;
import basalt.master.SplitPolicy;
import basalt.master.TableEntry;
import basalt.master.placement.LoadPolicy;
import basalt.runtime.Clock;
import basalt.runtime.NodeRuntime;
import basalt.server.coordination.Coordinator;
import basalt.server.node.NodeLink;
import basalt.storage.io.Disk;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the master does unasked: it deletes garbage, dead logs and expired snapshots, splits by size
 * and by load, balances, and cuts salted tables for stock clients.
 */
final class MasterUpkeep {
  private static final Logger LOG = LoggerFactory.getLogger(MasterUpkeep.class);
  private static final long INTERVAL_MILLIS = 2000;

  /** After a run the thread rests this many times as long, so that changes get their turn. */
  private static final int REST_FACTOR = 4;

  private final Clock clock;

  private final NodeCaller links;
  private final Mover mover;
  private final long defaultMaxRegionBytes;
  private final LoadKeeper loadKeeper;
  private final VirtualCuts virtualCuts;
  private final FileKeeper files;
  private final RepeatedTask chores;
  private final AtomicBoolean filesChanged = new AtomicBoolean(true);
  private final AtomicBoolean isMendingDue = new AtomicBoolean(true);
  private Map<ServerName, Long> fileChanges = Map.of();

  MasterUpkeep(
      Disk disk,
      NodeRuntime runtime,
      Coordinator coordinator,
      NodeCaller links,
      Mover mover,
      LoadPolicy policy) {
    Clock clock = runtime.clock();
    chores = new RepeatedTask(runtime, "janitor", INTERVAL_MILLIS, REST_FACTOR);

    this.clock = clock;

    this.links = links;
    this.mover = mover;
    defaultMaxRegionBytes = policy.defaultMaxRegionBytes();
    loadKeeper = new LoadKeeper(links, mover, clock, policy);
    virtualCuts = new VirtualCuts(links, clock);
    files = new FileKeeper(disk, coordinator, links);
  }

  /** Reports that there may be new garbage or larger regions. Never blocks. */
  void filesChanged() {
    filesChanged.set(true);
    wake();
  }

  void requestMending() {
    isMendingDue.set(true);
    filesChanged();
  }

  FileKeeper files() {
    return files;
  }

  void wake() {
    chores.request();
  }

  void start(Supplier<Optional<Term>> current) {
    chores.start(() -> current.get().ifPresent(this::run));
  }

  LoadKeeper loadKeeper() {
    return loadKeeper;
  }

  VirtualCuts virtualCuts() {
    return virtualCuts;
  }

  RepeatedTask chores() {
    return chores;
  }

  private void run(Term term) {
    try {
      virtualCuts.runIfDue(term);
      loadKeeper.runIfDue(term);
      mover.balanceIfDue(term);
    } finally {
      Map<ServerName, Long> before = fileChanges;
      fileChanges = links.askAll(NodeLink::fileChanges);
      if (filesChanged.getAndSet(false)
          || !fileChanges.equals(before)
          || hasExpiredSnapshot(term.catalog())) {
        tidy(term);
      }
    }
  }

  private void tidy(Term term) {
    boolean finished = false;
    try {
      term.apply(catalog -> SnapshotChanges.expire(catalog, clock.millis()));
      try {
        links
            .askAll(NodeLink::status)
            .values()
            .forEach(node -> node.regions().forEach(metrics -> splitIfOversized(term, metrics)));
      } finally {
        // Even so: a split may have failed for want of the space that this frees.
        if (!files.sweep(term, term.catalog().isOn(Switch.CLEANER))) {
          filesChanged.set(true);
        }
      }
      if (isMendingDue.get()) {
        files.mend(term);
        isMendingDue.set(false);
        filesChanged.set(true);
      }
      finished = true;
    } finally {
      if (!finished) {
        filesChanged.set(true); // With no request: the next try comes after a pause.
      }
    }
  }

  private boolean hasExpiredSnapshot(Catalog catalog) {
    return !SnapshotChanges.expire(catalog, clock.millis()).catalog().equals(catalog);
  }

  private void splitIfOversized(Term term, RegionMetrics metrics) {
    RegionInfo region = metrics.region();
    TableEntry table = term.catalog().tables().get(region.table());
    if (table == null
        || !term.catalog().isOn(Switch.SPLIT)
        || !SplitPolicy.of(table.schema())
            .isOversized(metrics.storeFileBytes(), defaultMaxRegionBytes)) {
      return;
    }
    try {
      Optional<Bytes> middle = term.askOwner(region, link -> link.splitPoint(region));
      if (middle.isPresent()) {
        term.apply(catalog -> RegionChanges.split(catalog, region, middle.get()));
        LOG.info("Split {}, which had grown to {} bytes", region, metrics.storeFileBytes());
        filesChanged(); // Its halves may be too large as well.
      }
    } catch (BasaltException e) {
      switch (e.code()) {
        case UNAVAILABLE, INTERNAL -> throw e;
        case DAMAGED -> LOG.error("Cannot split {}. {}", region, e.getMessage());
        // It is one group of rows, or over a quota, or a user changed it meanwhile.
        default -> LOG.debug("Did not split {}. {}", region, e.getMessage());
      }
    }
  }
}
