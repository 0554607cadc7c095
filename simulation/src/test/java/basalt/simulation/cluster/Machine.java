package basalt.simulation.cluster;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.admin.ServerName;
import basalt.runtime.NodeRuntime;
import basalt.server.Node;
import basalt.simulation.schedule.SeededScheduler;
import basalt.simulation.schedule.SimulatedProcess;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A host that runs one node. As a real one does, it joins again when its session has ended. */
final class Machine {
  static final String COORDINATOR = "coordinator";
  static final String DISK = "disk";

  private static final Duration LAST_READS_TIME = Duration.ofSeconds(10);
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final SimulatedCluster cluster;
  private final SeededScheduler scheduler;
  private final String host;
  private final Set<Runnable> openCalls = new LinkedHashSet<>();
  private SimulatedProcess process;
  private NodeDisk disk;
  private Node node;
  private CompletableFuture<Boolean> stopRequest;
  private long runs;
  private long clockOffsetMillis;

  Machine(SimulatedCluster cluster, String host) {
    this.cluster = cluster;
    this.scheduler = cluster.scheduler;
    this.host = host;
  }

  /** Starts a process, unless one runs. */
  void start() {
    if (!isRunning()) {
      process = scheduler.newProcess(host);
      process.setClockOffset(() -> clockOffsetMillis + cluster.skippedMillis());
      disk = new NodeDisk(scheduler, cluster.folder, cluster.faults, () -> reaches(DISK));
      process.onLogged(this::judge);
      stopRequest = new CompletableFuture<>();
      process.start("main", this::serve);
    }
  }

  /** A node that has lost its session may miss files, which its heirs have compacted away. */
  private void judge(Throwable logged) {
    boolean isMember = cluster.liveNodes().contains(new ServerName(host, 1, runs));
    if (isMember
        ? SimulatedCluster.isBug(logged)
        : BasaltException.from(logged).code() == ErrorCode.INTERNAL) {
      scheduler.fail(logged);
    }
  }

  private void serve() {
    while (!stopRequest.isDone()) {
      if (!reaches(COORDINATOR) || !serveOneSession()) {
        scheduler.sleep(RETRY_NANOS);
      }
    }
    // A read that is under way may outlast the node, and closes its files when it ends.
    if (cluster.isStopping() && !scheduler.await(LAST_READS_TIME, disk.openFiles()::isEmpty)) {
      scheduler.fail(
          new AssertionError(host + " has stopped with open files: " + disk.openFiles()));
    }
    process.kill();
  }

  private boolean serveOneSession() {
    ServerName name = new ServerName(host, 1, ++runs);
    NodeRuntime runtime = cluster.newRuntime();
    try (SessionCoordinator session =
            new SessionCoordinator(scheduler, cluster.sessions, name, () -> reaches(COORDINATOR));
        Node opened =
            Node.open(
                disk,
                runtime,
                cluster.settings,
                session,
                new NetworkCalls(cluster, host, runtime),
                peer -> new NetworkCalls(cluster.siteOf(peer), host, runtime).site())) {
      node = opened;
      CompletableFuture.anyOf(session.ended(), stopRequest).join();
      if (!session.ended().isDone() && stopRequest.join()) {
        opened.handOver();
      }
      closePort();
      return true;
    } catch (IOException | BasaltException e) {
      scheduler.trace().add(name + " could not start or stop: " + e);
      if (SimulatedCluster.isBug(e)) {
        scheduler.fail(e);
      }
      return false;
    }
  }

  /** Has the node stop as an operator would. */
  void stop(boolean handsOver) {
    CompletableFuture<Boolean> request = stopRequest;
    process.execute(() -> request.complete(handsOver));
  }

  void losePower() {
    process.kill();
    disk.losePower();
    closePort();
  }

  private void closePort() {
    node = null;
    openCalls.forEach(Runnable::run);
    openCalls.clear();
  }

  private boolean reaches(String service) {
    return cluster.network.connects(host, service);
  }

  boolean isRunning() {
    return process != null && process.isAlive();
  }

  void setClockOffset(long millis) {
    clockOffsetMillis = millis;
  }

  String host() {
    return host;
  }

  /** Returns null while it takes no calls. */
  Node node() {
    return node;
  }

  SimulatedProcess process() {
    return process;
  }

  NodeDisk disk() {
    return disk;
  }

  /** Returns, for each call that has no answer yet, what breaks its connection. */
  Set<Runnable> openCalls() {
    return openCalls;
  }
}
