package basalt.cluster;

import static basalt.cluster.Processes.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.Database;
import basalt.api.TableName;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.cluster.local.LocalHdfs;
import basalt.cluster.local.LocalZooKeeper;
import basalt.runtime.NodeRuntime;
import basalt.server.settings.Settings;
import basalt.storage.io.Decoder;
import basalt.storage.io.Disk;
import basalt.storage.io.Format;
import basalt.storage.io.SealedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryForever;
import org.apache.zookeeper.CreateMode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which nodes may join a cluster, and which cluster may use a folder. */
class JoiningIT {
  private static final TableSchema TABLE = TableSchema.of("kept", FamilySchema.of("f"));
  private static final String RELEASED_ID = "e1cb9323-70f9-411a-b3ef-98052fa02dad";
  private static final Format FIRST_IDENTITY = new Format("Identity", "BIDY", 1);

  private static LocalHdfs hdfs;

  private String data;
  private LocalZooKeeper ensemble;
  private LocalZooKeeper otherEnsemble;

  @BeforeAll
  static void startHdfs(@TempDir Path folder) throws IOException {
    hdfs = LocalHdfs.start(folder, 1);
  }

  @AfterAll
  static void stopHdfs() {
    hdfs.close();
  }

  @BeforeEach
  void startEnsembles(@TempDir Path folder) throws Exception {
    data = hdfs.address() + "/" + folder.getFileName();
    ensemble = LocalZooKeeper.start(folder.resolve("one"), 0);
    otherEnsemble = LocalZooKeeper.start(folder.resolve("other"), 0);
  }

  @AfterEach
  void stopEnsembles() throws IOException {
    ensemble.close();
    otherEnsemble.close();
  }

  @Test
  void aSecondClusterIsRefusedUntilTheFirstHasStopped() throws IOException {
    try (ClusterNode first = start(ensemble, ClusterVersion.CURRENT)) {
      assertThatThrownBy(() -> start(otherEnsemble, ClusterVersion.CURRENT))
          .hasMessageContainingAll(data, "in use by another cluster", ":" + ensemble.port());
      first.database().admin().createTable(TABLE, List.of());
    }
    try (ClusterNode second = start(otherEnsemble, ClusterVersion.CURRENT)) {
      assertHasTable(second.database());
    }
  }

  @Test
  void aDamagedClaimIsReplacedAndStillKeepsASecondClusterOut() throws IOException {
    try (HdfsDisk disk = ClusterNode.openDisk(settings(ensemble), NodeRuntime.system())) {
      try (ClusterNode first = start(ensemble, ClusterVersion.CURRENT)) {
        first.database().admin().createTable(TABLE, List.of());
        damageNewestClaim(disk);
        assertThatThrownBy(() -> start(otherEnsemble, ClusterVersion.CURRENT))
            .hasMessageContaining("in use by another cluster");
      }
      damageNewestClaim(disk);
      try (ClusterNode again = start(ensemble, ClusterVersion.CURRENT)) {
        assertHasTable(again.database());
      }
    }
  }

  private static void damageNewestClaim(HdfsDisk disk) throws IOException {
    String newest = "claims/" + Collections.max(disk.list("claims"));
    disk.replace(newest, new Format("Other", "XXXX", 1), out -> out.putText("no claim"));
  }

  @Test
  void aNodeWhoseFolderIsTakenStopsServing() throws IOException {
    try (ClusterNode first = start(ensemble, ClusterVersion.CURRENT);
        HdfsDisk disk = ClusterNode.openDisk(settings(ensemble), NodeRuntime.system())) {
      int next = ClusterVersion.CURRENT.number() + 1;
      ClusterVersion later = new ClusterVersion(next, next);
      String ensembleId = read("/hbase/basalt-ensemble");
      FolderClaim.take(
              disk,
              new FolderClaim.Owner(ClusterIdentity.of(disk), ensembleId, "", later.oldest()),
              later,
              () -> {})
          .close();

      until("the node stops serving", () -> !first.isReady());
    }
  }

  @Test
  void versionsThatWorkTogetherShareAClusterAndOthersAreRefused() throws IOException {
    try (ClusterNode old = start(ensemble, new ClusterVersion(2, 2));
        ClusterNode next = start(ensemble, new ClusterVersion(3, 2))) {
      next.database().admin().createTable(TABLE, List.of());
      assertHasTable(old.database());
      assertThatThrownBy(() -> start(ensemble, new ClusterVersion(4, 3)))
          .hasMessageContainingAll(old.name().address(), "cannot work with", "stop every node");
    }
    try (ClusterNode latest = start(ensemble, new ClusterVersion(4, 3))) {
      assertHasTable(latest.database());
      assertThatThrownBy(() -> start(ensemble, new ClusterVersion(2, 2)))
          .hasMessageContaining("cannot work with");
    }
    assertThatThrownBy(() -> start(ensemble, new ClusterVersion(2, 2)))
        .hasMessageContainingAll("A newer Basalt has used", "version 3 or later");
  }

  @Test
  void aFolderOfTheFirstVersionIsUpgradedOnlyOnceItsNodesAreGone() throws Exception {
    ScheduledExecutorService heart = Executors.newSingleThreadScheduledExecutor();
    try (HdfsDisk disk = ClusterNode.openDisk(settings(ensemble), NodeRuntime.system())) {
      byte[] released = Files.readAllBytes(Path.of("src/test/resources/releases/5aa46bf/identity"));
      try (Disk.Writer identity = disk.create("identity")) {
        identity.append(released, 0, released.length);
      }
      try (CuratorFramework first = connect()) {
        String znode =
            first
                .create()
                .creatingParentsIfNeeded()
                .withMode(CreateMode.EPHEMERAL_SEQUENTIAL)
                .forPath("/hbase/basalt-nodes/old,16020,1_");
        for (int beat = 0; beat < 600; beat++) {
          heart.schedule(() -> first.setData().forPath(znode), 100L * beat, TimeUnit.MILLISECONDS);
        }
        assertThatThrownBy(() -> start(ensemble, ClusterVersion.CURRENT))
            .hasMessageContainingAll("old:16020", "its cluster version is 1");
        assertThat(SealedFile.read(disk, "identity", FIRST_IDENTITY, Decoder::getText))
            .isEqualTo(RELEASED_ID);
      } finally {
        heart.shutdownNow();
      }

      start(ensemble, ClusterVersion.CURRENT).close();
      assertThatThrownBy(() -> SealedFile.read(disk, "identity", FIRST_IDENTITY, Decoder::getText))
          .hasMessageContaining("format version 2");

      disk.delete("identity");
      try (ClusterNode node = start(ensemble, ClusterVersion.CURRENT)) {
        assertThat(node.served().node().clusterId()).isEqualTo(RELEASED_ID);
        assertThat(disk.list("")).contains("identity");
      }
    }
  }

  private static void assertHasTable(Database database) {
    assertThat(database.admin().regions(TableName.of("kept"))).hasSize(1);
  }

  private ClusterNode start(LocalZooKeeper zooKeeper, ClusterVersion version) throws IOException {
    ClusterNode node = ClusterNode.start(settings(zooKeeper), NodeRuntime.system(), version);
    node.awaitReady();
    return node;
  }

  private Settings settings(LocalZooKeeper zooKeeper) {
    return Settings.of(
        Map.of(
            "zookeeper",
            "127.0.0.1:" + zooKeeper.port(),
            "data",
            data,
            "hdfs.config",
            hdfs.configFolder().toString(),
            "port",
            "0"));
  }

  private CuratorFramework connect() {
    CuratorFramework client =
        CuratorFrameworkFactory.newClient("127.0.0.1:" + ensemble.port(), new RetryForever(100));
    client.start();
    return client;
  }

  private String read(String znode) throws IOException {
    try (CuratorFramework client = connect()) {
      return new String(client.getData().forPath(znode), UTF_8);
    } catch (Exception e) {
      throw new IOException(e);
    }
  }
}
