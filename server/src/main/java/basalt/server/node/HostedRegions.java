package basalt.server.node;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.access.Policy;
import basalt.api.access.Quota;
import basalt.api.admin.CompactionState;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.RegionMetrics;
import basalt.api.admin.ServerMetrics;
import basalt.api.admin.ServerName;
import basalt.api.admin.TrafficSample;
import basalt.api.schema.TableSchema;
import basalt.master.placement.Assignment;
import basalt.master.placement.Orders;
import basalt.master.placement.Report;
import basalt.runtime.Clock;
import basalt.runtime.Heap;
import basalt.runtime.Lane;
import basalt.server.catalog.LogFolders;
import basalt.server.data.TrafficSampler;
import basalt.server.monitor.Monitor;
import basalt.server.replication.Replicator;
import basalt.storage.Engine;
import basalt.storage.io.Disk;
import basalt.storage.layout.RegionSpec;
import basalt.storage.region.Region;
import basalt.storage.region.RegionIndexes;
import basalt.storage.region.RegionStats;
import basalt.wire.admin.HeldRegions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The regions that this node holds, as its last orders say. Safe for many threads. */
public final class HostedRegions implements NodeLink, HeldRegions {
  private static final Logger LOG = LoggerFactory.getLogger(HostedRegions.class);

  private record Hosted(Assignment assignment, Region region) {}

  private final Clock clock;
  private final Disk disk;
  private final Engine engine;
  private final ServerName self;
  private final LongSupplier fileChanges;
  private final TrafficSampler sampler;
  private final Monitor monitor;
  private final Extensions extensions;
  private final Replicator replicator;
  private final Map<Long, Hosted> byId = new ConcurrentHashMap<>();
  private final Map<Bytes, Hosted> byName = new ConcurrentHashMap<>();
  private final DamagedRegions damaged;
  private final OpeningRegions opening;
  private final CompletableFuture<Boolean> enlisted = new CompletableFuture<>();

  /** By full name, the regions that were ordered but could not be opened. */
  private volatile Map<Bytes, BasaltException> unopened = Map.of();

  private volatile Map<TableName, TableSchema> schemas = Map.of();

  /** Null before the first orders. It stays the same object until the policy changes. */
  private volatile @Nullable Policy policy;

  // Guarded by this.
  private Orders orders;
  private boolean isClosed;

  public HostedRegions(
      Clock clock,
      Lane upkeep,
      Disk disk,
      Engine engine,
      ServerName self,
      LongSupplier fileChanges,
      TrafficSampler sampler,
      Monitor monitor,
      Extensions extensions,
      Replicator replicator) {
    this.replicator = replicator;
    this.clock = clock;
    damaged = new DamagedRegions(clock);
    opening = new OpeningRegions(upkeep);
    this.monitor = monitor;
    this.sampler = sampler;
    this.extensions = extensions;
    this.disk = disk;
    this.engine = engine;
    this.self = self;
    this.fileChanges = fileChanges;
    orders = Orders.none(self);
  }

  /** Completes once the node has carried out its first orders. */
  public CompletableFuture<Boolean> enlisted() {
    return enlisted;
  }

  @Override
  public synchronized Report obey(Orders received) {
    if (isClosed) {
      throw ErrorCode.UNAVAILABLE.exception("Node %s is stopping.", self);
    }
    orders = orders.orLater(received);
    engine.sequences().raise(received.sequenceFloor());
    if (!orders.policy().equals(policy)) {
      policy = orders.policy();
    }
    if (!enlisted.isDone()) {
      beginLog();
    }
    orders
        .superseded(byId.values().stream().map(Hosted::assignment).toList())
        .forEach(this::release);
    schemas =
        orders.assignments().stream()
            .collect(
                Collectors.toMap(
                    one -> one.region().table(), Assignment::schema, (first, same) -> first));
    extensions.serve(schemas.values());
    // Regions that are open come first, so that one that must stop does not wait for a replay.
    Map<Boolean, List<Assignment>> byOpenness =
        orders.assignments().stream()
            .collect(Collectors.partitioningBy(one -> byId.containsKey(one.region().id())));
    host(
        requireNonNull(byOpenness.get(true)).stream()
            .filter(one -> !one.equals(held(one.region()).assignment()))
            .toList());
    Map<Long, BasaltException> failures = open(requireNonNull(byOpenness.get(false)));

    replicator.follow(orders.peers(), engine.regions());
    enlisted.complete(true);
    return new Report(
        byId.values().stream()
            .filter(
                one ->
                    !one.assignment().placement().logs().isEmpty()
                        && !one.region().needsFormerLogs())
            .collect(
                Collectors.toMap(one -> one.region().info().id(), one -> one.assignment().epoch())),
        failures);
  }

  /** Not before the first orders: the master deletes the logs of nodes that it does not know. */
  private void beginLog() {
    try {
      disk.beginLog(LogFolders.of(self));
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
  }

  private Map<Long, BasaltException> open(List<Assignment> assignments) {
    long startNanos = clock.nanos();
    List<CompletableFuture<Boolean>> awaited =
        assignments.stream().map(one -> opening.expect(one.region())).toList();
    Map<Long, BasaltException> failures = damaged.open(assignments, this::host);
    Map<Bytes, BasaltException> failed = new HashMap<>();
    for (Assignment assignment : assignments) {
      BasaltException failure = failures.get(assignment.region().id());
      if (failure != null) {
        failed.put(assignment.region().name(), failure);
        // A single server that cannot open a region for any other reason does not start.
        if ((disk.isShared() || failure.code() == ErrorCode.DAMAGED)
            && !unopened.containsKey(assignment.region().name())) {
          LOG.error(
              "Cannot open {}, and will keep trying. {}",
              assignment.region(),
              failure.getMessage());
        }
      }
    }
    unopened = failed;
    awaited.forEach(arrival -> arrival.complete(true));
    long recovered =
        assignments.stream()
            .filter(
                one ->
                    !one.placement().logs().isEmpty() && !failures.containsKey(one.region().id()))
            .count();
    if (disk.isShared() && recovered > 0) {
      LOG.info(
          "Took over {} regions in {} ms",
          recovered,
          TimeUnit.NANOSECONDS.toMillis(clock.nanos() - startNanos));
    }
    return failures;
  }

  private Map<Long, BasaltException> host(List<Assignment> assignments) {
    Map<Long, List<String>> logs = new HashMap<>();
    List<RegionSpec> specs = new ArrayList<>();
    for (Assignment one : assignments) {
      specs.add(new RegionSpec(one.region(), one.epoch(), one.schema(), one.familyIds()));
      logs.put(one.region().id(), one.placement().logs().stream().map(LogFolders::of).toList());
    }
    Map<Long, BasaltException> failures =
        engine.host(specs, spec -> requireNonNull(logs.get(spec.info().id())));
    for (Assignment assignment : assignments) {
      Region region = engine.region(assignment.region().id());
      if (region != null) {
        boolean stops = region.isOnline() && !assignment.online();
        region.afterRewrites(rewrite -> extensions.filesRewritten(region, rewrite));
        region.commits().setPaused(!assignment.commits());
        region.setOnline(assignment.online());
        Hosted hosted = new Hosted(assignment, region);
        byId.put(assignment.region().id(), hosted);
        namesOf(assignment.region()).forEach(name -> byName.put(name, hosted));
        if (stops) {
          // Frees memory. Nothing waits for it, so that a table can be dropped on a full disk.
          region.requestFlush();
        }
      }
    }
    return failures;
  }

  private void release(Assignment assignment) {
    namesOf(assignment.region()).forEach(byName::remove);
    byId.remove(assignment.region().id());
    engine.release(assignment.region().id());
  }

  /** Waits for orders in progress, and refuses later ones. The engine is the caller's to close. */
  public synchronized void close() {
    isClosed = true;
    opening.clear();
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The opening completes them, or else time does.
  public void expect(List<RegionInfo> regions) {
    regions.forEach(opening::expect);
  }

  /** Returns a region in service. Unless it may block, it does not wait for one that is opening. */
  public Region serving(Bytes fullOrEncodedName, boolean mayBlock) {
    Hosted hosted = byName.get(fullOrEncodedName);
    if (hosted == null) {
      opening.await(fullOrEncodedName, mayBlock);
      hosted = byName.get(fullOrEncodedName);
    }
    if (hosted == null || !hosted.assignment().online()) {
      throw notServing(fullOrEncodedName);
    }
    return hosted.region();
  }

  @Override
  public Optional<RegionInfo> find(Bytes fullOrEncodedName) {
    return Optional.ofNullable(byName.get(fullOrEncodedName)).map(hosted -> hosted.region().info());
  }

  @Override
  public TableSchema schema(RegionInfo region) {
    return held(region).assignment().schema();
  }

  /** Returns the schema of a table of which this node has a region. */
  public Optional<TableSchema> schemaOf(TableName table) {
    return Optional.ofNullable(schemas.get(table));
  }

  /** Returns the grants, quotas and accounts, and throws until a master has sent them. */
  public Policy policy() {
    Policy known = policy;
    if (known == null) {
      throw ErrorCode.UNAVAILABLE.exception("Node %s has not heard from a master yet.", self);
    }
    return known;
  }

  public List<Quota> quotas() {
    Policy known = policy;
    return known == null ? List.of() : known.quotas();
  }

  @Override
  public void flushAll() {
    flush(metrics().stream().map(RegionMetrics::region).toList());
  }

  /** Flushes the regions side by side, and waits for them all. */
  @Override
  public void flush(List<RegionInfo> regions) {
    regions.forEach(region -> held(region).region().commits().awaitEndIfPaused());
    regions.stream()
        .map(region -> held(region).region().flush())
        .toList()
        .forEach(BasaltException::await);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The engine logs a compaction that fails.
  public void compact(RegionInfo region, Optional<Bytes> family, boolean major) {
    family.ifPresent(schema(region)::requireFamily);
    serving(region.name(), true).compact(family.orElse(null), major);
  }

  @Override
  public Optional<Bytes> splitPoint(RegionInfo region) {
    return serving(region.name(), true).splitPoint();
  }

  @Override
  public List<Bytes> cutPoints(RegionInfo region, int parts) {
    return held(region).region().cutPoints(region.range(), parts);
  }

  @Override
  public RegionIndexes.Step buildIndex(RegionInfo region, long index, Bytes from) {
    return serving(region.name(), true).indexes().build(index, from);
  }

  @Override
  public void mend() {
    try {
      engine.mendManifests();
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
    // After any try that is under way, which may have begun before the damage was mended.
    synchronized (this) {
      damaged.endWaiting();
    }
  }

  @Override
  public void salvage(RegionInfo region, String path) {
    try {
      held(region).region().salvage(path);
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
  }

  @Override
  public long announceSnapshot(long snapshot) {
    return engine.sequences().announce(snapshot);
  }

  @Override
  public boolean setCompactionsEnabled(boolean enabled) {
    return engine.setCompactionsEnabled(enabled);
  }

  public boolean compactionsEnabled() {
    return engine.compactionsEnabled();
  }

  @Override
  public long fileChanges() {
    return fileChanges.getAsLong();
  }

  @Override
  public List<String> filesInUse(List<String> paths) {
    return paths.stream().filter(engine::usesFile).toList();
  }

  @Override
  public List<TrafficSample> traffic(Duration period) {
    return sampler.last(period);
  }

  @Override
  public void checkCoprocessors(TableSchema schema) {
    extensions.check(schema);
  }

  @Override
  public NodeStatus report() {
    return monitor.status(
        unopened.keySet().stream().map(name -> notServing(name).getMessage()).toList());
  }

  @Override
  public boolean cancelQuery(long id) {
    return monitor.log().queries().cancel(id);
  }

  @Override
  public ServerMetrics status() {

    return new ServerMetrics(self, Heap.usedBytes(), Heap.MAX_BYTES, metrics());
  }

  @Override
  public List<RegionMetrics> metrics() {
    return byId.values().stream()
        .filter(hosted -> hosted.assignment().online())
        .map(hosted -> metricsOf(hosted.region()))
        .sorted(Comparator.comparingLong(metrics -> metrics.region().id()))
        .toList();
  }

  @Override
  public RegionMetrics metrics(RegionInfo region) {
    return metricsOf(serving(region.name(), true));
  }

  private static RegionMetrics metricsOf(Region region) {
    RegionStats stats = region.stats();
    CompactionState minor = stats.compactingMinor() ? CompactionState.MINOR : CompactionState.NONE;
    return new RegionMetrics(
        region.info(),
        stats.families(),
        stats.files(),
        stats.fileBytes(),
        stats.memtableBytes(),
        stats.reads(),
        stats.writes(),
        stats.compactingMajor() ? minor.and(CompactionState.MAJOR) : minor,
        stats.lastMajorCompactionMillis(),
        region.locality());
  }

  private Hosted held(RegionInfo region) {
    Hosted hosted = byId.get(region.id());
    if (hosted == null) {
      throw notServing(region.name());
    }
    return hosted;
  }

  private static List<Bytes> namesOf(RegionInfo region) {
    return List.of(region.name(), Bytes.of(region.encodedName()));
  }

  private BasaltException notServing(Bytes name) {
    BasaltException failure = unopened.get(name);
    return failure != null
        ? new BasaltException(
            failure.code(),
            "Region " + name + " cannot be opened. " + failure.getMessage(),
            failure)
        : ErrorCode.NOT_SERVING.exception(
            "Region %s is not served here. It has moved, split or merged, or its table is disabled"
                + " or gone.",
            name);
  }
}
