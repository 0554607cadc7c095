package basalt.bench;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.filter.Filter;
import basalt.api.filter.FilterLanguage;
import basalt.api.index.IndexScan;
import basalt.api.index.IndexSchema;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.bench.peer.ServerProcess;
import basalt.client.Basalt;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;

/** What secondary indexes gain in reads and cost in writes, on one server, by Basalt's client. */
final class IndexBenchmark {
  private static final int ROWS = 1_000_000;
  private static final int BATCH_ROWS = 100;
  private static final int PAYLOAD_BYTES = 100;
  private static final double LOOKUP_TARGET = 100;
  private static final double WRITE_TARGET = 0.4;
  private static final IndexSchema.Column EMAIL = IndexSchema.Column.of("f", "email");
  private static final IndexSchema.Column NAME = IndexSchema.Column.of("f", "name");
  private static final IndexSchema GLOBAL = IndexSchema.on("global", EMAIL).covering(List.of(NAME));
  private static final IndexSchema LOCAL =
      new IndexSchema("local", GLOBAL.parts(), GLOBAL.covered(), true);
  private static final List<Bytes> SPLITS = Stream.of("4", "8", "c").map(Bytes::of).toList();

  private final BenchOptions options;
  private final Database database;
  private final Meter meter;

  private IndexBenchmark(BenchOptions options, Database database, Meter meter) {
    this.options = options;
    this.database = database;
    this.meter = meter;
  }

  static void run(BenchOptions options) throws Exception {
    Path data = Running.folder("indexes");
    FileUtil.fullyDelete(data.toFile());
    try (ServerProcess server =
            new ServerProcess(Peer.BASALT.launch(data, options), Path.of(data + ".log"));
        Database database = Basalt.connect("localhost:" + server.ports().rpc())) {
      IndexBenchmark benchmark =
          new IndexBenchmark(
              options, database, new Meter(List.of(server), options, Path.of(data + ".jfr")));
      benchmark.measure();
    } finally {
      FileUtil.fullyDelete(data.toFile());
    }
  }

  private void measure() throws Exception {
    // Batches cannot warm up on their own table.
    for (List<IndexSchema> indexes :
        List.of(List.of(GLOBAL), List.of(LOCAL), List.<IndexSchema>of())) {
      Table table = create(indexes);
      load(table, ROWS / 10);
      updateInBatches(table, ROWS / 10);
      drop(table);
    }
    Table plain = create(List.of());
    Sample loading = report("no index: load", load(plain, ROWS));
    Sample scan =
        report(
            "no index: lookup by a filtered scan",
            lookUp(
                email ->
                    plain.scan(
                        Scan.ALL.select(Selection.builder().filter(isEqual(email)).build()))));
    Sample batches = report("no index: updates in batches", updateInBatches(plain, ROWS));
    Sample singles = report("no index: updates one by one", updateSingly(plain));
    for (IndexSchema index : List.of(GLOBAL, LOCAL)) {
      long startNanos = System.nanoTime();
      add(plain.name(), index);
      System.out.printf(
          Locale.ROOT,
          "%s index: built in %.1f s%n",
          index.name(),
          (System.nanoTime() - startNanos) / 1e9);
    }
    drop(plain);
    Selection covered = Selection.builder().column(NAME.family(), NAME.qualifier()).build();
    for (IndexSchema index : List.of(GLOBAL, LOCAL)) {
      Table table = create(List.of(index));
      String title = index.name() + " index: ";
      double writeTarget = index.local() ? 0 : WRITE_TARGET;
      compare(title + "load", load(table, ROWS), loading, writeTarget);
      compare(
          title + "lookup",
          lookUp(email -> table.scan(IndexScan.of(index.name(), email))),
          scan,
          LOOKUP_TARGET);
      compare(
          title + "covered lookup",
          lookUp(email -> table.scan(IndexScan.of(index.name(), email).select(covered))),
          scan,
          LOOKUP_TARGET);
      compare(title + "updates in batches", updateInBatches(table, ROWS), batches, writeTarget);
      compare(title + "updates one by one", updateSingly(table), singles, writeTarget);
      drop(table);
    }
  }

  private Sample load(Table table, long rows) throws Exception {
    return writeBatches(table, 0, rows);
  }

  /** Each update gives the indexed column of a row a new value, which is the dearest case. */
  private Sample updateInBatches(Table table, long rows) throws Exception {
    return writeBatches(table, ROWS, ROWS + rows);
  }

  private Sample updateSingly(Table table) throws Exception {
    AtomicLong next = new AtomicLong(2L * ROWS);
    return meter.warmUpAndMeasure(options.threads, () -> write(table, next.getAndIncrement(), 1));
  }

  /** The work is fixed, not the time, so that every table meets the same flushes. */
  private Sample writeBatches(Table table, long from, long to) throws Exception {
    AtomicLong next = new AtomicLong(from);
    return meter.measure(
        options.threads,
        () ->
            () -> {
              long first = next.getAndAdd(BATCH_ROWS);
              return first < to ? write(table, first, BATCH_ROWS) : 0;
            });
  }

  private static Filter isEqual(Bytes email) {
    return FilterLanguage.parse(
        Bytes.of(
            "SingleColumnValueFilter('f', 'email', =, 'binary:"
                + email.toText()
                + "', true, true)"));
  }

  private Sample lookUp(Function<Bytes, RowScanner> read) throws Exception {
    return meter.warmUpAndMeasure(
        1,
        () -> {
          long number = ThreadLocalRandom.current().nextLong(ROWS);
          try (Stream<Row> rows = read.apply(email(number)).stream()) {
            Meter.check(
                rows.map(Row::key).toList().equals(List.of(key(number))),
                "a lookup found other rows");
          }
          return 1;
        });
  }

  private static long write(Table table, long first, int count) {
    List<Write> writes =
        LongStream.range(first, first + count).mapToObj(IndexBenchmark::put).toList();
    if (count == 1) {
      table.write(writes.get(0));
    } else {
      table.writeAll(writes).forEach(BasaltException::await);
    }
    return count;
  }

  private static Write put(long number) {
    return Write.of(
        Mutation.put(key(number % ROWS))
            .value(EMAIL.family(), EMAIL.qualifier(), email(number))
            .value(NAME.family(), NAME.qualifier(), Bytes.of("name " + number))
            .value("f", "payload", Bytes.wrap(new byte[PAYLOAD_BYTES]))
            .build());
  }

  /** Keys and values come in no order, and in unrelated ones. */
  private static Bytes key(long number) {
    return Bytes.of(HexFormat.of().toHexDigits(number * 0x9E3779B97F4A7C15L));
  }

  private static Bytes email(long number) {
    return Bytes.of(HexFormat.of().toHexDigits(number * 0xD1B54A32D192ED03L) + "@example.org");
  }

  private Table create(List<IndexSchema> indexes) {
    TableSchema schema = TableSchema.of("people", FamilySchema.of("f"));
    database.admin().createTable(schema, SPLITS);
    indexes.forEach(index -> add(schema.name(), index));
    return database.table(schema.name());
  }

  private void add(TableName table, IndexSchema index) {
    database.admin().createIndex(table, index);
    database.admin().awaitIndex(table, index.name());
  }

  private void drop(Table table) {
    database.admin().disableTable(table.name());
    database.admin().deleteTable(table.name());
  }

  private static Sample report(String work, Sample sample) {
    System.out.printf(Locale.ROOT, "%-36s %s%n", work, sample);
    return sample;
  }

  private static void compare(String work, Sample sample, Sample base, double target) {
    System.out.printf(
        Locale.ROOT,
        "%-36s %s  ratio %,.2f%s%n",
        work,
        sample,
        sample.perSecond() / base.perSecond(),
        target > 0 ? " (target " + target + ")" : "");
  }
}
