package basalt.bench;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Scan;
import site.ycsb.workloads.CoreWorkload;

/**
 * Work without transactions on this build and on an earlier one. They take turns by the second, so
 * that a change in the machine's speed meets both.
 */
record ReleaseComparison(SqlServer current, SqlServer release) {
  void comparePlainWork() throws Exception {
    BenchOptions options = current.options();
    try (Connection toCurrent =
            ConnectionFactory.createConnection(current.ports().clientSettings());
        Connection toRelease =
            ConnectionFactory.createConnection(release.ports().clientSettings())) {
      UserTable ours = new UserTable(toCurrent, "usertable", options);
      UserTable theirs = new UserTable(toRelease, "usertable", options);
      compare("gets", options.threads, 0.97, mix(ours, "read"), mix(theirs, "read"));
      Meter.Step ourScan = scan(toCurrent, ours);
      Meter.Step theirScan = scan(toRelease, theirs);
      compare("scans", 1, 0.97, ourScan, theirScan);
      compare("puts", options.threads, 0.97, mix(ours, "update"), mix(theirs, "update"));
      ourScan.run();
      theirScan.run();
    }
  }

  private static Meter.Step mix(UserTable table, String operation) throws Exception {
    Binding binding = table.binding();
    CoreWorkload workload = table.workload(Map.of(operation, 1.0));
    return () -> workload.doTransaction(binding, null) ? 1 : 0;
  }

  private static Meter.Step scan(Connection connection, UserTable table) {
    return () -> {
      ScanWork.check(connection, table.name(), new Scan(), table.rowCount());
      return table.rowCount();
    };
  }

  void compareUpserts() throws Exception {
    AtomicInteger ourRows = new AtomicInteger();
    AtomicInteger theirRows = new AtomicInteger();
    compare(
        "upserts",
        SqlWork.UPSERT.threads,
        0.8,
        upserts(current, ourRows),
        upserts(release, theirRows));
    checkSales(current, ourRows.get());
    checkSales(release, theirRows.get());
  }

  /** Returns a step that commits one batch of new rows, which go to all four regions. */
  private static Meter.Step upserts(SqlServer server, AtomicInteger rows) throws SQLException {
    server.connect().define(SqlClient.SALES.formatted("sale"));
    return new ClientPool<>(
            SqlWork.UPSERT.threads, number -> server.connect().prepare(SqlWork.UPSERT.sql))
        .step(statement -> SqlClient.commitBatch(statement, rows.getAndAdd(SqlClient.BATCH_ROWS)));
  }

  private static void checkSales(SqlServer server, int rows) throws SQLException {
    Meter.check(
        server.connect().queryRow("SELECT COUNT(code) FROM sale").integer(0) == rows,
        "upserted rows are missing");
  }

  private void compare(
      String work, int threads, double target, Meter.Step ourStep, Meter.Step theirStep)
      throws Exception {
    Meter ourMeter = current.meter(work);
    Meter theirMeter = release.meter(work);
    ourMeter.warmUp(threads, ourStep);
    theirMeter.warmUp(threads, theirStep);
    List<Sample> ours = new ArrayList<>();
    List<Sample> theirs = new ArrayList<>();
    for (int turn = 0; turn < current.options().seconds; turn++) {
      ours.add(ourMeter.measure(threads, () -> Meter.until(1, ourStep)));
      theirs.add(theirMeter.measure(threads, () -> Meter.until(1, theirStep)));
    }
    System.out.printf(
        Locale.ROOT,
        "%-8s rate, at least %.2f: %s%n         us CPU/op:           %s%n",
        work,
        target,
        describe(ours, theirs, Sample::perSecond),
        describe(ours, theirs, Sample::cpuMicros));
  }

  private static String describe(
      List<Sample> ours, List<Sample> theirs, ToDoubleFunction<Sample> figure) {
    double[] now = ours.stream().mapToDouble(figure).toArray();
    double[] before = theirs.stream().mapToDouble(figure).toArray();
    DoubleSummaryStatistics turns =
        IntStream.range(0, now.length).mapToDouble(i -> now[i] / before[i]).summaryStatistics();
    return BenchReport.format(
        "%,.2f against %,.2f is %.3f; by turn %.2f to %.2f",
        mean(now), mean(before), mean(now) / mean(before), turns.getMin(), turns.getMax());
  }

  private static double mean(double[] figures) {
    return Arrays.stream(figures).average().orElseThrow();
  }
}
