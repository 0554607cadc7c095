package basalt.simulation.cluster;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.admin.ServerName;
import basalt.api.replication.Peer;
import basalt.runtime.NodeRuntime;
import basalt.runtime.Randomness;
import basalt.server.settings.Settings;
import basalt.simulation.schedule.SeededScheduler;
import basalt.simulation.schedule.SimulatedProcess;
import basalt.storage.io.Disk;
import basalt.wire.client.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** Three to five real nodes, and the simulated disk, network and coordinator between them. */
public final class SimulatedCluster {
  final SeededScheduler scheduler;
  final FaultRates faults;
  final SharedFolder folder = new SharedFolder();
  final Network network;
  final SessionTable sessions;
  final Settings settings;
  final List<Machine> machines = new ArrayList<>();
  final List<String> clientHosts;

  /** This cluster, and those that it can have as peers. */
  final List<SimulatedCluster> sites;

  private long skippedMillis;
  private boolean isStopping;

  public SimulatedCluster(SeededScheduler scheduler) {
    this(scheduler, null);
    scheduler.setStalls(
        () ->
            faults.strikes(Fault.STALLED_THREAD, scheduler.process())
                ? 1 + scheduler.random().nextLong(1_000_000_000 >> scheduler.random().nextInt(12))
                : 0);
  }

  private SimulatedCluster(SeededScheduler scheduler, SimulatedCluster first) {
    this.scheduler = scheduler;
    faults = first == null ? new FaultRates(scheduler) : first.faults;
    network = first == null ? new Network(scheduler, faults) : first.network;
    clientHosts = first == null ? new ArrayList<>() : first.clientHosts;
    sites = first == null ? new ArrayList<>() : first.sites;
    sites.add(this);
    sessions = new SessionTable(scheduler);
    RandomGenerator random = scheduler.random();
    // Small sizes, so that logs roll and regions flush, compact and split unasked.
    settings =
        Settings.of(
            Map.of(
                "log.segment.size", (16 << random.nextInt(3)) + "kb",
                "log.max.size", (64 << random.nextInt(4)) + "kb",
                "memtable.flush.size", (16 << 2 * random.nextInt(4)) + "kb",
                "region.max.size", (64 << 2 * random.nextInt(4)) + "kb"));
    for (int i = first == null ? random.nextInt(3, 6) : random.nextInt(2, 4); i > 0; i--) {
      machines.add(new Machine(this, (first == null ? "node" : "far") + machines.size()));
    }
  }

  /** Returns a second, smaller cluster on the same network, which the same faults strike. */
  public SimulatedCluster addSite() {
    return new SimulatedCluster(scheduler, this);
  }

  public List<SimulatedCluster> sites() {
    return sites;
  }

  /** Returns how another site names this one. */
  public String clusterKey() {
    return "hbase+rpc://" + machines.get(0).host() + ":1";
  }

  SimulatedCluster siteOf(Peer peer) {
    return sites.stream()
        .filter(site -> site.clusterKey().equals(peer.clusterKey()))
        .findFirst()
        .orElseThrow();
  }

  /** Whether no fault of the simulation can excuse the failure: it damages no synced byte. */
  public static boolean isBug(Throwable failure) {
    ErrorCode code = BasaltException.from(failure).code();
    return code == ErrorCode.INTERNAL || code == ErrorCode.DAMAGED;
  }

  /** Starts the nodes that do not run, and returns whether all are ready. */
  public boolean startAll() {
    machines.forEach(Machine::start);
    return machines.stream().allMatch(one -> one.node() != null && one.node().isReady());
  }

  boolean isStopping() {
    return isStopping;
  }

  /** Has all nodes stop for good. */
  public void stopAll() {
    isStopping = true;
    machines.forEach(machine -> machine.stop(false));
  }

  public boolean isRunning() {
    return machines.stream().anyMatch(Machine::isRunning);
  }

  /** Returns a transport for the calling thread's process. */
  public Transport connect() {
    String host = scheduler.process().toString();
    if (!clientHosts.contains(host)) {
      clientHosts.add(host);
    }
    return new NetworkCalls(this, host, newRuntime()).connect();
  }

  /** Returns the files as a process outside the cluster reads them. */
  public Disk disk() {
    return new NodeDisk(scheduler, folder, faults, () -> true);
  }

  public SharedFolder folder() {
    return folder;
  }

  public FaultRates faults() {
    return faults;
  }

  public List<ServerName> liveNodes() {
    return sessions.nodes();
  }

  /** Moves the time of day forward on all nodes. */
  public void skipTime(long millis) {
    skippedMillis += millis;
  }

  public long skippedMillis() {
    return skippedMillis;
  }

  /** Returns a runtime on the clock of the calling thread's process. */
  NodeRuntime newRuntime() {
    NodeRuntime runtime =
        NodeRuntime.of(
            scheduler.process()::millis, Randomness.seeded(scheduler.random().nextLong()));
    SimulatedProcess process = scheduler.process();
    runtime
        .scheduler()
        .onFailure(
            cause -> {
              if (process.isAlive()) {
                scheduler.fail(cause);
              }
            });
    return runtime;
  }

  Machine machineAt(String address) {
    for (Machine machine : machines) {
      if (address.startsWith(machine.host())) {
        return machine;
      }
    }
    throw new IllegalArgumentException(address);
  }

  /** While there is no master, any machine's refusal says so. */
  Machine master() {
    List<ServerName> live = sessions.nodes();
    return live.isEmpty() ? machines.get(0) : machineAt(live.get(0).address());
  }
}
