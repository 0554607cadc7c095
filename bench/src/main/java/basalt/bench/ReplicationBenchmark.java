package basalt.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.replication.ReplicationPeerConfig;
import org.apache.hadoop.hbase.util.Bytes;

/** Loads YCSB's rows into a server that replicates to another of its kind, by the stock client. */
final class ReplicationBenchmark {
  private static final String PEER = "sink";
  private static final TableName TABLE = TableName.valueOf("usertable");
  private static final long PROBE_MILLIS = 10;
  private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(5);

  /** A row in each region, which holds a rising number. */
  private static final List<byte[]> MARKS =
      Stream.concat(Stream.of(Bytes.toBytes("mark")), Stream.of(UserTable.SPLITS)).toList();

  private record Figures(Sample replicated, double lagMillis, double catchUpRatio) {}

  private final Running source;
  private final Running sink;
  private final BenchOptions options;
  private final UserTable rows;

  private long lastMark;

  private ReplicationBenchmark(Running source, Running sink) {
    this.source = source;
    this.sink = sink;
    options = source.options();
    rows = new UserTable(source.connection(), TABLE.toString(), options);
  }

  private Meter meter(String work) {
    return new Meter(
        List.of(source.server(), sink.server()),
        options,
        Path.of(source.data() + "-" + work + ".jfr"));
  }

  static void compare(Set<Peer> peers, BenchOptions options) throws Exception {
    List<Figures> all = new ArrayList<>();
    for (Peer peer : peers) {
      try (Running source = Running.start(peer, options);
          Running sink = Running.start(peer, options, "-sink");
          Admin admin = source.connection().getAdmin()) {
        Figures figures = new ReplicationBenchmark(source, sink).measure(admin);
        System.out.printf(
            Locale.ROOT,
            "%s: lag at half its highest rate, p99 %.0f ms (under 100). It catches up %.1f times as"
                + " fast as it loads (at least 2).%n",
            peer.title,
            figures.lagMillis,
            figures.catchUpRatio);
        all.add(figures);
      }
    }
    if (all.size() == 2) {
      System.out.printf(
          Locale.ROOT,
          "HBase takes %.1f times the CPU (at least 5), and lags %.1f times as long (at least"
              + " 5).%n",
          all.get(1).replicated.cpuMicros() / all.get(0).replicated.cpuMicros(),
          all.get(1).lagMillis / all.get(0).lagMillis);
    }
  }

  private Figures measure(Admin admin) throws Exception {
    UserTable.createEmpty(source.connection(), TABLE);
    admin.addReplicationPeer(
        PEER,
        ReplicationPeerConfig.newBuilder()
            .setClusterKey("127.0.0.1:" + sink.server().ports().zooKeeper() + ":/hbase")
            .build());
    admin.enableTableReplication(TABLE);
    meter("replicated")
        .warmUp(
            () -> {
              Meter.run(options.threads, rows.loader());
              return awaitSink();
            });
    Sample replicated =
        meter("replicated")
            .measure(
                1,
                once(
                    () -> {
                      Meter.run(options.threads, rows.loader());
                      return awaitSink();
                    }));
    source.print("load, until the sink has it", replicated);
    double lagMillis = lagMillis(replicated.perSecond() / 2);
    awaitSink();

    admin.disableReplicationPeer(PEER);
    Meter.Step loader = rows.loader();
    Sample load = meter("waiting").measure(options.threads, () -> loader);
    source.print("load, with the peer disabled", load);
    Sample catchUp =
        meter("catching-up")
            .measure(
                1,
                once(
                    () -> {
                      admin.enableReplicationPeer(PEER);
                      return awaitSink();
                    }));
    source.print("catching up", catchUp);
    checkSink();
    return new Figures(replicated, lagMillis, catchUp.perSecond() / load.perSecond());
  }

  private static Supplier<Meter.Step> once(Meter.Step step) {
    AtomicBoolean isDone = new AtomicBoolean();
    return () -> () -> isDone.getAndSet(true) ? 0 : step.run();
  }

  /** Waits until the sink has all that was written, and returns the rows of one load. */
  private long awaitSink() throws IOException, InterruptedException {
    lastMark++;
    long start = System.nanoTime();
    try (Table from = source.connection().getTable(TABLE);
        Table to = sink.connection().getTable(TABLE)) {
      from.put(MARKS.stream().map(row -> mark(row, lastMark)).toList());
      for (byte[] row : MARKS) {
        while (markAt(to, row) < lastMark) {
          Meter.check(System.nanoTime() - start < PATIENCE_NANOS, "the sink does not catch up");
          Thread.sleep(PROBE_MILLIS);
        }
      }
    }
    return options.rows;
  }

  /**
   * Returns the 99th percentile of the time from a mark's acknowledgement until the sink shows it.
   */
  private double lagMillis(double rowsPerSecond) throws Exception {
    Meter.Step paced = Meter.until(2 * options.seconds, paced(rows.endlessLoader(), rowsPerSecond));
    FutureTask<Boolean> load =
        new FutureTask<>(
            () -> {
              Meter.run(options.threads, paced);
              return true;
            });
    new Thread(load).start();
    Histogram lags = new Histogram(3);
    NavigableMap<Long, Long> sentNanos = new TreeMap<>();
    try (Table from = source.connection().getTable(TABLE);
        Table to = sink.connection().getTable(TABLE)) {
      for (int turn = 0; !load.isDone() || !sentNanos.isEmpty(); turn++) {
        if (turn % 4 == 0 && !load.isDone()) {
          from.put(mark(MARKS.get(0), ++lastMark));
          sentNanos.put(lastMark, System.nanoTime());
        }
        Map<Long, Long> arrived = sentNanos.headMap(markAt(to, MARKS.get(0)), true);
        arrived.values().forEach(nanos -> lags.recordValue(System.nanoTime() - nanos));
        arrived.clear();
        Thread.sleep(2);
      }
    }
    load.get();
    return lags.getValueAtPercentile(99) / 1e6;
  }

  private static Meter.Step paced(Meter.Step step, double rowsPerSecond) {
    long start = System.nanoTime();
    AtomicLong begun = new AtomicLong();
    return () -> {
      TimeUnit.NANOSECONDS.sleep(
          start
              + (long) (begun.getAndAdd(UserTable.BATCH_ROWS) * 1e9 / rowsPerSecond)
              - System.nanoTime());
      return step.run();
    };
  }

  private void checkSink() throws IOException {
    long count = 0;
    try (Table table = sink.connection().getTable(TABLE);
        ResultScanner scanner = table.getScanner(new Scan().setFilter(new FirstKeyOnlyFilter()))) {
      while (scanner.next() != null) {
        count++;
      }
    }
    Meter.check(count == options.rows + MARKS.size(), "the sink has " + count + " rows");
  }

  private static Put mark(byte[] row, long number) {
    return new Put(row).addColumn(UserTable.FAMILY, UserTable.FAMILY, Bytes.toBytes(number));
  }

  private static long markAt(Table table, byte[] row) throws IOException {
    Result found = table.get(new Get(row));
    return found.isEmpty() ? 0 : Bytes.toLong(found.value());
  }
}
