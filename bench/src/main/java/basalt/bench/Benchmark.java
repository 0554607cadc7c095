package basalt.bench;

import basalt.bench.peer.Checkout;
import basalt.bench.peer.ServerProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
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
    if (options.cluster) {
      new ClusterBenchmark(options).run(chosen(Peer.class, options.peers));
      return 0;
    }
    if (options.hotSpots != null) {
      HotSpotBenchmark.run(options.hotSpots, options);
      return 0;
    }
    if (options.sql != null) {
      new SqlBenchmark(options, chosen(SqlWork.class, options.sql))
          .run(chosen(Peer.class, options.peers));
      return 0;
    }
    if (options.indexes) {
      IndexBenchmark.run(options);
      return 0;
    }
    Path folder = Files.createDirectories(Checkout.file("bench/target/run"));
    Report report = new Report();
    for (Peer peer : chosen(Peer.class, options.peers)) {
      Path data = folder.resolve(peer.name().toLowerCase(Locale.ROOT));
      FileUtil.fullyDelete(data.toFile());
      try {
        measure(peer, data, report);
      } finally {
        FileUtil.fullyDelete(data.toFile());
      }
    }
    System.out.print(report);
    return 0;
  }

  private void measure(Peer peer, Path data, Report report) throws Exception {
    try (ServerProcess server =
            new ServerProcess(peer.launch(data, options), Path.of(data + ".log"));
        Connection connection =
            ConnectionFactory.createConnection(server.ports().clientSettings())) {
      report.addTimeToReady(peer, server.timeToReady());
      UserTable table = new UserTable(connection, "usertable", options);
      for (Line line :
          chosen(Line.class, options.lines).stream().filter(one -> one.runsOn(peer)).toList()) {
        Path recording = Path.of(data + "-" + line.name().toLowerCase(Locale.ROOT) + ".jfr");
        Meter meter = new Meter(List.of(server), options, recording);
        Sample sample = line.measure(new Trial(peer, connection, table, meter, options));
        System.err.printf(Locale.ROOT, "%-7s %-32s %s%n", peer.title, line.title, sample);
        report.add(peer, line, sample);
      }
    }
  }

  private static <E extends Enum<E>> Set<E> chosen(Class<E> type, List<E> named) {
    return named.isEmpty() ? EnumSet.allOf(type) : EnumSet.copyOf(named);
  }
}
