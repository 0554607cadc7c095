package basalt.bench;

import static basalt.bench.TpccRandom.CUSTOMERS;
import static basalt.bench.TpccRandom.DISTRICTS;
import static basalt.bench.TpccRandom.between;
import static basalt.bench.TpccRandom.chance;
import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** TPC-C's mix on one server. An operation is one transaction of any kind, with its retries. */
final class TpccWork {
  private enum Kind {
    NEW_ORDER,
    MISTYPED_ORDER,
    PAYMENT,
    ORDER_STATUS,
    DELIVERY,
    STOCK_LEVEL;

    static Kind draw() {
      int percentile = between(1, 100);
      if (percentile <= 45) {
        return chance(1) ? MISTYPED_ORDER : NEW_ORDER;
      }
      return percentile <= 88
          ? PAYMENT
          : List.of(ORDER_STATUS, DELIVERY, STOCK_LEVEL).get(percentile % 3);
    }
  }

  private record Tally(long count, long attempts, long nanos) {
    Tally plus(Tally other) {
      return new Tally(count + other.count, attempts + other.attempts, nanos + other.nanos);
    }
  }

  private final Map<Kind, Tally> tallies = new ConcurrentSkipListMap<>();

  private TpccWork() {}

  static Sample measure(SqlServer server) throws Exception {
    TpccLoad.run(server);
    int warehouses = server.options().warehouses;
    int threads = server.options().threads;
    ClientPool<TpccTerminal> terminals =
        new ClientPool<>(
            threads,
            number ->
                new TpccTerminal(
                    server.connect().serializable(),
                    1 + number % warehouses,
                    1 + number / warehouses % DISTRICTS,
                    warehouses));
    TpccWork work = new TpccWork();
    Sample sample = server.meter("tpcc").warmUpAndMeasure(threads, terminals.step(work::runOne));
    work.tallies.forEach(
        (kind, tally) ->
            System.err.printf(
                Locale.ROOT,
                "        %-15s %,8d with the warm-up, each %5.2f attempts and %7.1f ms%n",
                kind,
                tally.count,
                (double) tally.attempts / tally.count,
                tally.nanos / 1e6 / tally.count));
    SqlSession session = server.connect();
    TpccConditions.check(session);
    work.checkGrowth(session, "orders", Kind.NEW_ORDER, warehouses);
    work.checkGrowth(session, "history", Kind.PAYMENT, warehouses);
    return sample;
  }

  private long runOne(TpccTerminal terminal) throws SQLException {
    Kind kind = Kind.draw();
    long start = System.nanoTime();
    int attempts =
        terminal
            .session()
            .transact(
                kind == Kind.ORDER_STATUS || kind == Kind.STOCK_LEVEL,
                switch (kind) {
                  case NEW_ORDER -> terminal.newOrder(false);
                  case MISTYPED_ORDER -> terminal.newOrder(true);
                  case PAYMENT -> terminal.payment();
                  case ORDER_STATUS -> terminal.orderStatus();
                  case DELIVERY -> terminal.delivery();
                  case STOCK_LEVEL -> terminal.stockLevel();
                });
    tallies.merge(kind, new Tally(1, attempts, System.nanoTime() - start), Tally::plus);
    return 1;
  }

  /** The table was loaded with a row for each customer, and each such transaction adds one. */
  private void checkGrowth(SqlSession session, String table, Kind kind, int warehouses)
      throws SQLException {
    long added =
        session.queryRow("SELECT COUNT(*) FROM " + table).integer(0)
            - (long) warehouses * DISTRICTS * CUSTOMERS;
    Meter.check(
        added == requireNonNull(tallies.get(kind)).count, table + " has not a row for each commit");
  }
}
