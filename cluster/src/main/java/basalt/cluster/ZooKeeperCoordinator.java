package basalt.cluster;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.admin.ServerName;
import basalt.runtime.Clock;
import basalt.runtime.Lane;
import basalt.runtime.NodeRuntime;
import basalt.server.coordination.Coordinator;
import basalt.server.coordination.TableZnodes;
import basalt.wire.admin.Znodes;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.state.ConnectionState;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One ZooKeeper session, and the node that lives as long as it does. Each node has an ephemeral,
 * numbered znode. So one listing tells both who is alive and who is master, and a new master has
 * seen every node that the last one had.
 *
 * <p>A lost connection ends nothing: the session may go on through another server. The lease then
 * runs out by itself, well before the session can, and returns with the next heartbeat.
 */
final class ZooKeeperCoordinator implements Coordinator {
  private static final Logger LOG = LoggerFactory.getLogger(ZooKeeperCoordinator.class);
  private static final int BEATS_PER_SESSION = 8;

  private final Ensemble ensemble;
  private final CuratorFramework client;
  private final Admission admission;
  private final MasterZnodes znodes;
  private final TableZnodes tableZnodes;
  private final Clock clock;
  private final long askedNanos;
  private final Lane thread;
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private final AtomicBoolean nodesAreStale = new AtomicBoolean(true);
  private final Watcher watcher = event -> refreshSoon();
  private volatile Lease lease;
  private volatile List<ServerName> nodes = List.of();
  private volatile Runnable listener = () -> {};

  // Set by join, before any other thread looks.
  private ServerName self = new ServerName("", 0, 0);
  private String path = "";
  private long sessionId;

  /** Only the session's thread touches it. */
  private boolean isPaused;

  /** Starts to connect. */
  ZooKeeperCoordinator(
      String hosts,
      int sessionMillis,
      String clusterId,
      ClusterVersion version,
      ZooKeeperLogin login,
      NodeRuntime runtime) {
    clock = runtime.clock();
    askedNanos = clock.nanos();
    lease = new Lease(askedNanos, 0);
    thread = runtime.scheduler().lane("session", 1);
    ensemble = Ensemble.connect(hosts, sessionMillis, sessionMillis / BEATS_PER_SESSION, login);
    client = ensemble.client();
    admission = new Admission(ensemble, clusterId, version, runtime);
    znodes = new MasterZnodes(ensemble, () -> path);
    tableZnodes = new TableZnodes(znodes);
  }

  boolean awaitConnection(Duration timeout) {
    return ensemble.ask(
        () ->
            client.blockUntilConnected(Math.toIntExact(timeout.toMillis()), TimeUnit.MILLISECONDS));
  }

  Admission admission() {
    return admission;
  }

  /** Makes the node a member, and starts its heartbeat. Call it once, when connected. */
  Coordinator join(ServerName name) {
    self = name;
    client
        .getConnectionStateListenable()
        .addListener(
            (source, state) -> {
              if (state == ConnectionState.LOST) {
                end();
              }
            });
    admission.claimEnsemble();
    Znodes.of(clusterId(), self).keySet().forEach(ensemble::guard);
    sessionId = currentSession();
    path =
        ensemble.ask(
            () ->
                client
                    .create()
                    .creatingParentsIfNeeded()
                    .withMode(CreateMode.EPHEMERAL_SEQUENTIAL)
                    .forPath(
                        Member.PARENT + "/" + Member.prefix(name, admission.version()),
                        Bytes.EMPTY.array()));
    admission.confirm();
    ensemble.ask(
        () ->
            client
                .create()
                .creatingParentsIfNeeded()
                .withMode(CreateMode.EPHEMERAL)
                .forPath(Znodes.pathOf(name), Bytes.EMPTY.array()));
    ensemble.guard(Znodes.NODES);
    // The server decides the timeout, within limits of its own.
    int sessionMillis =
        ensemble.ask(() -> client.getZookeeperClient().getZooKeeper().getSessionTimeout());
    long sessionNanos = TimeUnit.MILLISECONDS.toNanos(sessionMillis);
    lease = new Lease(askedNanos, sessionNanos);
    heartbeat();
    // If connecting took long, the first lease could end before heartbeats have renewed it.
    while (!lease.holdsAt(clock.nanos() + sessionNanos / 2) && !ended.isDone()) {
      clock.pause(sessionNanos / BEATS_PER_SESSION);
      heartbeat();
    }
    refreshSoon();
    BasaltException.await(CompletableFuture.runAsync(this::refresh, thread));
    thread.every(Duration.ofMillis(sessionMillis / BEATS_PER_SESSION), this::beat);
    return this;
  }

  private void beat() {
    if (ended.isDone()) {
      return;
    }
    try {
      heartbeat();
      refresh();
    } catch (BasaltException e) {
      if (e.getCause() instanceof KeeperException.NoNodeException) {
        end();
      }
    }
    boolean wasPaused = isPaused;
    isPaused = !hasLease();
    if (isPaused && !wasPaused && !ended.isDone()) {
      LOG.warn("{}", pause().getMessage());
    } else if (wasPaused && !isPaused) {
      LOG.info("ZooKeeper answers again, and service has resumed.");
    }
  }

  /**
   * Curator replaces an expired session unasked. A write in the new one says nothing of the old.
   */
  private void heartbeat() {
    long sentNanos = clock.nanos();
    ensemble.ask(() -> client.setData().forPath(path, Bytes.EMPTY.array()));
    if (currentSession() == sessionId) {
      lease.renew(sentNanos, clock.nanos());
    } else {
      end();
    }
  }

  private long currentSession() {
    return ensemble.ask(() -> client.getZookeeperClient().getZooKeeper().getSessionId());
  }

  private void refreshSoon() {
    nodesAreStale.set(true);
    try {
      thread.execute(this::refreshOrLeaveToNextBeat);
    } catch (RejectedExecutionException e) {
      LOG.debug("The session is closed", e);
    }
  }

  private void refreshOrLeaveToNextBeat() {
    try {
      refresh();
    } catch (BasaltException e) {
      LOG.debug("Cannot list the nodes yet", e);
    }
  }

  private void refresh() {
    if (ended.isDone() || !nodesAreStale.getAndSet(false)) {
      return;
    }
    List<String> members;
    try {
      members =
          ensemble.ask(() -> client.getChildren().usingWatcher(watcher).forPath(Member.PARENT));
    } catch (BasaltException e) {
      nodesAreStale.set(true);
      throw e;
    }
    // One of another version is there only until it has seen this one.
    nodes =
        Member.parse(members).stream()
            .filter(member -> admission.version().worksWith(member.version()))
            .map(Member::name)
            .toList();
    if (!nodes.contains(self)) {
      end();
    }
    listener.run();
  }

  private void end() {
    if (ended.complete(true)) {
      listener.run();
    }
  }

  /** Completes when the session is over, after which this node never serves again. */
  CompletableFuture<Boolean> ended() {
    return ended;
  }

  private boolean hasLease() {
    return lease.holdsAt(clock.nanos()) && !ended.isDone();
  }

  @Override
  public void checkLease() {
    if (!hasLease()) {
      throw pause();
    }
  }

  private BasaltException pause() {
    return ErrorCode.UNAVAILABLE.exception(
        "Node %s has paused, because it has lost touch with ZooKeeper at %s. It resumes by itself.",
        self, ensemble.hosts());
  }

  @Override
  public ServerName self() {
    return self;
  }

  @Override
  public ServerName master() {
    List<ServerName> live = nodes();
    checkLease();
    return live.stream().findFirst().orElseThrow(this::pause);
  }

  @Override
  public List<ServerName> nodes() {
    return ended.isDone() ? List.of() : nodes;
  }

  @Override
  public String clusterId() {
    return admission.clusterId();
  }

  @Override
  public void onChange(Runnable newListener) {
    listener = newListener;
    newListener.run();
  }

  @Override
  public void announceMaster(String id) {
    Znodes.of(id, self).forEach(znodes::put);
  }

  @Override
  public void announceTables(Map<TableName, Boolean> tables) {
    tableZnodes.announce(tables);
  }

  @Override
  public void close() {
    end();
    thread.close();
    client.close();
  }
}
