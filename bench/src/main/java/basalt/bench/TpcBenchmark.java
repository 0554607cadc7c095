package basalt.bench;

import static basalt.bench.BenchReport.format;

import basalt.bench.tpc.Loader;
import basalt.bench.tpc.Query;
import basalt.bench.tpc.Suite;
import basalt.bench.tpc.Tpch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

/** TPC-H or TPC-DS on Basalt and on DuckDB, with the answers compared. */
final class TpcBenchmark {
  private static final int MESSAGE_CHARACTERS = 300;

  private final TpcOptions options;
  private final TpcServers servers;
  private final Connection duckDb;

  private TpcBenchmark(TpcOptions options, TpcServers servers, Connection duckDb) {
    this.options = options;
    this.servers = servers;
    this.duckDb = duckDb;
  }

  static void run(Suite suite, BenchOptions options) throws Exception {
    TpcOptions tpc = options.tpc;
    if ((tpc.withUpdates || tpc.withGets) && !(suite instanceof Tpch)) {
      throw new IllegalArgumentException("--updates and --gets go with --tpch.");
    }
    Loader loader = new Loader(suite, tpc.folder.toAbsolutePath().resolve(suite.name()));
    try (Connection duckDb = loader.duckDb();
        TpcServers servers = new TpcServers(loader.folder(), options.withHeap(tpc.heapMegabytes))) {
      TpchUpdates.undo(servers);
      servers.load(loader);
      TpcBenchmark benchmark = new TpcBenchmark(tpc, servers, duckDb);
      Map<Query, Double> times = benchmark.compare("DuckDB", benchmark.timeOnDuckDb(loader));
      if (tpc.withGets && !times.isEmpty()) {
        Query slowest =
            times.entrySet().stream().max(Map.Entry.comparingByValue()).orElseThrow().getKey();
        TpchGets.measure(servers, slowest, options);
      }
      if (tpc.withUpdates) {
        System.out.printf("%nOnce more, since the server may have become warmer:%n");
        Map<Query, Double> atRest = benchmark.compare("before", times);
        try (TpchUpdates updates = new TpchUpdates(servers, duckDb)) {
          System.out.printf("%nWhile 1%% of the orders and their lines are updated:%n");
          benchmark.compare("at rest", atRest);
          System.out.println(format("The updates wrote %,d rows a second.", updates.stop()));
        }
      }
    }
  }

  /** Also leaves each query's text in the folder, for trying it by hand. */
  private Map<Query, Double> timeOnDuckDb(Loader loader) throws Exception {
    Path texts = Files.createDirectories(loader.folder().resolve("queries"));
    Map<Query, Double> times = new LinkedHashMap<>();
    for (int number :
        options.queries.isEmpty()
            ? IntStream.rangeClosed(1, loader.suite().queryCount()).boxed().toList()
            : options.queries) {
      Query query = loader.suite().query(number, duckDb);
      Files.writeString(texts.resolve(number + ".sql"), query.script());
      try {
        times.put(query, QueryTiming.of(query, duckDb, options.repeats, 0, () -> {}).millis());
      } catch (SQLException e) {
        System.out.println(
            format("Query %d is left out, since DuckDB fails: %s", number, brief(e.toString())));
      }
    }
    return times;
  }

  /** Prints Basalt's times beside those given, and returns them for the right answers. */
  private Map<Query, Double> compare(String title, Map<Query, Double> beside) throws Exception {
    System.out.println(
        format(
            "%5s %11s %11s %8s %7s  answer", "query", "Basalt ms", title + " ms", "ratio", "rows"));
    Map<Query, Double> times = new LinkedHashMap<>();
    Map<Integer, Double> ratios = new LinkedHashMap<>();
    int wrong = 0;
    for (Map.Entry<Query, Double> entry : beside.entrySet()) {
      Query query = entry.getKey();
      double theirs = entry.getValue();
      try {
        QueryTiming timing = QueryTiming.guarded(query, servers, options);
        double ours = timing.millis();
        Optional<String> difference = query.difference(timing.first(), duckDb);
        // A warm run may take another way than the first.
        if (difference.isEmpty() && !timing.last().equals(timing.first())) {
          difference = query.difference(timing.last(), duckDb);
        }
        if (difference.isEmpty()) {
          times.put(query, ours);
          ratios.put(query.number(), ours / theirs);
        } else {
          wrong++;
        }
        System.out.println(
            format(
                "%5d %,11.1f %,11.1f %8.2f %,7d  %s",
                query.number(),
                ours,
                theirs,
                ours / theirs,
                timing.first().stream().mapToInt(answer -> answer.rows().size()).sum(),
                difference.map(how -> "WRONG: " + brief(how)).orElse("right")));
      } catch (ExecutionException | TimeoutException e) {
        String why =
            e.getCause() == null ? "over the limit" : brief(e.getCause().getMessage() + "");
        System.out.println(
            format("%5d %11s %,11.1f %16s  FAILED: %s", query.number(), "", theirs, "", why));
        servers.recover();
      }
    }
    summarize(ratios, wrong, beside.size());
    return times;
  }

  private static void summarize(Map<Integer, Double> ratios, int wrong, int all) {
    System.out.println(
        format(
            "%d of %d right, %d wrong, %d failed.",
            ratios.size(), all, wrong, all - ratios.size() - wrong));
    ratios.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .ifPresent(
            worst ->
                System.out.println(
                    format(
                        "Ratios of the right ones: %.2f in the geometric mean, %.2f at worst (query"
                            + " %d).",
                        Math.exp(
                            ratios.values().stream().mapToDouble(Math::log).sum() / ratios.size()),
                        worst.getValue(),
                        worst.getKey())));
  }

  private static String brief(String message) {
    String line = message.replaceAll("\\s+", " ");
    return line.substring(0, Math.min(line.length(), MESSAGE_CHARACTERS));
  }
}
