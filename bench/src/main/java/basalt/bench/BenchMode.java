package basalt.bench;

import basalt.bench.peer.HbaseGateway;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Which benchmark the command line asks for. It may name only one. */
final class BenchMode {
  @Parameters(
      paramLabel = "LINE",
      arity = "1..*",
      description = "Lines to run; by default all: ${COMPLETION-CANDIDATES}.")
  List<Line> lines = new ArrayList<>();

  @Option(
      names = "--cluster",
      arity = "0..*",
      split = ",",
      paramLabel = "PART",
      description = "Measure three nodes on HDFS; by default all of: ${COMPLETION-CANDIDATES}.")
  @Nullable List<ClusterBenchmark.Part> cluster;

  @Option(
      names = "--gateway",
      arity = "0..*",
      split = ",",
      paramLabel = "PORT",
      description =
          "Measure gets, scans and puts through a gateway; by default all of:"
              + " ${COMPLETION-CANDIDATES}.")
  @Nullable List<HbaseGateway> gateways;

  @Option(names = "--indexes", description = "Measure lookups and writes with secondary indexes.")
  boolean indexes;

  @Option(
      names = "--sql",
      arity = "0..*",
      split = ",",
      paramLabel = "WORK",
      description = "Measure SQL beside Phoenix; by default all of: ${COMPLETION-CANDIDATES}.")
  @Nullable List<SqlWork> sql;

  @Option(names = "--tpch", description = "Measure TPC-H's queries beside DuckDB.")
  boolean tpch;

  @Option(names = "--tpcds", description = "Measure TPC-DS's queries beside DuckDB.")
  boolean tpcds;

  @Option(
      names = "--shapes",
      arity = "0..*",
      split = ",",
      paramLabel = "SHAPE",
      description =
          "Measure data that is hard on an LSM tree; by default all of:"
              + " ${COMPLETION-CANDIDATES}.")
  @Nullable List<Shape> shapes;

  @Option(
      names = "--drawn",
      paramLabel = "COUNT",
      description = "Measure so many tables and kinds of work, each drawn from a seed.")
  int drawnShapes;

  @Option(
      names = "--latency",
      description = "Measure YCSB A's latency at half of HBase's highest rate.")
  boolean latency;

  @Option(
      names = "--sustained",
      paramLabel = "MINUTES",
      description = "Write the rows again and again for so long, and then read them.")
  int sustainedMinutes;

  @Option(
      names = "--transfer",
      description = "Move five times the rows from HBase to Basalt and back, beside CopyTable.")
  boolean transfer;

  @Option(names = "--changes", description = "Measure a load with a change stream, and its reader.")
  boolean changes;

  @Option(
      names = "--transactions",
      arity = "0..*",
      split = ",",
      paramLabel = "PART",
      description =
          "Measure transactions beside plain puts, PostgreSQL and a --release; by default all of:"
              + " ${COMPLETION-CANDIDATES}.")
  @Nullable List<TransactionBenchmark.Part> transactions;

  @Option(
      names = "--replication",
      description = "Measure two sites: their CPU, the lag, and catching up.")
  boolean replication;

  @Option(names = "--disk", description = "Measure the size of store files.")
  boolean disk;

  @Option(
      names = "--beside",
      paramLabel = "DATABASE",
      description = "Measure Basalt beside one of: ${COMPLETION-CANDIDATES}.")
  @Nullable Yardstick yardstick;

  @Option(
      names = "--overload",
      description = "Flood a 256 MB heap, and measure how soon it recovers.")
  boolean overload;

  @Option(
      names = "--soak",
      paramLabel = "MINUTES",
      description = "Watch memory, files and threads under mixed work.")
  int soakMinutes;

  @Option(
      names = "--hot-spots",
      paramLabel = "PART",
      description = "Measure one of: ${COMPLETION-CANDIDATES}.")
  HotSpotBenchmark.@Nullable Part hotSpots;
}
