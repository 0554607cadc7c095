package basalt.server.control;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.admin.RegionMetrics;
import basalt.api.admin.Switch;
import basalt.master.Catalog;
import basalt.master.RegionChanges;
import basalt.master.SnapshotChanges;
import basalt.master.SplitPolicy;
import basalt.master.TableEntry;
import basalt.storage.io.Clock;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the master does unasked: it deletes garbage and expired snapshots, and splits by size. */
public final class Janitor {
  private static final Logger LOG = LoggerFactory.getLogger(Janitor.class);

  private final Clock clock;
  private final long defaultMaxRegionBytes;
  private final Chores chores = new Chores();
  private final AtomicBoolean filesChanged = new AtomicBoolean(true);

  public Janitor(Clock clock, long defaultMaxRegionBytes) {
    this.clock = clock;
    this.defaultMaxRegionBytes = defaultMaxRegionBytes;
  }

  /** Reports that there may be new garbage or larger regions. Never blocks. */
  public void filesChanged() {
    filesChanged.set(true);
    chores.request();
  }

  void start(Committer committer, HostedRegions hosted) {
    chores.start(() -> run(committer, hosted));
  }

  void close() {
    chores.close();
  }

  private void run(Committer committer, HostedRegions hosted) {
    if (!filesChanged.getAndSet(false) && !hasExpiredSnapshot(committer.catalog())) {
      return;
    }
    boolean finished = false;
    try {
      // This also finishes or undoes a change that failed.
      committer.apply(catalog -> SnapshotChanges.expire(catalog, clock.millis()));
      try {
        hosted.metrics().forEach(metrics -> splitIfOversized(committer, hosted, metrics));
      } finally {
        // Even so: a split may have failed for want of the space that this frees.
        if (committer.catalog().isOn(Switch.CLEANER)) {
          committer.sweep();
        }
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

  private void splitIfOversized(Committer committer, HostedRegions hosted, RegionMetrics metrics) {
    RegionInfo region = metrics.region();
    TableEntry table = committer.catalog().tables().get(region.table());
    if (table == null
        || !committer.catalog().isOn(Switch.SPLIT)
        || !SplitPolicy.of(table.schema())
            .isOversized(metrics.storeFileBytes(), defaultMaxRegionBytes)) {
      return;
    }
    try {
      Optional<Bytes> middle = hosted.splitPoint(region);
      if (middle.isPresent()) {
        committer.apply(catalog -> RegionChanges.split(catalog, region, middle.get()));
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
