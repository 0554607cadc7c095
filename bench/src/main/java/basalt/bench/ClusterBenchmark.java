package basalt.bench;

import basalt.bench.peer.Checkout;
import basalt.bench.peer.ServerProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.jspecify.annotations.Nullable;

/**
 * Measures three nodes of each server in turn, on one ZooKeeper and one HDFS, whose CPU time counts
 * too.
 */
final class ClusterBenchmark {
  /** What can be measured. */
  enum Part {
    LOAD,
    C,
    A,
    MOVE,
    FAILOVER
  }

  private static final double CPU_TARGET = 3;
  private static final double STALL_TARGET_MILLIS = 300;
  private static final double RECOVERY_TARGET_MILLIS = 2000;
  private static final double RECOVERY_TARGET = 3;

  private final BenchOptions options;
  private final Set<Part> parts;

  /** By title, each server's figure. Less is better. */
  private final Map<String, Map<Peer, Double>> figures = new LinkedHashMap<>();

  private final Map<String, String> targets = new HashMap<>();

  ClusterBenchmark(BenchOptions options, Set<Part> parts) {
    this.parts = parts;
    this.options = options;
  }

  void run(Set<Peer> peers) throws Exception {
    Path folder = Running.folder("cluster");
    FileUtil.fullyDelete(folder.toFile());
    Files.createDirectories(folder);
    Programs.run(Checkout.file("basalt").toString(), "--version");
    try (SharedServices services = new SharedServices(folder)) {
      for (Peer peer : peers) {
        try (Nodes nodes = new Nodes(peer, services, folder, options);
            Connection connection = ConnectionFactory.createConnection(nodes.clientSettings())) {
          List<ServerProcess> all = new ArrayList<>(nodes.processes());
          all.add(services.process());
          measureLines(peer, connection, all, folder);
          measureOutages(peer, nodes, connection);
        }
      }
    }
    print();
  }

  private void measureLines(
      Peer peer, Connection connection, List<ServerProcess> servers, Path folder) throws Exception {
    UserTable table = new UserTable(connection, "usertable", options);
    for (Line line : List.of(Line.LOAD, Line.C, Line.A)) {
      if (parts.contains(Part.valueOf(line.name()))) {
        Meter meter = new Meter(servers, options, folder.resolve(peer.title + "-" + line + ".jfr"));
        Sample sample = line.measure(new Trial(peer, connection, table, meter, options));
        System.err.printf(Locale.ROOT, "%-7s %-32s %s%n", peer.title, line.title, sample);
        add(peer, line.title + ", CPU us/op", sample.cpuMicros(), "lead " + CPU_TARGET);
      }
    }
  }

  private void measureOutages(Peer peer, Nodes nodes, Connection connection) throws Exception {
    try (Admin admin = connection.getAdmin()) {
      admin.balancerSwitch(false, true);
    }
    if (parts.contains(Part.MOVE)) {
      add(
          peer,
          "stall of a move at p99, ms",
          MoveWork.stallMillis(connection),
          "at most " + STALL_TARGET_MILLIS);
    }
    if (parts.contains(Part.FAILOVER)) {
      FailoverWork.Outage outage = FailoverWork.measure(nodes, connection);
      add(
          peer,
          "failover past expiry, ms",
          outage.pastExpiryMillis(),
          "at most " + RECOVERY_TARGET_MILLIS + ", lead " + RECOVERY_TARGET);
      add(peer, "failover from the kill, ms", outage.totalMillis(), "under 8000");
    }
  }

  private void add(Peer peer, String title, double figure, String target) {
    System.err.printf(Locale.ROOT, "%-7s %-32s %,12.1f%n", peer.title, title, figure);
    figures.computeIfAbsent(title, absent -> new EnumMap<>(Peer.class)).put(peer, figure);
    targets.put(title, target);
  }

  private void print() {
    System.out.printf(
        Locale.ROOT,
        "%n%-36s %10s %10s %7s  %s%n",
        "three nodes",
        "Basalt",
        "HBase",
        "lead",
        "target");
    figures.forEach(
        (title, byPeer) -> {
          Double ours = byPeer.get(Peer.BASALT);
          Double theirs = byPeer.get(Peer.HBASE);
          Double lead = ours == null || theirs == null ? null : theirs / ours;
          System.out.printf(
              Locale.ROOT,
              "%-36s %10s %10s %7s  %s%n",
              title,
              text(ours),
              text(theirs),
              text(lead),
              targets.get(title));
        });
  }

  private static String text(@Nullable Double figure) {
    return figure == null ? "" : String.format(Locale.ROOT, "%,.1f", figure);
  }
}
