package basalt.cluster;

import static basalt.cluster.Processes.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Database;
import basalt.api.TableName;
import basalt.client.Basalt;
import basalt.storage.RowHistory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.SnapshotDescription;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real processes under faults, while stock clients work. Nothing acknowledged may be lost, no read
 * be stale, and each row must be linearizable. Indexes must agree with their table. By default each
 * kind of fault comes once; {@code -Dfaults=100 -Dseed=N} runs more, and {@code -Dkinds=REGEX} only
 * some kinds. The nodes' messages are in {@code target/node-logs}.
 */
class FaultIT {
  private enum Fault {
    KILL_MASTER,
    PAUSE,
    CUT_FROM_ZOOKEEPER,
    RESTART_DATANODE,
    RESTART_ZOOKEEPER,
    RESTART_HDFS,
    KILL_TWO,
    CUT_FROM_OTHERS,
    STOP_AND_START,
    HANG_DATANODE,
    LOSE_MACHINE,
    HANG_NAMENODE
  }

  /** The longest that the loss of one machine may keep a row from taking writes. */
  private static final Duration OUTAGE = Duration.ofSeconds(15);

  private static TestedHdfs hdfs;

  private final long seed = Long.getLong("seed", 1);
  private final Random random = new Random(seed);
  private TestedCluster cluster;
  private Clients clients;

  @BeforeAll
  static void startHdfs(@TempDir Path folder) throws IOException {
    hdfs = new TestedHdfs(folder);
  }

  @AfterAll
  static void stopHdfs() {
    hdfs.close();
  }

  @Test
  void everyRowStaysLinearizable(@TempDir Path folder) throws Exception {
    List<Fault> kinds =
        Stream.of(Fault.values())
            .filter(fault -> fault.name().matches(System.getProperty("kinds", ".*")))
            .toList();
    List<Fault> faults = new ArrayList<>(kinds);
    while (faults.size() < Integer.getInteger("faults", 0)) {
      faults.add(pick(kinds));
    }
    Collections.shuffle(faults, random);
    RowHistory history = run(folder, true, faults);
    assertThat(history.violations()).as("seed %d", seed).isEmpty();
    for (RowHistory.Kind kind : RowHistory.Kind.values()) {
      assertThat(history.count(one -> one.kind() == kind && one.end() != RowHistory.NEVER))
          .isPositive();
    }
  }

  @Test
  void theCheckerCatchesNodesThatDoNotFence(@TempDir Path folder) throws Exception {
    assertThat(run(folder, false, List.of(Fault.CUT_FROM_ZOOKEEPER)).violations()).isNotEmpty();
  }

  private RowHistory run(Path folder, boolean fences, List<Fault> faults) throws Exception {
    try (TestedCluster started =
            new TestedCluster(
                folder,
                fences,
                TestedHdfs.ADDRESS + "/" + folder.getFileName(),
                hdfs.configFolder());
        Clients working = new Clients(started.zooKeeperPort, seed);
        IndexedClients indexed = fences ? new IndexedClients(started, seed) : null) {
      cluster = started;
      clients = working;
      awaitService();
      for (Fault fault : faults) {
        System.out.println(LocalTime.now() + " " + fault);
        inflict(fault);
        until(
            "every node is back",
            () ->
                cluster.members().size() == cluster.slots.size()
                    && Set.copyOf(cluster.members()).containsAll(cluster.slots));
        awaitService();
        if (fences) {
          reshape();
          indexed.afterFault();
        }
      }
      clients.finish();
      if (fences) {
        assertThat(indexed.finish()).as("seed %d", seed).isEmpty();
      }
      System.out.printf(
          "%d faults, %d operations, %d writes unanswered. Violations: %s%n",
          faults.size(),
          clients.history.count(one -> true),
          clients.history.count(one -> one.end() == RowHistory.NEVER),
          clients.history.violations());
      return clients.history;
    }
  }

  private void inflict(Fault fault) throws Exception {
    TestedCluster.Slot node = pick(cluster.slots);
    long start = System.nanoTime();
    switch (fault) {
      case KILL_MASTER -> {
        node = cluster.members().get(0);
        node.kill();
        awaitTakeover(node);
        restart(List.of(node));
      }
      case KILL_TWO -> {
        // The second dies while it is taking over from the first.
        node.kill();
        awaitExpiry(node);
        until("a survivor is a member", () -> !cluster.members().isEmpty());
        TestedCluster.Slot second = pick(cluster.members());
        second.kill();
        awaitTakeover(second);
        restart(List.of(node, second));
      }
      case PAUSE -> {
        node.signal("STOP");
        awaitTakeover(node);
        node.signal("CONT");
      }
      case CUT_FROM_ZOOKEEPER -> {
        node.toZooKeeper.cut();
        awaitTakeover(node);
        if (!cluster.fences) {
          awaitHeirs(node);
        }
        for (int round = 0; round < 3; round++) {
          awaitService();
        }
        node.toZooKeeper.mend();
      }
      case CUT_FROM_OTHERS -> {
        cluster.slots.forEach(slot -> slot.fromOthers.cut());
        until("a call times out", () -> clients.hasBeenToldSince(start, "imeout"));
        for (TestedCluster.Slot slot : cluster.slots) {
          slot.fromOthers.mend();
        }
      }
      case RESTART_ZOOKEEPER -> {
        cluster.stopZooKeeper();
        until(
            "a node says why it has paused",
            () -> clients.hasBeenToldSince(start, "lost touch with ZooKeeper"));
        cluster.startZooKeeper();
      }
      case RESTART_DATANODE -> {
        TestedHdfs.Daemon dataNode = pick(hdfs.dataNodes);
        Processes.kill(dataNode.process);
        awaitService();
        dataNode.restart();
      }
      case HANG_DATANODE -> {
        TestedHdfs.Daemon dataNode = pick(hdfs.dataNodes);
        Processes.signal(dataNode.process, "STOP");
        awaitServiceWithinOutage(start);
        Processes.signal(dataNode.process, "CONT");
      }
      case LOSE_MACHINE -> {
        // To the others a machine that is gone is silent, where a killed process would refuse.
        TestedHdfs.Daemon dataNode = pick(hdfs.dataNodes);
        node.signal("STOP");
        Processes.signal(dataNode.process, "STOP");
        awaitExpiry(node);
        awaitServiceWithinOutage(start);
        node.kill();
        dataNode.restart();
        restart(List.of(node));
      }
      case HANG_NAMENODE -> {
        TestedHdfs.Daemon active = hdfs.nameNodes.get(0);
        Processes.signal(active.process, "STOP");
        node.kill();
        hdfs.failOver();
        awaitExpiry(node);
        awaitServiceWithinOutage(start);
        active.restart();
        restart(List.of(node));
      }
      case RESTART_HDFS -> {
        hdfs.dataNodes.forEach(dataNode -> Processes.kill(dataNode.process));
        until(
            "a node says why it refuses writes",
            () -> clients.hasBeenToldSince(start, "log cannot be written"));
        hdfs.close();
        hdfs.start();
      }
      case STOP_AND_START -> {
        node.signal("TERM");
        assertThat(node.process.exit().join()).isZero();
        restart(List.of(node));
      }
    }
  }

  /** Splits or merges, and snapshots, so that the next fault also meets shared files. */
  private void reshape() throws IOException {
    try (Admin admin = clients.admin()) {
      List<RegionInfo> regions = admin.getRegions(Clients.TABLE);
      if (regions.size() > 6) {
        int first = random.nextInt(regions.size() - 1);
        admin.mergeRegionsAsync(
            new byte[][] {
              regions.get(first).getRegionName(), regions.get(first + 1).getRegionName()
            },
            false);
      } else {
        admin.split(
            Clients.TABLE,
            (random.nextInt(6) + "-d" + Long.toUnsignedString(random.nextLong())).getBytes(UTF_8));
      }
      admin.snapshot(
          new SnapshotDescription("s" + Long.toUnsignedString(random.nextLong()), Clients.TABLE));
    }
  }

  private static void restart(List<TestedCluster.Slot> nodes) throws IOException {
    for (TestedCluster.Slot node : nodes) {
      node.start();
    }
    for (TestedCluster.Slot node : nodes) {
      node.process.awaitAddress();
    }
  }

  private void awaitTakeover(TestedCluster.Slot node) {
    awaitExpiry(node);
    awaitService();
  }

  /** A node that does not fence goes on serving, so service says nothing of its heirs. */
  private void awaitHeirs(TestedCluster.Slot node) throws Exception {
    TableName table = TableName.of(Clients.TABLE.getNameAsString());
    try (Database database = Basalt.connect(cluster.members().get(0).fromOthers.address())) {
      until(
          "the others serve every region",
          () ->
              database.admin().status().stream()
                      .filter(other -> !other.name().address().equals(node.fromOthers.address()))
                      .flatMap(other -> other.regions().stream())
                      .filter(region -> region.table().equals(table))
                      .count()
                  == database.admin().regions(table).size());
    }
  }

  private static void awaitExpiry(TestedCluster.Slot node) {
    until("its session expires", () -> !node.isMember());
  }

  private void awaitService() {
    long start = System.nanoTime();
    until("every row takes writes", () -> clients.hasWrittenEveryRowSince(start));
  }

  private void awaitServiceWithinOutage(long startNanos) {
    awaitService();
    Duration outage = Duration.ofNanos(System.nanoTime() - startNanos);
    System.out.println("Every row took writes after " + outage.toMillis() + " ms.");
    assertThat(outage).as("seed %d", seed).isLessThan(OUTAGE);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
