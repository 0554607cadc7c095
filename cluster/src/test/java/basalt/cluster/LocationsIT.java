package basalt.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import basalt.cluster.local.LocalHdfs;
import basalt.cluster.local.LocalZooKeeper;
import basalt.runtime.NodeRuntime;
import basalt.server.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Of two regions with one start key, the stock client keeps the one with the higher number. */
class LocationsIT {
  private static final TableName NAME = TableName.valueOf("located");
  private static final TableDescriptor TABLE =
      TableDescriptorBuilder.newBuilder(NAME)
          .setColumnFamily(ColumnFamilyDescriptorBuilder.of("f"))
          .build();
  private static final byte[] LOW = {1};
  private static final byte[] HIGH = {9};

  private interface Scenario {
    void run(Connection operator, Connection client) throws Exception;
  }

  private interface Change {
    void apply(List<RegionInfo> regions) throws Exception;
  }

  @Test
  void aClientKeepsTheRegionThatReplacedThoseItKnew(@TempDir Path folder) throws Exception {
    onTwoNodes(
        folder,
        (operator, client) -> {
          Admin admin = operator.getAdmin();
          check(
              admin,
              client,
              regions ->
                  admin
                      .mergeRegionsAsync(
                          regions.stream().map(RegionInfo::getRegionName).toArray(byte[][]::new),
                          false)
                      .get());
          check(
              admin,
              client,
              regions -> {
                drop(admin);
                admin.createTable(TABLE);
              });
        });
  }

  /** The change must leave one region in the place of two. */
  private static void check(Admin admin, Connection client, Change change) throws Exception {
    admin.createTable(TABLE, new byte[][] {{5}});
    List<RegionInfo> regions = admin.getRegions(NAME);
    for (ServerName node : admin.getRegionServers()) {
      admin.move(regions.get(0).getEncodedNameAsBytes(), node);
    }
    client.clearRegionLocationCache();
    RegionLocator locator = client.getRegionLocator(NAME);
    assertThat(locator.getRegionLocation(LOW).getRegion()).isEqualTo(regions.get(0));

    change.apply(regions);
    HRegionLocation whole = locator.getRegionLocation(HIGH);

    assertThat(locator.getRegionLocation(LOW).getRegion())
        .as("cached")
        .isEqualTo(whole.getRegion());
    drop(admin);
  }

  private static void drop(Admin admin) throws Exception {
    admin.disableTable(NAME);
    admin.deleteTable(NAME);
  }

  @Test
  void getsOfASaltedTableFollowItsRegionsFromNodeToNode(@TempDir Path folder) throws Exception {
    onTwoNodes(
        folder,
        (operator, client) -> {
          Admin admin = operator.getAdmin();
          admin.createTable(
              TableDescriptorBuilder.newBuilder(TABLE).setValue("SALT_BUCKETS", "4").build());
          Table table = client.getTable(NAME);
          byte[] family = TABLE.getColumnFamilies()[0].getName();
          for (byte row = 0; row < 100; row++) {
            table.put(new Put(new byte[] {row}).addColumn(family, LOW, new byte[row * 2000]));
          }
          await()
              .atMost(Duration.ofSeconds(30))
              .until(
                  () ->
                      client.getRegionLocator(NAME).getAllRegionLocations().stream()
                              .map(HRegionLocation::getServerName)
                              .distinct()
                              .count()
                          == 2);

          try (basalt.api.Database own =
              basalt.client.Basalt.connect(admin.getMaster().getAddress().toString())) {
            for (basalt.api.admin.RegionLocation real :
                own.admin().regions(basalt.api.TableName.of("located"))) {
              for (byte row = 0; row < 120; row++) {
                Get get = new Get(new byte[] {row});
                assertThat(table.get(get).value())
                    .isEqualTo(row < 100 ? new byte[row * 2000] : null);
                assertThat(table.exists(get)).isEqualTo(row < 100);
              }
              assertThat(table.getScanner(new Scan()).next(1000)).hasSize(100);
              Get unknown = new Get(LOW).addFamily(HIGH);
              assertThatThrownBy(() -> table.get(unknown))
                  .isInstanceOf(NoSuchColumnFamilyException.class);
              own.admin().move(real.region(), Optional.empty());
            }
          }
        });
  }

  private static void onTwoNodes(Path folder, Scenario scenario) throws Exception {
    try (LocalZooKeeper zooKeeper = LocalZooKeeper.start(folder.resolve("zookeeper"), 0);
        LocalHdfs hdfs = LocalHdfs.start(folder.resolve("hdfs"), 1)) {
      String quorum = "127.0.0.1:" + zooKeeper.port();
      Settings settings =
          Settings.of(Map.of("zookeeper", quorum, "data", hdfs.address() + "/basalt", "port", "0"));
      Configuration clients = HBaseConfiguration.create();
      clients.set("hbase.zookeeper.quorum", quorum);
      try (ClusterNode first = ClusterNode.start(settings, NodeRuntime.system());
          ClusterNode second = ClusterNode.start(settings, NodeRuntime.system());
          Connection operator = ConnectionFactory.createConnection(clients);
          Connection client = ConnectionFactory.createConnection(clients)) {
        first.awaitReady();
        second.awaitReady();
        scenario.run(operator, client);
      }
    }
  }
}
