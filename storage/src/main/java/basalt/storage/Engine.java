package basalt.storage;

import basalt.api.BasaltException;
import basalt.api.RegionInfo;
import basalt.api.admin.NodeStatus;
import basalt.runtime.NodeRuntime;
import basalt.storage.compaction.CoreShare;
import basalt.storage.file.BlockCache;
import basalt.storage.file.StoreFile;
import basalt.storage.file.StoreFiles;
import basalt.storage.io.Disk;
import basalt.storage.io.FileWork;
import basalt.storage.layout.RegionSpec;
import basalt.storage.layout.StorageSettings;
import basalt.storage.log.Commit;
import basalt.storage.log.Log;
import basalt.storage.manifest.Manifests;
import basalt.storage.memtable.MemoryBudget;
import basalt.storage.offline.RegionFiles;
import basalt.storage.region.Intake;
import basalt.storage.region.Region;
import basalt.storage.region.Resources;
import basalt.storage.region.SharedIndexing;
import basalt.storage.region.Tasks;
import basalt.storage.transaction.SequenceClock;
import basalt.storage.write.LargeWrites;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The regions of one server and what they share: the log, the memory budget and the cache. Safe for
 * many threads.
 */
public final class Engine implements Closeable {

  private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
  private static final int TICKS_PER_ROUND = 5;

  private final Map<Long, Region> regions = new ConcurrentHashMap<>();
  private final Workers workers;
  private final BlockCache cache;
  private final Resources resources;
  private final Housekeeper housekeeper;
  private final Consumer<Throwable> stopLog;
  private long ticks;

  private Engine(
      Disk disk,
      NodeRuntime runtime,
      StorageSettings settings,
      String logFolder,
      Workers workers,
      Runnable onFilesChanged) {
    this.workers = workers;
    cache = new BlockCache(settings.cacheBytes(), runtime);
    Log log =
        new Log(
            disk,
            logFolder,
            settings.logSegmentBytes(),
            runtime.clock(),
            runtime.random(),
            workers.log(),
            workers.flushes(),
            () -> regions.values().forEach(Region::voidPendingWrites));
    stopLog = log::stop;
    MemoryBudget budget = new MemoryBudget(runtime.memory(), settings.memtableBytes());
    housekeeper =
        new Housekeeper(
            runtime.clock(),
            regions.values(),
            log,
            budget,
            new FlushRoom(disk, log, budget, settings.logSegmentBytes()),
            settings.logBytes());
    resources =
        new Resources(
            disk,
            runtime,
            settings,
            log,
            budget,
            new StoreFiles(disk, cache),
            housekeeper,
            new LargeWrites(runtime.memory(), settings.memtableBytes(), housekeeper::isMemoryFull),
            new SharedIndexing(),
            new Tasks(runtime.clock()),
            new Intake(),
            new SequenceClock(runtime.clock()),
            workers.flushes(),
            workers.compactions(),
            workers.backlogs(),
            new CoreShare(),
            new AtomicBoolean(true),
            onFilesChanged);
  }

  /**
   * Starts an engine with no regions.
   *
   * @param logFolder never used before. See {@link Disk#beginLog}.
   * @param onFilesChanged called after each flush and compaction, on a thread it must not hold up
   */
  public static Engine open(
      Disk disk,
      NodeRuntime runtime,
      StorageSettings settings,
      String logFolder,
      Runnable onFilesChanged)
      throws IOException {
    return open(
        disk, runtime, settings, logFolder, onFilesChanged, new LaneWorkers(runtime.scheduler()));
  }

  public static Engine open(
      Disk disk,
      NodeRuntime runtime,
      StorageSettings settings,
      String logFolder,
      Runnable onFilesChanged,
      Workers workers)
      throws IOException {
    if (!disk.list(logFolder).isEmpty()) {
      throw new IOException(
          "The log " + disk.describe(logFolder) + " is an earlier run's. Start again.");
    }
    Engine engine = new Engine(disk, runtime, settings, logFolder, workers, onFilesChanged);
    runtime.scheduler().onFailure(engine.stopLog);
    workers.onEveryTick("log-tick", engine.resources.log()::tick);
    workers.onEveryTick("housekeeping", engine::tick);
    return engine;
  }

  /**
   * Opens those of the regions that are not open yet, online, and gives the others these schemas.
   *
   * @param logsOf the folders of the logs that may hold writes to a region, oldest first. They must
   *     stay while {@link Region#needsFormerLogs}.
   * @return by region id, why each that could not be opened failed
   */
  public synchronized Map<Long, BasaltException> host(
      List<RegionSpec> specs, Function<RegionSpec, List<String>> logsOf) {
    List<RegionSpec> closed = new ArrayList<>();
    for (RegionSpec spec : specs) {
      Region region = regions.get(spec.info().id());
      if (region == null) {
        closed.add(spec);
      } else {
        region.alter(spec);
      }
    }
    Takeover takeover = new Takeover(resources, closed, logsOf);
    regions.putAll(takeover.opened());
    takeover.opened().values().forEach(resources.indexing()::add);
    return takeover.failures();
  }

  /** Hosts regions that need no log, and throws if one cannot be opened. */
  public void host(List<RegionSpec> specs) {
    for (BasaltException failure : host(specs, spec -> List.of()).values()) {
      throw failure;
    }
  }

  /** Closes a region, and drops whatever it has not flushed. Its files stay. */
  public synchronized void release(long regionId) {
    Region region = regions.remove(regionId);
    if (region != null) {
      resources.indexing().remove(region);
      region.close();
    }
  }

  public @Nullable Region region(long id) {
    return regions.get(id);
  }

  public Collection<Region> regions() {
    return Collections.unmodifiableCollection(regions.values());
  }

  /** Returns the means to create regions on this engine's disk. */
  public RegionFiles files() {
    return new RegionFiles(resources.disk(), resources.clock(), resources.files());
  }

  /** Whether a region or an open read of this engine uses the store file. */
  public boolean usesFile(String path) {
    return resources.files().isInUse(path);
  }

  /** Calls back once the writes that joined the commit are done. Call it once for every commit. */
  public void finish(Commit commit, Commit.Callback callback) {
    resources.log().finish(commit, callback);
  }

  /** Turns compactions on or off for all regions, and returns the earlier setting. */
  public boolean setCompactionsEnabled(boolean enabled) {
    return resources.compactionsEnabled().getAndSet(enabled);
  }

  public boolean compactionsEnabled() {
    return resources.compactionsEnabled().get();
  }

  public SharedIndexing indexing() {
    return resources.indexing();
  }

  public SequenceClock sequences() {
    return resources.sequences();
  }

  public Tasks tasks() {
    return resources.tasks();
  }

  /** Returns the store files of the open regions, each once. They are not held for the caller. */
  public List<StoreFile> storeFiles() {
    return regions.values().stream().flatMap(Region::storeFiles).distinct().toList();
  }

  /** Returns why all writes are refused, if they are. */
  public Optional<BasaltException> refusal() {
    return housekeeper.refusal();
  }

  /** Has each open region write a new manifest, unless both copies of its newest are sound. */
  public void mendManifests() throws IOException {
    List<Region> open = List.copyOf(regions.values());
    Manifests manifests = new Manifests(resources.disk());
    FileWork.forEach(resources.disk(), open, region -> region.mendManifest(manifests));
  }

  /** Returns those figures that are about memtables and the cache. */
  public Map<NodeStatus.Figure, Long> figures() {
    Map<NodeStatus.Figure, Long> figures = new EnumMap<>(resources.intake().figures());
    figures.putAll(
        Map.of(
            NodeStatus.Figure.MEMTABLE_USED_BYTES, resources.budget().unflushedBytes(),
            NodeStatus.Figure.MEMTABLE_MAX_BYTES, settings().memtableBytes(),
            NodeStatus.Figure.MEMTABLE_PINNED_BYTES, pinnedBytes(),
            NodeStatus.Figure.CACHE_USED_BYTES, cache.sizeBytes(),
            NodeStatus.Figure.CACHE_MAX_BYTES, settings().cacheBytes(),
            NodeStatus.Figure.CACHE_HITS, cache.hits(),
            NodeStatus.Figure.CACHE_MISSES, cache.misses()));
    return figures;
  }

  public StorageSettings settings() {
    return resources.settings();
  }

  /** Returns the size of flushed memtables that are in memory only because scans are open. */
  public long pinnedBytes() {
    return resources.budget().pinnedBytes();
  }

  private void tick() {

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
    resources.runtime().scheduler().removeFailureListener(stopLog);
    boolean isLogNeeded =
        regions.values().stream()
            .anyMatch(region -> region.oldestSegmentNeeded() != Long.MAX_VALUE);
    regions.values().forEach(Region::close);
    List<RegionInfo> closed = regions.values().stream().map(Region::info).toList();
    regions.clear();
    resources.log().close(isLogNeeded);
    if (!resources.disk().isShared()) {
      deleteSupersededManifests(closed);
    }
  }

  /** No sweep follows the last flush, and an older manifest must not stand in for a lost one. */
  private void deleteSupersededManifests(List<RegionInfo> closed) {
    Manifests manifests = new Manifests(resources.disk());
    for (RegionInfo region : closed) {
      try {
        manifests.deleteSuperseded(region);
      } catch (IOException | BasaltException e) {
        LOG.debug("The next start deletes the old manifests of {}", region, e);
      }
    }
  }
}
