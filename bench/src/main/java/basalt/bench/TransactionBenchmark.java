package basalt.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** What transactions cost: beside plain puts, beside PostgreSQL, and to those who use none. */
final class TransactionBenchmark {
  /** What can be measured. */
  enum Part {
    ONE_NODE,
    TWO_NODES,
    TRANSFERS,
    TPCC,
    PLAIN,
    UPSERTS
  }

  /** Loads a server, measures it, and checks what it then holds. */
  private interface Work {
    Sample measure(SqlServer server) throws Exception;
  }

  private TransactionBenchmark() {}

  static void run(Set<Part> parts, BenchOptions options) throws Exception {
    for (Part part : parts) {
      switch (part) {
        case ONE_NODE -> CommitBenchmark.onOneNode(options);
        case TWO_NODES -> CommitBenchmark.onTwoNodes(options);
        case TRANSFERS -> {
          for (int accounts : List.of(1_000, 1_000_000)) {
            besidePostgres(
                BenchReport.format("transfers among %,d", accounts),
                2,
                server -> new AccountTransfers(accounts).measure(server),
                options);
          }
        }
        case TPCC -> besidePostgres("TPC-C, all five kinds", 1, TpccWork::measure, options);
        case PLAIN, UPSERTS -> besideRelease(part, options);
      }
    }
  }

  private static void besideRelease(Part part, BenchOptions options) throws Exception {
    Path launcher = options.release;
    if (launcher == null) {
      System.out.println(part + " is left out: it needs --release.");
      return;
    }
    try (SqlServer current = SqlServer.basalt(options);
        SqlServer release = SqlServer.basalt("release", launcher, options)) {
      ReleaseComparison comparison = new ReleaseComparison(current, release);
      if (part == Part.PLAIN) {
        comparison.comparePlainWork();
      } else {
        comparison.compareUpserts();
      }
    }
  }

  private static void besidePostgres(String title, double target, Work work, BenchOptions options)
      throws Exception {
    double theirs = rateOf(title, work, SqlServer.postgres(options));
    double ours = rateOf(title, work, SqlServer.basalt(options));
    System.out.printf(
        Locale.ROOT,
        "%-26s Basalt %,9.0f/s  PostgreSQL %,9.0f/s  %s%n",
        title,
        ours,
        theirs,
        BenchReport.lead(ours / theirs, target));
  }

  private static double rateOf(String title, Work work, SqlServer server) throws Exception {
    try (server) {
      Sample sample = work.measure(server);
      System.err.printf(Locale.ROOT, "%-10s %-26s %s%n", server.name(), title, sample);
      return sample.perSecond();
    }
  }
}
