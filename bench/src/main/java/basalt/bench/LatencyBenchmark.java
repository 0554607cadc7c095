package basalt.bench;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import site.ycsb.workloads.CoreWorkload;

/**
 * YCSB A at half of HBase's highest rate, while the table is flushed and compacted. A call's
 * latency counts from when it was due, so a stall weighs as much as the calls that it held up.
 */
final class LatencyBenchmark {
  private static final Map<String, Double> SHARES = Map.of("read", 0.5, "update", 0.5);
  private static final int SECONDS_BETWEEN_COMPACTIONS = 10;

  private static final List<String> COLLECTORS = List.of("G1GC", "ZGC", "ParallelGC");

  private record Result(double perSecond, Latencies latencies) {}

  private record Latencies(Histogram reads, Histogram writes) {}

  private LatencyBenchmark() {}

  /** Basalt runs on its default collector, and then on each of the others. */
  static void run(BenchOptions options) throws Exception {
    Result theirs = measure(Peer.HBASE, OptionalDouble.empty(), options);
    System.out.printf(Locale.ROOT, "At %,.0f calls a second:%n", theirs.perSecond());
    for (String collector : COLLECTORS) {
      options.javaOptions.add(0, "-XX:+Use" + collector);
      Latencies ours =
          measure(Peer.BASALT, OptionalDouble.of(theirs.perSecond()), options).latencies();
      options.javaOptions.remove(0);
      System.out.println(collector);
      print("reads", ours.reads(), theirs.latencies().reads(), 4);
      print("writes", ours.writes(), theirs.latencies().writes(), 1);
    }
  }

  /** With no rate, takes half of the server's highest. */
  private static Result measure(Peer peer, OptionalDouble rate, BenchOptions options)
      throws Exception {
    try (Running running = Running.start(peer, options)) {
      UserTable table = new UserTable(running.connection(), "usertable", options);
      Sample most = YcsbWork.mix(running.trial(table, Line.A), SHARES);
      running.print(Line.A.title, most);
      double perSecond = rate.orElse(most.perSecond() / 2);
      // The first round has the compiler deal with flushes and compactions.
      atRate(perSecond, SECONDS_BETWEEN_COMPACTIONS, table, running);
      return new Result(
          perSecond,
          atRate(
              perSecond, Math.max(options.seconds, SECONDS_BETWEEN_COMPACTIONS), table, running));
    }
  }

  private static Latencies atRate(double perSecond, int seconds, UserTable table, Running running)
      throws Exception {
    Latencies latencies = new Latencies(new ConcurrentHistogram(3), new ConcurrentHistogram(3));
    CoreWorkload reads = table.workload(Map.of("read", 1.0));
    CoreWorkload writes = table.workload(Map.of("update", 1.0));
    Binding binding = new Binding(running.connection(), table.name());
    long callsBetweenCompactions = (long) (SECONDS_BETWEEN_COMPACTIONS * perSecond);
    AtomicLong next = new AtomicLong();
    long start = System.nanoTime();
    Meter.run(
        running.options().threads,
        () -> {
          long call = next.getAndIncrement();
          long due = start + (long) (call * 1e9 / perSecond);
          for (long early = due - System.nanoTime(); early > 0; early = due - System.nanoTime()) {
            LockSupport.parkNanos(early);
          }
          if (call % callsBetweenCompactions == callsBetweenCompactions / 10) {
            rewrite(table.name(), running);
          } else {
            (call % 2 == 0 ? reads : writes).doTransaction(binding, null);
            (call % 2 == 0 ? latencies.reads() : latencies.writes())
                .recordValue(System.nanoTime() - due);
          }
          return call < seconds * perSecond ? 1 : 0;
        });
    return latencies;
  }

  private static void rewrite(TableName table, Running running) throws IOException {
    try (Admin admin = running.connection().getAdmin()) {
      admin.flush(table);
      admin.majorCompact(table);
    }
  }

  private static void print(String calls, Histogram ours, Histogram theirs, double target) {
    for (double percentile : List.of(50.0, 99.0, 99.9)) {
      double ourMillis = ours.getValueAtPercentile(percentile) / 1e6;
      double theirMillis = theirs.getValueAtPercentile(percentile) / 1e6;
      System.out.printf(
          Locale.ROOT,
          "%-6s p%-4s  Basalt %8.2f ms  HBase %8.2f ms  %s%n",
          calls,
          percentile,
          ourMillis,
          theirMillis,
          BenchReport.lead(theirMillis / ourMillis, percentile > 50 ? target : 0));
    }
  }
}
