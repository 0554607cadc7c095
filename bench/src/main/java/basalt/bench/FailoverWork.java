package basalt.bench;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;

/** Kills a node that has 100 MB unflushed in four regions, and is not the one that serves meta. */
final class FailoverWork {
  private static final int ROWS = 100_000;
  private static final int OBSERVER_SESSION_MILLIS = 60_000;
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
  private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(2);

  /** The time until every region answers again. */
  record Outage(double totalMillis, double pastExpiryMillis) {}

  private FailoverWork() {}

  static Outage measure(Nodes nodes, Connection connection) throws Exception {
    BenchOptions options = new BenchOptions();
    options.rows = ROWS;
    UserTable table = new UserTable(connection, "failover", options);
    Meter.Step load = table.create();
    Configuration impatient = nodes.clientSettings();
    impatient.setInt("hbase.client.retries.number", 0);
    ZooKeeper observer = new ZooKeeper(nodes.zooKeeper(), OBSERVER_SESSION_MILLIS, event -> {});
    try (Admin admin = connection.getAdmin();
        Connection prober = ConnectionFactory.createConnection(impatient)) {
      ServerName victim = gatherOnOneNode(connection, admin, table.name());
      List<RegionInfo> regions = admin.getRegions(table.name());
      Meter.run(options.threads, load);
      Meter.check(
          admin.getRegionMetrics(victim, table.name()).stream()
              .allMatch(region -> region.getStoreFileCount() == 0),
          "the rows were flushed");
      Meter.check(answers(prober, table.name(), regions), "the table is not served");

      long killed = System.nanoTime();
      nodes.processOf(victim).kill();
      long expired = awaitExpiry(observer, nodes.membersZnode());
      while (!answers(prober, table.name(), regions)) {
        Meter.check(System.nanoTime() - killed < PATIENCE_NANOS, "the regions did not come back");
        LockSupport.parkNanos(POLL_NANOS);
      }
      long served = System.nanoTime();
      Meter.check(countRows(connection, table.name()) == ROWS, "rows were lost");
      return new Outage((served - killed) / 1e6, (served - expired) / 1e6);
    } finally {
      observer.close();
    }
  }

  /** Its other regions flush, so that only this table has to be replayed. */
  private static ServerName gatherOnOneNode(Connection connection, Admin admin, TableName table)
      throws IOException {
    ServerName meta =
        connection
            .getRegionLocator(TableName.META_TABLE_NAME)
            .getRegionLocation(new byte[0], true)
            .getServerName();
    ServerName victim =
        admin.getRegionServers().stream()
            .filter(server -> !server.equals(meta))
            .findFirst()
            .orElseThrow();
    for (RegionInfo region : admin.getRegions(table)) {
      admin.move(region.getEncodedNameAsBytes(), victim);
    }
    for (TableName other : admin.listTableNames()) {
      admin.flush(other);
    }
    return victim;
  }

  private static long awaitExpiry(ZooKeeper observer, String znode)
      throws KeeperException, InterruptedException {
    while (observer.getChildren(znode, false).size() == Nodes.COUNT) {
      LockSupport.parkNanos(POLL_NANOS);
    }
    return System.nanoTime();
  }

  private static boolean answers(Connection prober, TableName name, List<RegionInfo> regions) {
    prober.clearRegionLocationCache();
    try (Table table = prober.getTable(name)) {
      for (RegionInfo region : regions) {
        table.get(new Get(Bytes.add(region.getStartKey(), Bytes.toBytes("0"))));
      }
      return true;
    } catch (IOException notYet) {
      return false;
    }
  }

  private static long countRows(Connection connection, TableName name) throws IOException {
    try (Table table = connection.getTable(name);
        ResultScanner rows = table.getScanner(new Scan())) {
      return CheckedValues.checkAll(new byte[0], rows);
    }
  }
}
