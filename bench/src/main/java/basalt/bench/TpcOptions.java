package basalt.bench;

import basalt.bench.peer.Checkout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options of {@code --tpch} and {@code --tpcds}. */
final class TpcOptions {
  @Option(names = "--scale", description = "The scale factor (${DEFAULT-VALUE}).")
  double scale = 1;

  @Option(names = "--heap", paramLabel = "MB", description = "Of each node (${DEFAULT-VALUE}).")
  int heapMegabytes = 4096;

  @Option(
      names = "--queries",
      split = ",",
      paramLabel = "NUMBER",
      description = "The queries to run; by default all.")
  List<Integer> queries = new ArrayList<>();

  @Option(
      names = "--limit",
      paramLabel = "SECONDS",
      description = "The longest that a query may take (${DEFAULT-VALUE}).")
  int limitSeconds = 30;

  @Option(
      names = "--repeats",
      description = "The least timed runs of a query, after a first one (${DEFAULT-VALUE}).")
  int repeats = 3;

  @Option(names = "--three-nodes", description = "Run Basalt as three nodes on HDFS.")
  boolean hasThreeNodes;

  @Option(
      names = "--keep",
      paramLabel = "DIR",
      description = "Where loaded data stays for later runs; by default bench/target/run.")
  Path folder = Checkout.file("bench/target/run");

  @Option(names = "--updates", description = "TPC-H: again, while 1%% of the rows are updated.")
  boolean withUpdates;

  @Option(names = "--gets", description = "TPC-H: the p99 of gets, with and without a large query.")
  boolean withGets;
}
