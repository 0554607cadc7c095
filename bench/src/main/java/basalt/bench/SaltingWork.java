package basalt.bench;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.admin.Switch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;

/** The same work on a plain table and on a salted one, by the stock client and by Basalt's. */
final class SaltingWork {
  private static final int BUCKETS = 8;
  private static final int ROWS = 50_000;
  private static final int SHORT_SCAN_ROWS = 50;

  private record Case(String work, String client, String table, int threads, Meter.Step step) {}

  private final List<Case> cases = new ArrayList<>();
  private final int threads;

  private SaltingWork(int threads) {
    this.threads = threads;
  }

  static void measure(Nodes nodes, Database database, boolean onlyStockGets, Meter meter)
      throws Exception {
    // Splitting by load would change the tables between one case and the next.
    database.admin().setSwitch(Switch.BALANCER, false);
    SaltingWork work = new SaltingWork(meter.options().threads);
    try (Connection connection = ConnectionFactory.createConnection(nodes.clientSettings())) {
      work.add(connection, ReadingsTable.create(database, "plain", 0));
      work.add(connection, ReadingsTable.create(database, "salted", BUCKETS));
      work.cases.removeIf(
          one -> onlyStockGets && !(one.work().equals("get") && one.client().equals("stock")));
      work.run(meter);
    }
  }

  private void add(Connection connection, ReadingsTable own) {
    own.load(ROWS);
    String name = own.table().name().toString();
    Stock stock = new Stock(connection, TableName.valueOf(name));
    AtomicLong next = new AtomicLong(ROWS);
    LongSupplier fresh = () -> next.getAndAdd(ReadingsTable.BATCH_ROWS);
    LongSupplier any = () -> ThreadLocalRandom.current().nextInt(ROWS - SHORT_SCAN_ROWS);
    add("get", name, threads, () -> stock.get(any.getAsLong()), () -> own.get(any.getAsLong()));
    add(
        "put in batches",
        name,
        threads,
        () -> stock.put(fresh.getAsLong()),
        () -> own.put(fresh.getAsLong(), ReadingsTable.BATCH_ROWS));
    add(
        "scan of " + SHORT_SCAN_ROWS,
        name,
        threads,
        () -> stock.scan(any.getAsLong(), SHORT_SCAN_ROWS),
        () -> own.scan(any.getAsLong(), SHORT_SCAN_ROWS));
    add("scan of " + ROWS, name, 1, () -> stock.scan(0, ROWS), () -> own.scan(0, ROWS));
  }

  private void add(String work, String table, int callers, Meter.Step stock, Meter.Step own) {
    cases.add(new Case(work, "stock", table, callers, stock));
    cases.add(new Case(work, "Basalt's", table, callers, own));
  }

  /** Writes come last, so that all reads meet the same rows and no flush. */
  private void run(Meter meter) throws Exception {
    cases.sort(
        Comparator.<Case, Boolean>comparing(one -> one.work().startsWith("put"))
            .thenComparing(Case::work)
            .thenComparing(Case::client));
    for (Case one : cases) {
      System.out.printf(
          Locale.ROOT,
          "%-16s %-9s %-7s %s%n",
          one.work(),
          one.client(),
          one.table(),
          meter.warmUpAndMeasure(one.threads(), one.step()));
    }
  }

  /** What {@link ReadingsTable} does, by the stock client. */
  private record Stock(Connection connection, TableName name) {
    long get(long row) throws IOException {
      try (Table table = connection.getTable(name)) {
        ReadingsTable.check(row, table.get(new Get(Bytes.of(row).array())).value());
      }
      return 1;
    }

    long put(long first) throws IOException {
      try (Table table = connection.getTable(name)) {
        table.put(
            LongStream.range(first, first + ReadingsTable.BATCH_ROWS)
                .mapToObj(
                    row ->
                        new Put(Bytes.of(row).array())
                            .addColumn(
                                ReadingsTable.FAMILY.array(),
                                ReadingsTable.QUALIFIER.array(),
                                ReadingsTable.valueOf(row).array()))
                .toList());
      }
      return ReadingsTable.BATCH_ROWS;
    }

    long scan(long first, int rows) throws IOException {
      long next = first;
      try (Table table = connection.getTable(name);
          ResultScanner found =
              table.getScanner(new Scan().withStartRow(Bytes.of(first).array()).setLimit(rows))) {
        for (Result row : found) {
          ReadingsTable.check(next++, row.value());
        }
      }
      Meter.check(next == first + rows, "a scan has the wrong number of rows");
      return rows;
    }
  }
}
