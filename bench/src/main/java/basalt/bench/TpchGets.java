package basalt.bench;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Table;
import basalt.bench.tpc.Query;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;

/** One client's gets of random orders: alone, and while a query runs again and again. */
final class TpchGets {
  private static final int ORDERS_AT_SCALE_ONE = 1_500_000;

  private TpchGets() {}

  static void measure(TpcServers servers, Query large, BenchOptions options) throws Exception {
    long count = (long) (ORDERS_AT_SCALE_ONE * options.tpc.scale);
    try (Database database = servers.database()) {
      Table orders = database.table(TpcServers.tableName("orders"));
      Meter.Step get =
          () -> {
            Bytes key = key(1 + ThreadLocalRandom.current().nextLong(count));
            Meter.check(!orders.get(key).cells().isEmpty(), "an order is missing");
            return 1;
          };
      Sample alone = servers.meter("gets").warmUpAndMeasure(1, get);
      AtomicBoolean isDone = new AtomicBoolean();
      FutureTask<Integer> queries = new FutureTask<>(() -> repeat(servers, large, isDone));
      new Thread(queries, "large query").start();
      Sample beside;
      try {
        beside = servers.meter("gets-beside").measure(1, () -> Meter.until(options.seconds, get));
      } finally {
        isDone.set(true);
      }
      System.out.printf(
          Locale.ROOT,
          "%np99 of gets: %.3f ms alone, %.3f ms beside %d runs of query %d: %.1f times%n",
          alone.p99Millis(),
          beside.p99Millis(),
          queries.get(),
          large.number(),
          beside.p99Millis() / alone.p99Millis());
    }
  }

  /** TPC-H uses the first 8 of each 32 numbers, and a BIGINT is stored with its sign flipped. */
  private static Bytes key(long order) {
    return Bytes.of((order / 8 * 32 + order % 8) ^ Long.MIN_VALUE);
  }

  private static int repeat(TpcServers servers, Query query, AtomicBoolean isDone)
      throws SQLException {
    int runs = 0;
    try (Connection connection = servers.connect()) {
      for (; !isDone.get(); runs++) {
        query.run(connection);
      }
    }
    return runs;
  }
}
