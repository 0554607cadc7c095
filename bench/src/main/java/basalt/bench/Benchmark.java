package basalt.bench;

import basalt.bench.peer.HbaseGateway;
import basalt.bench.tpc.Tpcds;
import basalt.bench.tpc.Tpch;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;

/** Starts each server in turn, runs the chosen lines on it, and prints all side by side. */
@CommandLine.Command(
    name = "bench/run",
    sortOptions = false,
    description =
        "Measures Basalt beside Apache HBase, each with a 2 GB heap and its own defaults.")
public final class Benchmark implements Callable<Integer> {
  private static final int IDLE_SECONDS = 12;

  @CommandLine.Mixin private final BenchOptions options = new BenchOptions();

  private Benchmark() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    Set<Peer> peers = chosen(Peer.class, options.peers);
    BenchMode mode = options.mode;
    if (mode.cluster != null) {
      new ClusterBenchmark(options, chosen(ClusterBenchmark.Part.class, mode.cluster)).run(peers);
    } else if (mode.gateways != null) {
      GatewayBenchmark.run(chosen(HbaseGateway.class, mode.gateways), peers, options);
    } else if (mode.hotSpots != null) {
      HotSpotBenchmark.run(mode.hotSpots, options);
    } else if (mode.sql != null) {
      new SqlBenchmark(options, chosen(SqlWork.class, mode.sql)).run(peers);
    } else if (mode.tpch) {
      TpcBenchmark.run(new Tpch(options.tpc.scale), options);
    } else if (mode.tpcds) {
      TpcBenchmark.run(new Tpcds(options.tpc.scale), options);
    } else if (mode.shapes != null) {
      Shape.compare(chosen(Shape.class, mode.shapes), peers, options);
    } else if (mode.drawnShapes > 0) {
      DrawnBenchmark.run(peers, options);
    } else if (mode.indexes) {
      IndexBenchmark.run(options);
    } else if (mode.latency) {
      LatencyBenchmark.run(options);
    } else if (mode.sustainedMinutes > 0) {
      for (Peer peer : peers) {
        SustainedLoad.run(peer, options);
      }
    } else if (mode.transfer) {
      TransferBenchmark.run(options);
    } else if (mode.changes) {
      ChangesBenchmark.run(options);
    } else if (mode.transactions != null) {
      TransactionBenchmark.run(chosen(TransactionBenchmark.Part.class, mode.transactions), options);
    } else if (mode.replication) {
      ReplicationBenchmark.compare(peers, options);
    } else if (mode.disk) {
      DiskBenchmark.run(options);
    } else if (mode.yardstick != null) {
      mode.yardstick.compare(options);
    } else if (mode.overload) {
      Overload.run(options);
    } else if (mode.soakMinutes > 0) {
      Soak.run(options);
    } else {
      runLines(peers);
    }
    return 0;
  }

  private void runLines(Set<Peer> peers) throws Exception {
    Map<Line, Double> floors = peers.size() > 1 ? FloorBenchmark.measure(options) : Map.of();
    Map<Line, List<Double>> leads = new EnumMap<>(Line.class);
    for (int run = 0; run < options.runs; run++) {
      BenchReport report = new BenchReport(floors);
      for (Peer peer : peers) {
        measure(peer, report);
      }
      System.out.print(report);
      report
          .cpuLeads()
          .forEach((line, lead) -> leads.computeIfAbsent(line, key -> new ArrayList<>()).add(lead));
    }
    Files.writeString(Running.folder("leads.svg"), LeadChart.draw(leads));
  }

  private void measure(Peer peer, BenchReport report) throws Exception {
    try (Running running = Running.start(peer, options)) {
      report.addTimeToReady(peer, running.server().timeToReady());
      TimeUnit.SECONDS.sleep(IDLE_SECONDS);
      report.addMemory("idle memory", 2, peer, running.server().residentBytes("VmRSS"));
      UserTable table = new UserTable(running.connection(), "usertable", options);
      for (Line line :
          chosen(Line.class, options.mode.lines).stream()
              .filter(one -> one.runsOn(peer))
              .toList()) {
        Sample sample = line.measure(running.trial(table, line));
        running.print(line.title, sample);
        report.add(peer, line, sample);
        if (line.runsOn(Peer.HBASE)) {
          report.addMemory("peak memory", 1, peer, running.server().residentBytes("VmHWM"));
        }
      }
    }
  }

  private static <E extends Enum<E>> Set<E> chosen(Class<E> type, List<E> named) {
    return named.isEmpty() ? EnumSet.allOf(type) : EnumSet.copyOf(named);
  }
}
