package basalt.acceptance;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** {@code basalt migrate} from a real HBase of two region servers, while that is written. */
@EnabledIfSystemProperty(named = OutsideJars.APPLICATIONS, matches = "true")
class MigrateIT {
  private static final TableName BUSY = TableName.valueOf("shop:busy");
  private static final TableName STILL = TableName.valueOf("still");
  private static final int STILL_ROWS = 20_000;

  @TempDir private Path folder;
  private final AtomicBoolean isWriting = new AtomicBoolean(true);
  private HbaseServer hbase;
  private Node node;
  private Admin admin;

  @Test
  void aBusyHbaseIsMovedThroughAnInterruptionAndClientsCanGoBack() throws Exception {
    try (HbaseServer server =
            HbaseServer.replicating(
                folder, Map.of("hbase.regionservers", 2, "hbase.regionserver.port", 0));
        Node basalt = new Node();
        Connection connection = ConnectionFactory.createConnection(server.ports.clientSettings())) {
      hbase = server;
      node = basalt;
      admin = connection.getAdmin();
      admin.createNamespace(NamespaceDescriptor.create("shop").build());
      Table busy = create(BUSY, "r2", "r6");
      Table still = create(STILL, "10000");
      Cells.fill(still, STILL_ROWS, row -> new byte[200]);
      MixedLoad load = new MixedLoad(1);
      load.write(busy, 1000);

      Program misdirected =
          node.run(
              "migrate", "--from", hbase.master(), "--cluster-key", keyOf(hbase.ports.zooKeeper()));
      assertThat(misdirected.output()).contains("It is not this Basalt's ZooKeeper");
      assertThat(admin.listReplicationPeers()).isEmpty();

      CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> keepWriting(load, busy));
      try {
        moveWhileWritten(still);
      } finally {
        isWriting.set(false);
      }
      writer.join();
      switchAndGoBack(load, busy, still);
    }
  }

  private void moveWhileWritten(Table still) throws Exception {
    killOnceItSays("Copying still");
    // The markers are gone before the copy goes on, and no change tells of the unlogged put.
    Table copied = node.connection().getTable(BUSY);
    Table busy = admin.getConnection().getTable(BUSY);
    still.delete(new Delete(toBytes("00007")));
    still.delete(new Delete(toBytes("19999")));
    admin.flush(STILL);
    admin.majorCompact(STILL);
    await().until(() -> admin.getLastMajorCompactionTimestamp(STILL) > 0);
    busy.put(Cells.put("unlogged", toBytes("value")).setDurability(Durability.SKIP_WAL));
    admin.flush(BUSY);
    admin.split(BUSY, toBytes("r4"));
    assertThat(Cells.get(copied, "unlogged")).isNull();

    String output = migrate("--feed-back");

    assertThat(output).contains("Going on where", "rows mended: 1\n", "Clients can switch");
  }

  private void switchAndGoBack(MixedLoad load, Table busy, Table still) throws Exception {
    // These changes wait in the log of a server that then stops.
    String peer = admin.listReplicationPeers().get(0).getPeerId();
    admin.disableReplicationPeer(peer);
    load.write(busy, 300);
    ServerName leaving =
        busy.getRegionLocator().getRegionLocation(toBytes("r3"), true).getServerName();
    admin.stopRegionServer(leaving.getAddress().toString());
    await().atMost(60, SECONDS).until(() -> !admin.getRegionServers().contains(leaving));
    load.write(busy, 100);
    admin.enableReplicationPeer(peer);

    migrate("--catch-up");
    Table moved = node.connection().getTable(BUSY);
    assertThat(lasting(moved)).hasSizeGreaterThan(500).isEqualTo(lasting(busy));
    assertThat(Cells.everyVersion(node.connection().getTable(STILL)))
        .hasSize(STILL_ROWS - 2)
        .isEqualTo(Cells.everyVersion(still));

    load.write(moved, 1000);
    migrate("--finish");
    assertThat(lasting(busy)).isEqualTo(lasting(moved));
    assertThat(admin.listReplicationPeers()).isEmpty();
    assertThat(node.connection().getAdmin().listReplicationPeers()).isEmpty();
    // Only this sees each cell's TTL.
    node.succeed("import", "hbase", BUSY, "--from", hbase.master(), "--until", 0, "--verify");
  }

  /** Leaves out the cells that could expire between two scans. */
  private static List<String> lasting(Table table) throws IOException {
    return Cells.everyVersion(table).stream().filter(cell -> !cell.contains("brief")).toList();
  }

  private Table create(TableName name, String... splits) throws IOException {
    admin.createTable(
        TableDescriptorBuilder.newBuilder(name)
            .setColumnFamily(
                ColumnFamilyDescriptorBuilder.newBuilder(Node.FAMILY)
                    .setMaxVersions(MixedLoad.VERSIONS)
                    .build())
            .build(),
        org.apache.hadoop.hbase.util.Bytes.toByteArrays(splits));
    return admin.getConnection().getTable(name);
  }

  private void keepWriting(MixedLoad load, Table table) {
    try {
      for (int turn = 1; isWriting.get(); turn++) {
        load.write(table, 100);
        if (turn % 20 == 0) {
          admin.flush(BUSY);
          admin.majorCompact(BUSY);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String keyOf(int zooKeeperPort) {
    return "127.0.0.1:" + zooKeeperPort + ":/hbase";
  }

  private ProcessBuilder command(String... options) throws Exception {
    List<Object> words = new ArrayList<>(List.of("migrate", "--from", hbase.master()));
    words.addAll(List.of("--cluster-key", keyOf(node.ports().zooKeeper())));
    words.addAll(List.of(options));
    return node.command(words.toArray());
  }

  private String migrate(String... options) throws Exception {
    String output = Program.succeed(command(options));
    System.out.println(output);
    return output;
  }

  private void killOnceItSays(String text) throws Exception {
    Path log = folder.resolve("interrupted.log");
    Process process = command().redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      await().atMost(60, SECONDS).untilAsserted(() -> assertThat(log).content().contains(text));
    } finally {
      process.destroyForcibly().waitFor();
    }
    assertThat(log).content().doesNotContain("The tables are copied");
  }
}
