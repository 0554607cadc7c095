package basalt.bench;

import basalt.bench.peer.Checkout;
import basalt.bench.peer.Ports;
import basalt.bench.peer.ServerProcess;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import site.ycsb.workloads.CoreWorkload;

/** Mixed work on a fixed set of rows, at a steady rate. What the server holds should not grow. */
final class Soak {
  private static final int CALLS_PER_SECOND = 1000;
  private static final int SECONDS_BETWEEN_CHORES = 20;
  private static final int SAMPLES = 12;
  private static final int SCRATCH_ROWS = 1000;
  private static final Pattern LIVE_HEAP = Pattern.compile("(?m)^Total +\\d+ +(\\d+)");
  private static final TableName SCRATCH = TableName.valueOf("scratch");

  private final Running running;
  private final UserTable table;
  private final HttpClient http = HttpClient.newHttpClient();

  private Soak(Running running) {
    this.running = running;
    table = new UserTable(running.connection(), "usertable", running.options());
  }

  static void run(BenchOptions options) throws Exception {
    try (Running running = Running.start(Peer.BASALT, options.withHeap(Overload.HEAP_MEGABYTES))) {
      new Soak(running).work(60 * options.mode.soakMinutes);
    }
  }

  private void work(int seconds) throws Exception {
    Binding binding = new Binding(running.connection(), table.loaded());
    CoreWorkload mix =
        table.workload(Map.of("read", 0.4, "update", 0.5, "readmodifywrite", 0.08, "scan", 0.02));
    try (Admin admin = running.connection().getAdmin()) {
      admin.createTable(UserTable.describe(SCRATCH));
    }
    System.out.println(
        "minute  cache MB  memtables MB  other heap MB  resident MB  threads  open files  files "
            + " log MB  stores MB");
    long start = System.nanoTime();
    for (int second = 1; second <= seconds; second++) {
      AtomicInteger left = new AtomicInteger(CALLS_PER_SECOND);
      Meter.run(
          running.options().threads,
          () -> left.decrementAndGet() >= 0 && mix.doTransaction(binding, null) ? 1 : 0);
      changeScratchRows();
      // Before the chores, whose flush would change the memory while it is being read.
      if (second % (seconds / SAMPLES) == 0) {
        sample(second / 60.0);
      }
      if (second % SECONDS_BETWEEN_CHORES == 0) {
        doChores();
      }
      TimeUnit.NANOSECONDS.sleep(start + TimeUnit.SECONDS.toNanos(second) - System.nanoTime());
    }
    ScanWork.checkEveryRow(running.trial(table, Line.SCAN));
  }

  private void changeScratchRows() throws IOException {
    try (Table scratch = running.connection().getTable(SCRATCH)) {
      for (int i = 0; i < 10; i++) {
        scratch.incrementColumnValue(anyScratchRow(), UserTable.FAMILY, Bytes.toBytes("count"), 1);
        scratch.append(
            new Append(anyScratchRow())
                .addColumn(UserTable.FAMILY, Bytes.toBytes("text"), Bytes.toBytes("more")));
        scratch.delete(new Delete(anyScratchRow()));
      }
    }
  }

  private static byte[] anyScratchRow() {
    return Bytes.toBytes(ThreadLocalRandom.current().nextInt(SCRATCH_ROWS));
  }

  /** A client that comes, leaves a scanner open and goes; a table that does too; and a scrape. */
  private void doChores() throws Exception {
    Ports ports = running.server().ports();
    try (Connection visitor = ConnectionFactory.createConnection(ports.clientSettings())) {
      visitor.getTable(table.name()).getScanner(new Scan().setCaching(1)).next();
      UserTable.drop(visitor, new UserTable(visitor, "passing", running.options(), 100).loaded());
    }
    Meter.check(scrape().contains("basalt_"), "the metrics are missing");
  }

  private String scrape() throws IOException, InterruptedException {
    URI metrics =
        URI.create("http://localhost:" + running.server().ports().auxiliary() + "/metrics");
    return http.send(HttpRequest.newBuilder(metrics).build(), HttpResponse.BodyHandlers.ofString())
        .body();
  }

  private static double megabytes(String metrics, String name) {
    Matcher line = Pattern.compile("(?m)^basalt_" + name + "_bytes\\S* (\\S+)$").matcher(metrics);
    Meter.check(line.find(), "the metrics lack " + name);
    return Double.parseDouble(line.group(1)) / (1 << 20);
  }

  /** The cache and the memtables rise and fall within their budgets. A leak shows in the rest. */
  private void sample(double minute) throws Exception {
    ServerProcess server = running.server();
    // This collects and counts in one pause, so that no later garbage is taken for live.
    Matcher heap =
        LIVE_HEAP.matcher(
            Programs.run(Checkout.jdkTool("jcmd"), "" + server.pid(), "GC.class_histogram"));
    Meter.check(heap.find(), "the JVM does not tell its heap");
    String metrics = scrape();
    double cache = megabytes(metrics, "cache_used");
    double memtables = megabytes(metrics, "memtable_used") + megabytes(metrics, "memtable_pinned");
    Collection<File> files = FileUtils.listFiles(running.data().toFile(), null, true);
    System.out.printf(
        Locale.ROOT,
        "%6.1f  %8.1f  %12.1f  %13.1f  %11d  %7d  %10d  %5d  %6d  %9d%n",
        minute,
        cache,
        memtables,
        Double.parseDouble(heap.group(1)) / (1 << 20) - cache - memtables,
        server.residentBytes("VmRSS") >> 20,
        server.count("task"),
        server.count("fd"),
        files.size(),
        megabytesOf(files, ".log"),
        megabytesOf(files, ".store"));
  }

  private static long megabytesOf(Collection<File> files, String suffix) {
    return files.stream()
            .filter(file -> file.getName().endsWith(suffix))
            .mapToLong(File::length)
            .sum()
        >> 20;
  }
}
