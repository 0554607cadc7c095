package basalt.cluster;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.admin.ServerName;
import basalt.runtime.NodeRuntime;
import basalt.server.ServedNode;
import basalt.server.coordination.Coordinator;
import basalt.server.security.NodeKeys;
import basalt.server.settings.Settings;
import basalt.storage.io.Disk;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A process's part in a cluster. When its session ends, the others take over its regions. It then
 * drops all that it held, and joins again as a new node on the same port.
 */
public final class ClusterNode implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterNode.class);
  private static final Duration FIRST_CONNECTION = Duration.ofSeconds(15);
  private static final Duration RETRY = Duration.ofSeconds(1);

  private record Life(ZooKeeperCoordinator session, FolderClaim claim, ServedNode node) {}

  private final Settings settings;
  private final NodeKeys keys;
  private final ZooKeeperLogin login;
  private final NodeRuntime runtime;
  private final HdfsDisk hdfs;
  private final Disk disk;
  private final ClusterVersion version;
  private final UnaryOperator<Coordinator> decorate;
  private final String clusterId;
  private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
  private volatile Life life;
  private volatile boolean isStopping;

  /** Joins on a disk that becomes this object's to close. A test can come between the parts. */
  ClusterNode(
      Settings settings,
      ClusterVersion version,
      HdfsDisk hdfs,
      Disk disk,
      UnaryOperator<Coordinator> decorate)
      throws IOException {
    this.version = version;
    this.hdfs = hdfs;
    runtime = hdfs.runtime();
    this.settings = settings;
    this.keys = NodeKeys.of(settings);
    this.login = ZooKeeperLogin.of(settings);
    if (settings.get(Settings.AUTHENTICATION) && !login.guardsZnodes()) {
      LOG.warn("Whoever reaches ZooKeeper can stop this cluster. Set zookeeper.login.");
    }
    this.disk = disk;
    this.decorate = decorate;
    clusterId = ClusterIdentity.of(hdfs);
    ZooKeeperCoordinator session = connect();
    if (!session.awaitConnection(FIRST_CONNECTION)) {
      session.close();
      throw new IOException(
          "Cannot reach ZooKeeper at %s within %d s."
              .formatted(settings.get(Settings.ZOOKEEPER), FIRST_CONNECTION.toSeconds()));
    }
    life = begin(session, settings.get(Settings.PORT));
    runtime
        .scheduler()
        .onFailure(cause -> runtime.scheduler().startWhenThereIsMemory("stop", this::leave));
    runtime.scheduler().startVital("rejoin", this::rejoinAfterEachSession);
  }

  /** Returns once the node is a member. See also {@link #awaitReady}. */
  public static ClusterNode start(Settings settings, NodeRuntime runtime) throws IOException {
    return start(settings, runtime, ClusterVersion.CURRENT);
  }

  static ClusterNode start(Settings settings, NodeRuntime runtime, ClusterVersion version)
      throws IOException {
    settings.listenAddress(); // Refuses a bad one before anything is touched.
    HdfsDisk disk = openDisk(settings, runtime);
    try {
      warnOfSlowFailover(settings);
      return new ClusterNode(settings, version, disk, disk, coordinator -> coordinator);
    } catch (IOException | RuntimeException e) {
      disk.close();
      throw e;
    }
  }

  private static void warnOfSlowFailover(Settings settings) throws IOException {
    List<String> unmet = HdfsSettings.unmetIn(configFolder(settings));
    if (!unmet.isEmpty()) {
      LOG.warn(
          "The loss of a machine can keep its regions out for minutes. Put {} in the hdfs-site.xml"
              + " of HDFS's servers, and give this node the same file by hdfs.config.",
          String.join(", ", unmet));
    }
  }

  private static String configFolder(Settings settings) {
    String folder = settings.get(Settings.HDFS_CONFIG);
    return folder.isEmpty() ? System.getenv().getOrDefault("HADOOP_CONF_DIR", "") : folder;
  }

  static HdfsDisk openDisk(Settings settings, NodeRuntime runtime) throws IOException {
    return HdfsDisk.open(
        settings.get(Settings.DATA),
        configFolder(settings),
        settings.get(Settings.HDFS_SYNC),
        settings
            .kerberosPrincipal()
            .map(
                principal ->
                    new HdfsDisk.Keytab(principal, settings.get(Settings.KERBEROS_KEYTAB))),
        runtime);
  }

  /** Waits until there is a master, and this node holds the regions that it was first given. */
  public void awaitReady() {
    ready.join();
  }

  public boolean isReady() {
    return !isStopping && life.node().node().isReady();
  }

  public ServerName name() {
    return life.node().name();
  }

  /** Returns the database, for code in this process. It is another after each rejoining. */
  public Database database() {
    return life.node().node().database();
  }

  /** Returns the node as it is now. It is another after each rejoining. */
  public ServedNode served() {
    return life.node();
  }

  private ZooKeeperCoordinator connect() {
    return new ZooKeeperCoordinator(
        settings.get(Settings.ZOOKEEPER),
        Math.toIntExact(settings.get(Settings.SESSION_TIMEOUT)),
        clusterId,
        version,
        login,
        runtime);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It cannot fail.
  private Life begin(ZooKeeperCoordinator session, int port) throws IOException {
    FolderClaim claim = null;
    try {
      FolderClaim.Owner owner =
          new FolderClaim.Owner(
              clusterId,
              session.admission().check(),
              settings.get(Settings.ZOOKEEPER),
              version.oldest());
      claim = FolderClaim.take(hdfs, owner, version, session::close);
      ClusterIdentity.renew(hdfs, clusterId);
      ServedNode node =
          ServedNode.start(
              settings, runtime, keys, disk, port, self -> decorate.apply(session.join(self)));
      node.node().regions().enlisted().thenAccept(ready::complete);
      return new Life(session, claim, node);
    } catch (IOException | RuntimeException e) {
      if (claim != null) {
        claim.close();
      }
      session.close();
      throw e;
    }
  }

  private void rejoinAfterEachSession() {
    while (life.session().ended().join() && !isStopping) {
      LOG.warn(
          "The ZooKeeper session of {} has ended. It joins again once ZooKeeper answers.", name());
      while (!isStopping && !tryToRejoin()) {
        runtime.clock().pause(RETRY.toNanos());
      }
    }
  }

  /** The old node stays until ZooKeeper is back, to tell clients what is wrong. */
  private boolean tryToRejoin() {
    ZooKeeperCoordinator session = connect();
    while (!isStopping && !session.awaitConnection(RETRY)) {
      LOG.debug("ZooKeeper does not answer yet");
    }
    synchronized (this) {
      if (isStopping) {
        session.close();
        return false;
      }
      retire(life);
      try {
        life = begin(session, life.node().port());
        LOG.info("Joined the cluster again, as {}", name());
        return true;
      } catch (IOException | BasaltException e) {
        LOG.warn("Cannot join the cluster yet. {}", e.getMessage());
        return false;
      }
    }
  }

  /** Its last flush saves unlogged writes, unless its regions have new owners already. */
  private static void retire(Life former) {
    former.claim().close();
    try {
      former.node().close();
    } catch (BasaltException e) {
      LOG.debug("The former node did not end cleanly. What it acknowledged is in its log.", e);
    }
  }

  /** Ends the session first, so that the other nodes take over at once. */
  private void leave() {
    isStopping = true;
    synchronized (this) {
      life.session().close();
      retire(life);
    }
  }

  /** Hands the regions over, so that no request fails, and leaves. */
  @Override
  public void close() throws IOException {
    isStopping = true;
    synchronized (this) {
      FolderClaim claim = life.claim();
      try (disk;
          claim) {
        if (!life.session().ended().isDone()) {
          life.node().node().handOver();
        }
        life.node().close();
      }
    }
  }
}
