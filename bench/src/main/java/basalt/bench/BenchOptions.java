package basalt.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** The command line of {@code bench/run}. */
final class BenchOptions {
  @ArgGroup(heading = "What to run, one of:%n")
  BenchMode mode = new BenchMode();

  @ArgGroup(validate = false, heading = "For --tpch and --tpcds:%n")
  TpcOptions tpc = new TpcOptions();

  @Option(
      names = "--only",
      paramLabel = "SERVER",
      split = ",",
      description = "Servers to run; by default all: ${COMPLETION-CANDIDATES}.")
  List<Peer> peers = new ArrayList<>();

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

  @Option(names = "--seed", description = "The first seed of --drawn (${DEFAULT-VALUE}).")
  long seed = 1;

  @Option(names = "--threads", description = "Client threads (${DEFAULT-VALUE}).")
  int threads = 16;

  @Option(names = "--warehouses", description = "TPC-C's warehouses (${DEFAULT-VALUE}).")
  int warehouses = 4;

  @Option(
      names = "--release",
      paramLabel = "SCRIPT",
      description = "The basalt script of an earlier build, for --transactions to compare with.")
  @Nullable Path release;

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
  BenchOptions withHeap(int megabytes) {
    javaOptions.add(0, "-Xmx" + megabytes + "m");
    return this;
  }
}
