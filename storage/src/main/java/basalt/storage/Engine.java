package basalt.storage;

import basalt.storage.file.BlockCache;
import basalt.storage.file.StoreFiles;
import basalt.storage.io.Clock;
import basalt.storage.io.Decoder;
import basalt.storage.io.Disk;
import basalt.storage.log.Commit;
import basalt.storage.log.Log;
import basalt.storage.memtable.MemoryBudget;
import basalt.storage.region.Manifests;
import basalt.storage.region.Region;
import basalt.storage.region.RegionFiles;
import basalt.storage.region.RegionSpec;
import basalt.storage.region.Resources;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The regions of one server and what they share: the log, the memory budget and the cache. Safe for
 * many threads.
 */
public final class Engine implements Closeable {
  private static final String LOG_FOLDER = "log";
  private static final int TICKS_PER_ROUND = 5;

  private final Map<Long, Region> regions = new ConcurrentHashMap<>();
  private final Workers workers;
  private final BlockCache cache;
  private final Resources resources;
  private final Housekeeper housekeeper;
  private long ticks;

  private Engine(
      Disk disk, Clock clock, StorageSettings settings, Workers workers, Runnable onFilesChanged) {
    this.workers = workers;
    cache = new BlockCache(settings.cacheBytes());
    Log log =
        new Log(
            disk,
            LOG_FOLDER,
            settings.logSegmentBytes(),
            workers.log(),
            workers.flushes(),
            () -> regions.values().forEach(Region::voidPendingWrites));
    MemoryBudget budget = new MemoryBudget(settings.memtableBytes());
    housekeeper = new Housekeeper(regions.values(), log, budget, settings.logBytes());
    resources =
        new Resources(
            disk,
            clock,
            settings,
            log,
            budget,
            new StoreFiles(disk, cache),
            housekeeper,
            workers.flushes(),
            workers.compactions(),
            new AtomicBoolean(true),
            onFilesChanged);
  }

  /**
   * Opens the regions and replays the log into them. They start online.
   *
   * @param specs every region that may have records in the log; those of others are dropped
   * @param onFilesChanged called after each flush and compaction, on a thread it must not hold up
   */
  public static Engine open(
      Disk disk,
      Clock clock,
      StorageSettings settings,
      List<RegionSpec> specs,
      Runnable onFilesChanged)
      throws IOException {
    return open(disk, clock, settings, specs, onFilesChanged, new ThreadWorkers());
  }

  public static Engine open(
      Disk disk,
      Clock clock,
      StorageSettings settings,
      List<RegionSpec> specs,
      Runnable onFilesChanged,
      Workers workers)
      throws IOException {
    Engine engine = new Engine(disk, clock, settings, workers, onFilesChanged);
    try {
      engine.host(specs);
      engine.resources.log().recover(engine::replay);
    } catch (IOException | RuntimeException e) {
      engine.regions.values().forEach(Region::close);
      workers.close();
      throw e;
    }
    workers.onEveryTick(engine::tick);
    return engine;
  }

  private void replay(long segment, Decoder record) {
    Region.replay(regions::get, segment, record);
    // The heap may be smaller than when the log was written.
    if (resources.budget().unflushedBytes() > resources.budget().limitBytes()) {
      regions.values().forEach(Region::flushReplayed);
    }
  }

  /**
   * Opens those of the regions that are not open yet, online, and gives the others these schemas.
   */
  public synchronized void host(List<RegionSpec> specs) throws IOException {
    Manifests manifests = new Manifests(resources.disk());
    for (RegionSpec spec : specs) {
      Region region = regions.get(spec.info().id());
      if (region == null) {
        regions.put(spec.info().id(), Region.open(spec, manifests, resources));
      } else {
        region.alter(spec);
      }
    }
  }

  /** Closes a region, and drops whatever it has not flushed. Its files stay. */
  public synchronized void release(long regionId) {
    Region region = regions.remove(regionId);
    if (region != null) {
      region.close();
    }
  }

  public @Nullable Region region(long id) {
    return regions.get(id);
  }

  public Collection<Region> regions() {
    return Collections.unmodifiableCollection(regions.values());
  }

  /** Returns the means to create regions and collect garbage on this engine's disk. */
  public RegionFiles files() {
    return new RegionFiles(resources.disk(), resources.clock(), resources.files());
  }

  /** Calls back once the writes that joined the commit are done. Call it once for every commit. */
  public void finish(Commit commit, Commit.Callback callback) {
    resources.log().finish(commit, callback);
  }

  /** Turns compactions on or off for all regions, and returns the earlier setting. */
  public boolean setCompactionsEnabled(boolean enabled) {
    return resources.compactionsEnabled().getAndSet(enabled);
  }

  public StorageSettings settings() {
    return resources.settings();
  }

  /** Returns the size of flushed memtables that are in memory only because scans are open. */
  public long pinnedBytes() {
    return resources.budget().pinnedBytes();
  }

  private void tick() {
    resources.log().tick();
    if (++ticks % TICKS_PER_ROUND == 0) {
      housekeeper.doRound();
    }
  }

  /**
   * Flushes everything, so that the next start has no log to replay. What cannot be stays logged.
   */
  @Override
  public void close() throws IOException {
    regions.values().forEach(region -> region.setOnline(false));
    regions.values().forEach(Region::requestFlush);
    workers.close();
    boolean isLogNeeded =
        regions.values().stream()
            .anyMatch(region -> region.oldestSegmentNeeded() != Long.MAX_VALUE);
    regions.values().forEach(Region::close);
    regions.clear();
    resources.log().close(isLogNeeded);
  }
}
