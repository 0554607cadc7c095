package basalt.bench;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@code bench/run}. */
final class Options {
  @Parameters(
      paramLabel = "LINE",
      description = "Lines to run; by default all: ${COMPLETION-CANDIDATES}.")
  List<Line> lines = new ArrayList<>();

  @Option(
      names = "--only",
      paramLabel = "SERVER",
      split = ",",
      description = "Servers to run; by default all: ${COMPLETION-CANDIDATES}.")
  List<Peer> peers = new ArrayList<>();

  @Option(
      names = "--cluster",
      description =
          "In place of the lines, measure three nodes on HDFS: YCSB C and A, moves and a failover.")
  boolean cluster;

  @Option(
      names = "--indexes",
      description = "In place of the lines, measure lookups and writes with secondary indexes.")
  boolean indexes;

  @Option(
      names = "--sql",
      arity = "0..*",
      split = ",",
      paramLabel = "WORK",
      description =
          "In place of the lines, measure SQL beside Phoenix; by default all of:"
              + " ${COMPLETION-CANDIDATES}.")
  @Nullable List<SqlWork> sql;

  @Option(
      names = "--shapes",
      arity = "0..*",
      split = ",",
      paramLabel = "SHAPE",
      description =
          "In place of the lines, measure data that is hard on an LSM tree; by default all of:"
              + " ${COMPLETION-CANDIDATES}.")
  @Nullable List<Shape> shapes;

  @Option(
      names = "--latency",
      description =
          "In place of the lines, measure YCSB A's latency at half of HBase's highest rate.")
  boolean latency;

  @Option(
      names = "--sustained",
      paramLabel = "MINUTES",
      description =
          "In place of the lines, write the rows again and again for so long, and then read them.")
  int sustainedMinutes;

  @Option(names = "--disk", description = "In place of the lines, measure the size of store files.")
  boolean disk;

  @Option(
      names = "--beside",
      paramLabel = "DATABASE",
      description =
          "In place of the lines, measure Basalt beside one of: ${COMPLETION-CANDIDATES}.")
  @Nullable Yardstick yardstick;

  @Option(
      names = "--overload",
      description = "In place of the lines, flood a 256 MB heap, and measure how soon it recovers.")
  boolean overload;

  @Option(
      names = "--soak",
      paramLabel = "MINUTES",
      description = "In place of the lines, watch memory, files and threads under mixed work.")
  int soakMinutes;

  @Option(
      names = "--hot-spots",
      paramLabel = "PART",
      description = "In place of the lines, measure one of: ${COMPLETION-CANDIDATES}.")
  HotSpotBenchmark.@Nullable Part hotSpots;

  @Option(
      names = "--runs",
      description =
          "Runs of the lines (${DEFAULT-VALUE}). Their chart is bench/target/run/leads.svg.")
  int runs = 1;

  @Option(names = "--seconds", description = "Seconds measured per line (${DEFAULT-VALUE}).")
  int seconds = 5;

  @Option(
      names = "--warmup",
      paramLabel = "SECONDS",
      description =
          "Longest warm-up of a line; it ends once the JIT compiler is quiet (${DEFAULT-VALUE}).")
  int warmupSeconds = 25;

  @Option(names = "--rows", description = "Rows loaded (${DEFAULT-VALUE}).")
  int rows = 200_000;

  @Option(names = "--threads", description = "Client threads (${DEFAULT-VALUE}).")
  int threads = 16;

  @Option(names = "--flush", description = "Flush after the load, so that reads meet store files.")
  boolean flush;

  @Option(
      names = "--jvm",
      paramLabel = "OPTION",
      description = "An option for Basalt's JVM, as in --jvm=-XX:+UseZGC.")
  List<String> javaOptions = new ArrayList<>();

  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A setting for Basalt.")
  List<String> settings = new ArrayList<>();

  @Option(
      names = "--profile",
      description =
          "Record each measured phase with JFR, to bench/target/run/SERVER-LINE.jfr, and sum its"
              + " waits for locks.")
  boolean profile;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  /** Gives Basalt another heap than the usual, unless --jvm does. */
  Options withHeap(int megabytes) {
    javaOptions.add(0, "-Xmx" + megabytes + "m");
    return this;
  }
}
