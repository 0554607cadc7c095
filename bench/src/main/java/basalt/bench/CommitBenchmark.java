package basalt.bench;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.Write;
import basalt.api.admin.Admin;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.Switch;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.bench.peer.ServerProcess;
import basalt.client.Basalt;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.apache.hadoop.fs.FileUtil;

/**
 * Commits of two rows beside two plain puts, through Basalt's client. A commit's time includes that
 * of its begin. Every commit leaves the sum of its table at zero, which is checked.
 */
final class CommitBenchmark {
  private static final int PAIRS = 100_000;
  private static final String FAMILY = "f";
  private static final String COLUMN = "balance";

  private final Database database;
  private final Function<String, Meter> meters;

  private CommitBenchmark(Database database, Function<String, Meter> meters) {
    this.database = database;
    this.meters = meters;
  }

  static void onOneNode(BenchOptions options) throws Exception {
    try (Running running = Running.start(Peer.BASALT, options);
        Database database = Basalt.connect("localhost:" + running.server().ports().rpc())) {
      new CommitBenchmark(database, running::meter).comparePairs("one node", 1, 0.7);
    }
  }

  static void onTwoNodes(BenchOptions options) throws Exception {
    Path folder = Running.folder("transactions");
    FileUtil.fullyDelete(folder.toFile());
    Files.createDirectories(folder);
    try (SharedServices services = new SharedServices(folder);
        Nodes nodes = new Nodes(Peer.BASALT, services, folder, options);
        Database database = Basalt.connect("localhost:" + nodes.processes().get(0).ports().rpc())) {
      List<ServerProcess> all = new ArrayList<>(nodes.processes());
      all.add(services.process());
      new CommitBenchmark(database, work -> new Meter(all, options, folder.resolve(work + ".jfr")))
          .comparePairs("two nodes", 2, 0.35);
    }
  }

  private void comparePairs(String where, int nodeCount, double target) throws Exception {
    Table plain = createHalves("plain", nodeCount);
    Table paired = createHalves("paired", nodeCount);
    Sample inTurn = measure("puts-in-turn", () -> newPair().forEach(plain::write));
    Sample atOnce =
        measure("puts-at-once", () -> plain.writeAll(newPair()).forEach(BasaltException::await));
    Sample commits =
        measure(
            "commits",
            () ->
                database.transact(
                    transaction ->
                        newPair().stream().map(transaction.table(paired.name())::write).toList()));
    checkSum(paired);
    System.out.printf(
        Locale.ROOT,
        "On %s, a commit of two rows has %.2f of the rate of two puts in turn (at least %.2f), and"
            + " %.2f of that of two sent at once.%n",
        where,
        commits.perSecond() / inTurn.perSecond(),
        target,
        commits.perSecond() / atOnce.perSecond());
  }

  /** Returns a table whose two regions are on so many nodes, and have a row of each pair. */
  private Table createHalves(String name, int nodeCount) {
    Admin admin = database.admin();
    admin.setSwitch(Switch.BALANCER, false);
    admin.createTable(
        TableSchema.of(name, FamilySchema.of(FAMILY)), List.of(Bytes.of((long) PAIRS)));
    Table table = database.table(name);
    List<NodeStatus> nodes = admin.status();
    List<RegionLocation> halves = admin.regions(table.name());
    for (int i = 0; i < halves.size(); i++) {
      admin.move(halves.get(i).region(), Optional.of(nodes.get(i % nodeCount).name()));
    }
    Meter.check(
        admin.regions(table.name()).stream().map(RegionLocation::server).distinct().count()
            == nodeCount,
        "the regions are not where they were moved");
    return table;
  }

  private static List<Write> newPair() {
    long row = ThreadLocalRandom.current().nextInt(PAIRS);
    long amount = ThreadLocalRandom.current().nextInt();
    return List.of(put(row, amount), put(PAIRS + row, -amount));
  }

  private Sample measure(String work, Runnable operation) throws Exception {
    Meter meter = meters.apply(work);
    Sample sample =
        meter.warmUpAndMeasure(
            meter.options().threads,
            () -> {
              operation.run();
              return 1;
            });
    System.err.printf(Locale.ROOT, "%-20s %s%n", work, sample);
    return sample;
  }

  private static void checkSum(Table table) {
    LongSummaryStatistics balances =
        table.scan(Scan.ALL).stream().mapToLong(CommitBenchmark::balanceOf).summaryStatistics();
    Meter.check(balances.getMax() > 0, "transactions have written nothing");
    Meter.check(balances.getSum() == 0, "transactions have changed a table's sum");
  }

  private static long balanceOf(Row row) {
    return row.value(FAMILY, COLUMN).orElseThrow().toLong();
  }

  private static Write put(long row, long balance) {
    return Write.of(Mutation.put(Bytes.of(row)).value(FAMILY, COLUMN, Bytes.of(balance)).build());
  }
}
