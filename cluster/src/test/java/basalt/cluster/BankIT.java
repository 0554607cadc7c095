package basalt.cluster;

import static basalt.cluster.Processes.until;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Database;
import basalt.api.admin.Admin;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.ServerName;
import basalt.api.admin.Switch;
import java.nio.file.Path;
import java.time.LocalTime;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Transactions on real processes that are killed and paused: see {@link BankClients} for what must
 * hold. {@code -Dbank.rounds=N} runs it, with each fault N times. The nodes' messages are in {@code
 * target/node-logs}.
 */
@EnabledIfSystemProperty(named = "bank.rounds", matches = "[1-9][0-9]*")
class BankIT {
  private enum Fault {
    KILL,
    PAUSE_PAST_SESSION,
    /** Long enough for the others to call off its commits, which it then goes on with. */
    PAUSE_BRIEFLY
  }

  private static final long BRIEF_PAUSE_MILLIS = 2000;

  @Test
  void theBankKeepsItsSumAndEveryTransfer(@TempDir Path folder) throws Exception {
    long seed = Long.getLong("seed", 1);
    Random random = new Random(seed);
    try (TestedHdfs hdfs = new TestedHdfs(folder.resolve("hdfs"));
        TestedCluster cluster =
            new TestedCluster(folder, true, TestedHdfs.ADDRESS + "/bank", hdfs.configFolder());
        Database database = cluster.connect();
        BankClients bank = new BankClients(database, seed)) {
      database.admin().setSwitch(Switch.BALANCER, false);
      for (int round = 0; round < Integer.getInteger("bank.rounds"); round++) {
        for (Fault fault : Fault.values()) {
          // The master, which gives out the snapshots, and then another node.
          for (int rank : List.of(0, random.nextInt(1, cluster.slots.size()))) {
            spreadRegions(cluster, database.admin());
            bank.awaitService();
            System.out.println(LocalTime.now() + " " + fault + " of member " + rank);
            inflict(fault, cluster.members().get(rank), bank);
          }
        }
      }
      bank.awaitService();
      bank.finish();
    }
  }

  private static void inflict(Fault fault, TestedCluster.Slot node, BankClients bank)
      throws Exception {
    switch (fault) {
      case KILL -> {
        node.kill();
        awaitTakeover(node, bank);
        node.start();
        node.process.awaitAddress();
      }
      case PAUSE_PAST_SESSION -> {
        node.signal("STOP");
        awaitTakeover(node, bank);
        node.signal("CONT");
      }
      case PAUSE_BRIEFLY -> {
        node.signal("STOP");
        TimeUnit.MILLISECONDS.sleep(BRIEF_PAUSE_MILLIS);
        node.signal("CONT");
      }
    }
    bank.awaitService();
  }

  private static void awaitTakeover(TestedCluster.Slot node, BankClients bank) {
    until("its session expires", () -> !node.isMember());
    bank.awaitService();
  }

  /** Gives every node some accounts, so that the next fault meets commits across nodes. */
  private static void spreadRegions(TestedCluster cluster, Admin admin) {
    int count = cluster.slots.size();
    until(
        "every node is back",
        () -> cluster.members().size() == count && admin.status().size() == count);
    List<ServerName> nodes = admin.status().stream().map(NodeStatus::name).toList();
    List<RegionLocation> regions = admin.regions(BankClients.TABLE);
    for (int i = 0; i < regions.size(); i++) {
      admin.move(regions.get(i).region(), Optional.of(nodes.get(i % count)));
    }
    assertThat(admin.regions(BankClients.TABLE).stream().map(RegionLocation::server).distinct())
        .hasSize(count);
  }
}
