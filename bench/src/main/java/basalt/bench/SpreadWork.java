package basalt.bench;

import basalt.api.Database;
import basalt.api.TableName;
import basalt.api.admin.RegionMetrics;
import basalt.api.admin.ServerMetrics;
import basalt.api.admin.ServerName;
import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;

/** How far the busiest of three nodes is above the mean, by the regions' own counters. */
final class SpreadWork {
  private static final double TARGET = 1.3;
  private static final int BUCKETS = 8;
  private static final int ROWS = 30_000;
  private static final int HOT_ROWS = 3000;
  private static final int SETTLING_SECONDS = 60;

  /** A region's counters start again when it moves. */
  private record Hosting(long region, ServerName node) {}

  private final Database database;
  private final BenchOptions options;

  private SpreadWork(Database database, BenchOptions options) {
    this.database = database;
    this.options = options;
  }

  static void measure(Database database, BenchOptions options) throws Exception {
    SpreadWork work = new SpreadWork(database, options);
    work.risingKeys();
    work.hotRange();
  }

  private void risingKeys() throws Exception {
    ReadingsTable salted = ReadingsTable.create(database, "salted", BUCKETS);
    AtomicLong next = new AtomicLong();
    TableName name = salted.table().name();
    print(
        "rising keys, " + BUCKETS + " buckets: writes",
        served(
            name,
            () -> salted.put(next.getAndAdd(ReadingsTable.BATCH_ROWS), ReadingsTable.BATCH_ROWS)));
    print(
        "rising keys, " + BUCKETS + " buckets: bytes stored",
        byNode(read(name, region -> region.storeFileBytes() + region.memtableBytes())));
    database.admin().disableTable(name);
    database.admin().deleteTable(name);
  }

  private void hotRange() throws Exception {
    ReadingsTable plain = ReadingsTable.create(database, "plain", 0, ROWS / 3, 2 * ROWS / 3);
    plain.load(ROWS);
    TableName name = plain.table().name();
    Meter.Step step =
        () -> {
          ThreadLocalRandom random = ThreadLocalRandom.current();
          long row = ROWS / 2L + random.nextInt(HOT_ROWS);
          return random.nextInt(20) == 0 ? plain.put(row, 1) : plain.get(row);
        };
    print("hot range, at first: requests", served(name, step));
    Meter.run(options.threads, Meter.until(SETTLING_SECONDS - options.seconds, step));
    print("hot range, after a minute: requests", served(name, step));
    System.out.println(
        "The table went from 3 regions to " + database.admin().regions(name).size() + ".");
  }

  /** Returns how many requests each node served while the step ran. */
  private Collection<Long> served(TableName table, Meter.Step step) throws Exception {
    ToLongFunction<RegionMetrics> requests = region -> region.reads() + region.writes();
    Map<Hosting, Long> served = new HashMap<>();
    for (int second = 0; second < options.seconds; second++) {
      Map<Hosting, Long> before = read(table, requests);
      Meter.run(options.threads, Meter.until(1, step));
      read(table, requests)
          .forEach(
              (place, count) ->
                  served.merge(
                      place, Math.max(0, count - before.getOrDefault(place, 0L)), Long::sum));
    }
    return byNode(served);
  }

  private Map<Hosting, Long> read(TableName table, ToLongFunction<RegionMetrics> counter) {
    Map<Hosting, Long> counts = new HashMap<>();
    for (ServerMetrics node : database.admin().metrics().servers()) {
      node.regions().stream()
          .filter(one -> one.region().table().equals(table))
          .forEach(
              one ->
                  counts.put(
                      new Hosting(one.region().id(), node.name()), counter.applyAsLong(one)));
    }
    return counts;
  }

  private static Collection<Long> byNode(Map<Hosting, Long> counts) {
    Map<ServerName, Long> sums = new HashMap<>();
    counts.forEach((place, count) -> sums.merge(place.node(), count, Long::sum));
    return sums.values();
  }

  private static void print(String title, Collection<Long> byNode) {
    LongSummaryStatistics counts = byNode.stream().mapToLong(Long::longValue).summaryStatistics();
    System.out.printf(
        Locale.ROOT,
        "%-40s busiest / mean %.2f (target %.1f)  %s%n",
        title,
        1.0 * Nodes.COUNT * counts.getMax() / counts.getSum(),
        TARGET,
        byNode);
  }
}
