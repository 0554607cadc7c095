package basalt.acceptance;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import basalt.api.Database;
import basalt.api.admin.NodeStatus;
import basalt.api.replication.Feed;
import basalt.client.Basalt;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.regionserver.StoreFileWriter;
import org.apache.hadoop.hbase.replication.ReplicationPeerConfig;
import org.apache.hadoop.hbase.replication.ReplicationPeerDescription;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** A real HBase and Basalt as each other's peers, set up by the stock client. */
@EnabledIfSystemProperty(named = OutsideJars.APPLICATIONS, matches = "true")
class HbaseReplicationIT {
  @TempDir private static Path folder;
  private static HbaseServer hbase;
  private static Connection connection;
  private static Admin admin;
  private static Node node;

  @BeforeAll
  static void start() throws Exception {
    hbase =
        HbaseServer.replicating(
            folder,
            Map.of(
                "hbase.replication.bulkload.enabled", true, "hbase.replication.cluster.id", "old"));
    connection = ConnectionFactory.createConnection(hbase.ports.clientSettings());
    admin = connection.getAdmin();
    node = new Node("512m", "hbase.root.folder=" + folder.resolve("root"));
  }

  @AfterAll
  static void stop() throws Exception {
    try (HbaseServer server = hbase;
        Connection client = connection) {
      node.close();
    }
  }

  @AfterEach
  void removePeers() throws Exception {
    for (Admin site : List.of(admin, node.connection().getAdmin())) {
      for (ReplicationPeerDescription peer : site.listReplicationPeers()) {
        site.removeReplicationPeer(peer.getPeerId());
      }
    }
  }

  private static TableDescriptor schema(String name, int scope) {
    return TableDescriptorBuilder.newBuilder(TableName.valueOf(name))
        .setColumnFamily(
            ColumnFamilyDescriptorBuilder.newBuilder(Node.FAMILY)
                .setMaxVersions(MixedLoad.VERSIONS)
                .setScope(scope)
                .build())
        .build();
  }

  private static Table createInHbase(String name, int scope) throws Exception {
    admin.createTable(schema(name, scope), new byte[][] {toBytes("r5")});
    return connection.getTable(TableName.valueOf(name));
  }

  /** A new peer of HBase's also gets what is in the open log, so it must not cover other tests. */
  private static void addPeer(Admin site, String id, String key, String... tables)
      throws Exception {
    Map<TableName, List<String>> covered = new HashMap<>();
    for (String table : tables) {
      covered.put(TableName.valueOf(table), List.of());
    }
    site.addReplicationPeer(
        id,
        ReplicationPeerConfig.newBuilder()
            .setClusterKey(key)
            .setReplicateAllUserTables(false)
            .setTableCFsMap(covered)
            .build());
  }

  private static String keyOfNode() {
    return "127.0.0.1:" + node.ports().zooKeeper() + ":/hbase";
  }

  private static void awaitEqual(Table source, Table copy) {
    await()
        .atMost(30, SECONDS)
        .untilAsserted(
            () ->
                assertThat(Cells.everyVersion(copy))
                    .isNotEmpty()
                    .isEqualTo(Cells.everyVersion(source)));
  }

  @Test
  void hbaseShipsEveryKindOfChangeThroughARefusalAndACrash() throws Exception {
    addPeer(admin, "shipping", keyOfNode(), "shipped", "late");
    Table source = createInHbase("shipped", 0);
    admin.enableTableReplication(source.getName());
    // Now it compares the two schemas.
    admin.enableTableReplication(source.getName());
    Table late = createInHbase("late", 1);
    MixedLoad load = new MixedLoad(1);
    load.write(source, 500);
    late.put(Cells.put("row", toBytes("waits")));

    await()
        .atMost(30, SECONDS)
        .until(() -> hbase.log().contains("Basalt has not taken row 'row' of late"));
    node.createSaltedTable("late", 3);
    node.kill();
    load.write(source, 500);
    node.start();
    bulkLoad(source);
    load.write(source, 500);

    Table copy = node.connection().getTable(source.getName());
    awaitEqual(source, copy);
    awaitEqual(late, node.connection().getTable(late.getName()));
    assertThat(Cells.get(copy, "z loaded")).isEqualTo(toBytes("z loaded"));
    // Only this sees each cell's TTL.
    node.succeed("import", "hbase", "shipped", "--from", hbase.master(), "--until", 0, "--verify");
  }

  private static void bulkLoad(Table table) throws Exception {
    Configuration settings = connection.getConfiguration();
    StoreFileWriter file =
        new StoreFileWriter.Builder(
                settings, CacheConfig.DISABLED, FileSystem.getLocal(settings).getRaw())
            .withFilePath(new org.apache.hadoop.fs.Path(folder.resolve("load/f/file").toUri()))
            .withFileContext(new HFileContextBuilder().build())
            .build();
    for (String row : List.of("a loaded", "z loaded")) {
      file.append(new KeyValue(toBytes(row), Node.FAMILY, Cells.QUALIFIER, 7, toBytes(row)));
    }
    file.appendMetadata(0, false);
    file.close();
    BulkLoadHFiles.create(settings)
        .bulkLoad(table.getName(), new org.apache.hadoop.fs.Path(folder.resolve("load").toUri()));
  }

  @Test
  void bothTakeWritesNothingLoopsAndVerifyReplicationFindsNoDifference() throws Exception {
    Table inHbase = createInHbase("both", 1);
    Table inBasalt = node.createTable(schema("both", 1), "r3");
    addPeer(admin, "both", keyOfNode(), "both");
    addPeer(
        node.connection().getAdmin(),
        "hbase",
        "127.0.0.1:" + hbase.ports.zooKeeper() + ":/hbase",
        "both");

    new MixedLoad(2, "r").write(inBasalt, 1000);
    new MixedLoad(3, "s").write(inHbase, 1000);
    // In Basalt the put outlives the delete of its own millisecond.
    for (int i = 0; i < 20; i++) {
      inBasalt.put(Cells.put("tie" + i % 10, toBytes("old")).addColumn(Node.FAMILY, null, null));
      inBasalt.mutateRow(
          RowMutations.of(
              List.of(new Delete(toBytes("tie" + i % 10)), Cells.put("tie" + i % 10, toBytes(i)))));
    }
    awaitEqual(inBasalt, inHbase);
    assertThat(Cells.get(inHbase, "tie9")).isEqualTo(toBytes(19));

    try (Database database = Basalt.connect("localhost:" + node.ports().rpc())) {
      Feed before = NodeStatus.feedsOf(database.admin().status()).get(0);
      long written = writesOfHbase(inHbase.getName());
      // Each side has made some 1,100 changes, so sending HBase's back would double this.
      assertThat(before.rows()).isBetween(1000L, 1300L);
      assertThat(verifyReplication("both", "both")).contains("GOODROWS=").doesNotContain("BADROWS");
      assertThat(NodeStatus.feedsOf(database.admin().status())).containsExactly(before);
      assertThat(writesOfHbase(inHbase.getName())).isEqualTo(written);
    }
    node.succeed("import", "hbase", "both", "--from", hbase.master(), "--until", 0, "--verify");
  }

  private static long writesOfHbase(TableName table) throws Exception {
    return admin.getRegionMetrics(admin.getRegionServers().iterator().next(), table).stream()
        .mapToLong(region -> region.getWriteRequestCount())
        .sum();
  }

  private static String verifyReplication(String peer, String table) throws Exception {
    Path scratch = Files.createDirectories(folder.resolve("verify"));
    Configuration site = new Configuration(false);
    site.set("hbase.zookeeper.quorum", "127.0.0.1:" + hbase.ports.zooKeeper());
    MapReduceIT.runLocally(site, scratch);
    OutsideJars.writeSite(site, scratch);
    return Program.succeed(
        OutsideJars.java(
            scratch + File.pathSeparator + System.getProperty("java.class.path"),
            "-Dorg.slf4j.simpleLogger.log.org.apache.hadoop.mapreduce.Job=info",
            "org.apache.hadoop.hbase.mapreduce.replication.VerifyReplication",
            "--versions=" + MixedLoad.VERSIONS,
            peer,
            table));
  }

  @Test
  void aClusterIsAPeerTooAndReachesHbaseByItsMaster() throws Exception {
    try (HdfsCluster cluster = new HdfsCluster(folder.resolve("cluster"), Optional.empty());
        Connection basalt = cluster.stockClient()) {
      addPeer(admin, "cluster", cluster.zooKeeper() + ":/hbase", "clustered");
      Table source = createInHbase("clustered", 0);
      admin.enableTableReplication(source.getName());
      new MixedLoad(4).write(source, 500);
      Table copy = basalt.getTable(source.getName());
      awaitEqual(source, copy);

      basalt.getAdmin().modifyTable(schema("clustered", 1));
      addPeer(basalt.getAdmin(), "hbase", "hbase+rpc://" + hbase.master(), "clustered");
      new MixedLoad(5, "s").write(copy, 200);
      awaitEqual(copy, source);
      admin.removeReplicationPeer("cluster");
    }
  }
}
