package basalt.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.admin.ServerName;
import basalt.server.coordination.Coordinator;
import basalt.server.coordination.TableZnodes;
import basalt.storage.Threads;
import basalt.wire.admin.Znodes;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.api.ACLProvider;
import org.apache.curator.framework.api.transaction.CuratorOp;
import org.apache.curator.framework.state.ConnectionState;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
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
  private static final String NODES = Znodes.PARENT + "/basalt-nodes";
  private static final String ENSEMBLE_ID = Znodes.PARENT + "/basalt-ensemble";
  private static final int BEATS_PER_SESSION = 8;
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final CuratorFramework client;
  private final ZooKeeperLogin login;
  private final String hosts;
  private final String clusterId;
  private final ClusterVersion version;
  private final long askedNanos = System.nanoTime();
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(Threads.named("session"));
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private final AtomicBoolean nodesAreStale = new AtomicBoolean(true);
  private final MastersTree znodes = new MastersTree();
  private final TableZnodes tableZnodes = new TableZnodes(znodes);
  private final Watcher watcher = event -> refreshSoon();
  private volatile Lease lease = new Lease(askedNanos, 0);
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
      ZooKeeperLogin login) {
    this.version = version;
    this.hosts = hosts;
    this.login = login;
    this.clusterId = clusterId;
    client =
        CuratorFrameworkFactory.builder()
            .connectString(hosts)
            .zkClientConfig(login.config())
            .aclProvider(
                new ACLProvider() {
                  @Override
                  public List<ACL> getDefaultAcl() {
                    return login.acl();
                  }

                  @Override
                  public List<ACL> getAclForPath(String znode) {
                    return login.acl();
                  }
                })
            .ensembleTracker(false)
            .sessionTimeoutMs(sessionMillis)
            .connectionTimeoutMs(sessionMillis / BEATS_PER_SESSION)
            .retryPolicy(new RetryNTimes(0, 0))
            .build();
    client.start();
  }

  boolean awaitConnection(Duration timeout) {
    return ask(
        () ->
            client.blockUntilConnected(Math.toIntExact(timeout.toMillis()), TimeUnit.MILLISECONDS));
  }

  /**
   * Refuses an ensemble that has other data, or nodes that this one cannot work with. Otherwise
   * returns what tells this ensemble from any other.
   */
  String checkEnsemble() {
    if (exists(Znodes.CLUSTER_ID)) {
      checkClusterId();
    }
    if (exists(NODES)) {
      incompatibleMembers().forEach(this::refuseIfRunning);
    }
    createIfAbsent(ENSEMBLE_ID, UUID.randomUUID().toString().getBytes(UTF_8));
    return new String(ask(() -> client.getData().forPath(ENSEMBLE_ID)), UTF_8);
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
    createIfAbsent(Znodes.CLUSTER_ID, Znodes.clusterId(clusterId).array());
    checkClusterId();
    if (login.guardsZnodes()) {
      guardZnodes();
    }
    sessionId = currentSession();
    path =
        ask(
            () ->
                client
                    .create()
                    .creatingParentsIfNeeded()
                    .withMode(CreateMode.EPHEMERAL_SEQUENTIAL)
                    .forPath(NODES + "/" + Member.prefix(name, version), Bytes.EMPTY.array()));
    // Again, since two can have started together.
    for (Member other : incompatibleMembers()) {
      throw refusal(other);
    }
    ask(() -> client.setData().forPath(Znodes.CLUSTER_ID, Znodes.clusterId(clusterId).array()));
    // The server decides the timeout, within limits of its own.
    int sessionMillis = ask(() -> client.getZookeeperClient().getZooKeeper().getSessionTimeout());
    long sessionNanos = TimeUnit.MILLISECONDS.toNanos(sessionMillis);
    lease = new Lease(askedNanos, sessionNanos);
    heartbeat();
    // If connecting took long, the first lease could end before heartbeats have renewed it.
    while (!lease.holdsAt(System.nanoTime() + sessionNanos / 2) && !ended.isDone()) {
      LockSupport.parkNanos(sessionNanos / BEATS_PER_SESSION);
      heartbeat();
    }
    refreshSoon();
    BasaltException.await(CompletableFuture.runAsync(this::refresh, thread));
    Threads.repeat(thread, sessionMillis / BEATS_PER_SESSION, this::beat);
    return this;
  }

  /** Refuses an ensemble that another cluster uses, or that an HBase does. */
  private void checkClusterId() {
    if (!Znodes.isClusterId(ask(() -> client.getData().forPath(Znodes.CLUSTER_ID)), clusterId)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "The ZooKeeper at %s belongs to a cluster with other data. Check --data. If that cluster"
              + " is gone for good, delete the znode %s.",
          hosts, Znodes.PARENT);
    }
  }

  private List<Member> incompatibleMembers() {
    return Member.parse(ask(() -> client.getChildren().forPath(NODES))).stream()
        .filter(member -> !version.worksWith(member.version()))
        .toList();
  }

  /** The znode of a killed node stays until its session expires, but gets no more heartbeats. */
  private void refuseIfRunning(Member other) {
    String znode = NODES + "/" + other.znode();
    Supplier<Optional<Integer>> heartbeats =
        () ->
            ask(() -> Optional.ofNullable(client.checkExists().forPath(znode)))
                .map(Stat::getVersion);
    Optional<Integer> first = heartbeats.get();
    for (Optional<Integer> now = first; now.isPresent(); now = heartbeats.get()) {
      if (!now.equals(first)) {
        throw refusal(other);
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  private BasaltException refusal(Member other) {
    return ErrorCode.INVALID_ARGUMENT.exception(
        "Node %s runs a version of Basalt that cannot work with this one: its cluster version is"
            + " %d, and this node's is %d. To upgrade, stop every node, then start them all with"
            + " the newer Basalt.",
        other.name().address(), other.version().number(), version.number());
  }

  /** Covers those too that the cluster made before its nodes logged in. */
  private void guardZnodes() {
    List.of(Znodes.PARENT, NODES, ENSEMBLE_ID).forEach(this::guard);
    Znodes.of(clusterId, self).keySet().forEach(this::guard);
  }

  private void guard(String znode) {
    if (exists(znode)) {
      ask(() -> client.setACL().withACL(login.acl()).forPath(znode));
    }
  }

  private void createIfAbsent(String znode, byte[] content) {
    ask(
        () -> {
          try {
            return client.create().creatingParentsIfNeeded().forPath(znode, content);
          } catch (KeeperException.NodeExistsException e) {
            return znode;
          }
        });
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
    long sentNanos = System.nanoTime();
    ask(() -> client.setData().forPath(path, Bytes.EMPTY.array()));
    if (currentSession() == sessionId) {
      lease.renew(sentNanos, System.nanoTime());
    } else {
      end();
    }
  }

  private long currentSession() {
    return ask(() -> client.getZookeeperClient().getZooKeeper().getSessionId());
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
      members = ask(() -> client.getChildren().usingWatcher(watcher).forPath(NODES));
    } catch (BasaltException e) {
      nodesAreStale.set(true);
      throw e;
    }
    // One of another version is there only until it has seen this one.
    nodes =
        Member.parse(members).stream()
            .filter(member -> version.worksWith(member.version()))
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
    return lease.holdsAt(System.nanoTime()) && !ended.isDone();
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
        self, hosts);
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
    return clusterId;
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

  /** Each write checks that this node is a member, so a former master undoes nothing. */
  private final class MastersTree implements TableZnodes.Tree {
    @Override
    public List<String> childrenOf(String parent) {
      createIfAbsent(parent, Bytes.EMPTY.array());
      if (login.guardsZnodes()) {
        // The names of the tables are not for those who have not logged in.
        ask(() -> client.setACL().withACL(ZooDefs.Ids.CREATOR_ALL_ACL).forPath(parent));
      }
      List<String> children = ask(() -> client.getChildren().forPath(parent));
      if (login.guardsZnodes()) {
        children.forEach(child -> guard(parent + "/" + child));
      }
      return children;
    }

    @Override
    public void put(String znode, Bytes content) {
      if (!exists(znode)) {
        asMember(() -> client.transactionOp().create().forPath(znode, content.array()));
      } else if (!Arrays.equals(content.array(), ask(() -> client.getData().forPath(znode)))) {
        asMember(() -> client.transactionOp().setData().forPath(znode, content.array()));
      }
    }

    @Override
    public void delete(String znode) {
      if (exists(znode)) {
        asMember(() -> client.transactionOp().delete().forPath(znode));
      }
    }
  }

  private void asMember(Callable<CuratorOp> change) {
    ask(
        () ->
            client
                .transaction()
                .forOperations(client.transactionOp().check().forPath(path), change.call()));
  }

  private boolean exists(String znode) {
    return ask(() -> client.checkExists().forPath(znode) != null);
  }

  private <T> T ask(Callable<T> call) {
    try {
      return call.call();
    } catch (Exception e) {
      throw new BasaltException(
          ErrorCode.UNAVAILABLE,
          "A call to ZooKeeper at " + hosts + " failed: " + e.getMessage(),
          e);
    }
  }

  @Override
  public void close() {
    end();
    thread.shutdown();
    client.close();
  }
}
