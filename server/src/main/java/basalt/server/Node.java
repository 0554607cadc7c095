package basalt.server;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.admin.RunningQueries;
import basalt.client.Basalt;
import basalt.runtime.Budget;
import basalt.runtime.Clock;
import basalt.runtime.Heap;
import basalt.runtime.Lane;
import basalt.runtime.NodeRuntime;
import basalt.server.catalog.LogFolders;
import basalt.server.control.Backups;
import basalt.server.control.Leadership;
import basalt.server.control.Master;
import basalt.server.control.Salvage;
import basalt.server.coordination.Coordinator;
import basalt.server.data.BulkLoads;
import basalt.server.data.Reads;
import basalt.server.data.StagedLoads;
import basalt.server.data.StoredWrites;
import basalt.server.data.TrafficSampler;
import basalt.server.dispatch.MetaHandler;
import basalt.server.dispatch.RequestLanes;
import basalt.server.dispatch.RequestPath;
import basalt.server.extension.CoprocessorRegistry;
import basalt.server.extension.HbaseRegions;
import basalt.server.extension.JarFolder;
import basalt.server.extension.ObservedChanges;
import basalt.server.extension.ObservedCommits;
import basalt.server.index.IndexService;
import basalt.server.monitor.ActivityLog;
import basalt.server.monitor.Monitor;
import basalt.server.monitor.RequestTimes;
import basalt.server.monitor.Scrub;
import basalt.server.monitor.TimingInterceptor;
import basalt.server.node.HostedRegions;
import basalt.server.node.Peers;
import basalt.server.node.RemoteNode;
import basalt.server.replication.NetworkSites;
import basalt.server.replication.PeerTables;
import basalt.server.replication.Replicator;
import basalt.server.replication.ShippedLoads;
import basalt.server.replication.Site;
import basalt.server.security.Logins;
import basalt.server.settings.Settings;
import basalt.server.transaction.TransactionService;
import basalt.storage.Engine;
import basalt.storage.io.Disk;
import basalt.wire.client.ClientRuntime;
import basalt.wire.client.Transport;
import basalt.wire.request.Dispatcher;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One run of one node, with no network of its own. Alone, it is a whole database. Safe for many
 * threads.
 */
public final class Node implements AutoCloseable {
  private static final Duration UPKEEP_INTERVAL = Duration.ofMillis(250);
  private static final int HFILE_PART_OF_HEAP = 8;

  private final NodeRuntime runtime;
  private final ClientRuntime clientRuntime;
  private final OpenResources opened;
  private final Coordinator coordinator;
  private final AtomicLong fileChanges = new AtomicLong();
  private final HostedRegions hosted;
  private final Leadership leadership;
  private final Master master;

  private final IndexService indexes;
  private final StagedLoads stagedLoads;
  private final ShippedLoads shippedLoads;
  private final RequestPath requests;
  private final Dispatcher dispatcher;
  private final ActivityLog activity;
  private final Peers peers;
  private final boolean isInCluster;

  private volatile boolean isStarted;

  /** Guards {@link #database}, which is made when first asked for, and {@link #isClosed}. */
  private final Object databaseLock = new Object();

  private volatile @Nullable Database database;
  private boolean isClosed;

  private Node(
      Disk disk,
      NodeRuntime runtime,
      Settings settings,
      Coordinator coordinator,
      Peers peers,
      Site.@Nullable Connector sites,
      OpenResources opened)
      throws IOException {
    Clock clock = runtime.clock();
    this.opened = opened;
    this.runtime = runtime;
    clientRuntime = ClientRuntime.of(runtime);
    this.coordinator = coordinator;
    this.peers = peers;
    isInCluster = disk.isShared();
    Engine engine =
        opened.add(
            Engine.open(
                disk,
                runtime,
                settings.storage(),
                LogFolders.of(coordinator.self()),
                this::filesChanged));
    CoprocessorRegistry coprocessors =
        opened.add(
            new CoprocessorRegistry(
                runtime,
                coordinator.self(),
                new JarFolder(disk, settings.get(Settings.COPROCESSOR_FOLDER)),
                Duration.ofMillis(settings.get(Settings.COPROCESSOR_TIMEOUT)),
                engine.settings().maxRowBytes(),
                this::database));
    Lane upkeep = opened.add(runtime.scheduler().lane("upkeep", 2));
    TrafficSampler sampler = new TrafficSampler(runtime, settings.get(Settings.TRAFFIC_SAMPLING));
    RequestTimes times =
        new RequestTimes(clock, Duration.ofMillis(settings.get(Settings.SLOW_REQUEST_TIME)));
    Scrub scrub =
        opened.add(
            Scrub.start(
                runtime,
                disk,
                engine,
                settings.get(Settings.SCRUB_INTERVAL),
                settings.get(Settings.SCRUB_RATE),
                this::mendSmallFiles));
    Site.Connector connector =
        sites != null ? sites : new NetworkSites(runtime.scheduler(), clientRuntime, settings);
    Replicator replicator = opened.add(new Replicator(runtime, connector, coordinator::checkLease));
    activity = new ActivityLog(runtime, engine, upkeep);
    hosted =
        new HostedRegions(
            clock,
            upkeep,
            disk,
            engine,
            coordinator.self(),
            fileChanges::get,
            sampler,
            new Monitor(coordinator.self(), engine, times, scrub, replicator, activity),
            coprocessors,
            replicator);
    opened.add(hosted::close);
    leadership =
        opened.add(
            new Leadership(
                disk, engine.files(), runtime, coordinator, hosted, peers, settings.loadPolicy()));
    master =
        new Master(
            leadership,
            hosted,
            coordinator,
            clock,
            new ObservedChanges(coprocessors, this::database),
            new PeerTables(connector));
    Backups backups = opened.add(new Backups(master, disk, runtime));
    Runnable checkLease = coordinator::checkLease;
    indexes = opened.add(new IndexService(runtime, engine, this::database, checkLease));
    Budget hfileMemory = runtime.memory().forCallers(Heap.MAX_BYTES / HFILE_PART_OF_HEAP);
    stagedLoads = new StagedLoads(disk, settings.get(Settings.STAGING_FOLDER), hfileMemory);
    shippedLoads = new ShippedLoads(disk, settings.get(Settings.HBASE_ROOT_FOLDER), hfileMemory);
    BulkLoads bulkLoads = opened.add(new BulkLoads(runtime, disk, hfileMemory));
    Reads reads =
        opened.add(new Reads(runtime, engine, settings.dataLimits(), sampler, upkeep, checkLease));
    upkeep.every(UPKEEP_INTERVAL, sampler::tick);
    upkeep.every(UPKEEP_INTERVAL, bulkLoads::expire);
    Supplier<StoredWrites> commits = () -> new StoredWrites(engine, indexes, sampler, checkLease);
    HbaseRegions hbaseRegions = opened.add(new HbaseRegions(coprocessors, reads, commits, upkeep));
    requests =
        new RequestPath(
            new RequestPath.Parts(
                coordinator.self().address(),
                hosted,
                reads,
                commits,
                stagedLoads,
                bulkLoads,
                opened.add(
                    new TransactionService(
                        runtime,
                        engine,
                        indexes.sender(),
                        new ObservedCommits(coprocessors, hbaseRegions),
                        this::database)),
                coprocessors,
                hbaseRegions,
                this::database,
                checkLease),
            new MetaHandler(
                reads, leadership, backups, new Salvage(leadership, disk), clock, checkLease),
            new TimingInterceptor(times, activity, clock),
            opened.add(new RequestLanes(runtime.scheduler(), indexes.workers())),
            runtime);
    dispatcher = requests.dispatcherOf(Logins.NODE, null, null, this::database);
    leadership.start();
    isStarted = true;
  }

  /**
   * Recovers the database on a local disk, or creates one. The disk stays the caller's to close.
   */
  public static Node open(
      Disk disk, NodeRuntime runtime, Settings settings, Coordinator coordinator)
      throws IOException {
    return open(disk, runtime, settings, coordinator, Peers.NONE);
  }

  /** On a shared disk, returns at once: the node serves when a master has given it regions. */
  public static Node open(
      Disk disk, NodeRuntime runtime, Settings settings, Coordinator coordinator, Peers peers)
      throws IOException {
    return OpenResources.opening(
        opened -> new Node(disk, runtime, settings, coordinator, peers, null, opened));
  }

  /** The same, with another way to other databases than the network. */
  public static Node open(
      Disk disk,
      NodeRuntime runtime,
      Settings settings,
      Coordinator coordinator,
      Peers peers,
      Site.Connector sites)
      throws IOException {
    return OpenResources.opening(
        opened -> new Node(disk, runtime, settings, coordinator, peers, sites, opened));
  }

  public String clusterId() {
    return leadership.clusterId();
  }

  /** Whether it has opened the regions that it was first given, and its lease holds. */
  public boolean isReady() {
    try {
      coordinator.checkLease();
      return hosted.enlisted().isDone();
    } catch (BasaltException e) {
      return false;
    }
  }

  /** Its calls are refused unless this node is the master. */
  public Master admin() {
    return master;
  }

  public NodeRuntime runtime() {
    return runtime;
  }

  ClientRuntime clientRuntime() {
    return clientRuntime;
  }

  StagedLoads stagedLoads() {
    return stagedLoads;
  }

  ShippedLoads shippedLoads() {
    return shippedLoads;
  }

  RequestPath requests() {
    return requests;
  }

  /** Answers the node's own requests, which no rights or quotas limit. */
  public Dispatcher dispatcher() {
    return dispatcher;
  }

  /**
   * Returns the whole database, for code that runs on this node. Do not close it. A get or write of
   * one of this node's regions runs on the caller's thread, and may block even if it is
   * asynchronous.
   */
  public Database database() {
    Database known = database;
    if (known != null) {
      return known;
    }
    synchronized (databaseLock) {
      if (isClosed) {
        throw ErrorCode.UNAVAILABLE.exception("Node %s is stopping.", coordinator.self());
      }
      known = database;
      if (known == null) {
        known =
            Basalt.over(
                isInCluster
                    ? new NodeTransport(coordinator.self().address(), transport(), peers.connect())
                    : transport());
        database = known;
      }
      return known;
    }
  }

  /** Returns a way to call this node from within the process. */
  public Transport transport() {
    return new LocalTransport(this, () -> {});
  }

  /** Returns the list in which SQL enters the statements that it runs on this node. */
  public RunningQueries queries() {
    return activity.queries();
  }

  public IndexService indexes() {
    return indexes;
  }

  public HostedRegions regions() {
    return hosted;
  }

  /** Returns the methods by which other nodes call this one. */
  public Map<String, UnaryOperator<Bytes>> peerMethods() {
    return RemoteNode.methods(coordinator.self(), hosted, leadership::relieve);
  }

  /** Moves this node's regions to others, as far as there are any to take them. */
  public void handOver() {
    leadership.handOver();
  }

  @Override
  public void close() {
    synchronized (databaseLock) {
      isClosed = true;
    }
    try (opened) {
      Optional.ofNullable(database).ifPresent(Database::close);
    }
  }

  private void mendSmallFiles() {
    // A scrub with a very short interval can get here before the node is made.
    if (isStarted) {
      hosted.mend();
      leadership.requestMending();
    }
  }

  private void filesChanged() {
    fileChanges.incrementAndGet();
    leadership.filesChanged();
  }
}
