package basalt.bench;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;

/** Starts each server in turn, runs the chosen lines on it, and prints all side by side. */
@CommandLine.Command(
    name = "bench/run",
    sortOptions = false,
    description =
        "Measures Basalt beside Apache HBase, each with a 2 GB heap and its own defaults.")
public final class Benchmark implements Callable<Integer> {
  @CommandLine.Mixin private final Options options = new Options();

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
    if (options.cluster) {
      new ClusterBenchmark(options).run(peers);
    } else if (options.hotSpots != null) {
      HotSpotBenchmark.run(options.hotSpots, options);
    } else if (options.sql != null) {
      new SqlBenchmark(options, chosen(SqlWork.class, options.sql)).run(peers);
    } else if (options.shapes != null) {
      Shape.compare(chosen(Shape.class, options.shapes), peers, options);
    } else if (options.indexes) {
      IndexBenchmark.run(options);
    } else if (options.latency) {
      LatencyBenchmark.run(options);
    } else if (options.sustainedMinutes > 0) {
      for (Peer peer : peers) {
        SustainedLoad.run(peer, options);
      }
    } else if (options.disk) {
      DiskBenchmark.run(options);
    } else if (options.floor) {
      FloorBenchmark.run(options);
    } else {
      Report report = new Report();
      for (Peer peer : peers) {
        measure(peer, report);
      }
      System.out.print(report);
    }
    return 0;
  }

  private void measure(Peer peer, Report report) throws Exception {
    try (Running running = Running.start(peer, options)) {
      report.addTimeToReady(peer, running.server().timeToReady());
      report.addMemory("idle memory", 2, peer, running.server().residentBytes("VmRSS"));
      UserTable table = new UserTable(running.connection(), "usertable", options);
      for (Line line :
          chosen(Line.class, options.lines).stream().filter(one -> one.runsOn(peer)).toList()) {
        Sample sample =
            line.measure(
                new Trial(peer, running.connection(), table, running.meter(line), options));
        running.print(line.title, sample);
        report.add(peer, line, sample);
      }
      report.addMemory("peak memory", 1, peer, running.server().residentBytes("VmHWM"));
    }
  }

  private static <E extends Enum<E>> Set<E> chosen(Class<E> type, List<E> named) {
    return named.isEmpty() ? EnumSet.allOf(type) : EnumSet.copyOf(named);
  }
}
