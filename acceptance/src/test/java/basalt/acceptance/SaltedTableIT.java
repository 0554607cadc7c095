package basalt.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.coprocessor.AggregationClient;
import org.apache.hadoop.hbase.client.coprocessor.LongColumnInterpreter;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.PageFilter;
import org.apache.hadoop.hbase.filter.PrefixFilter;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.filter.WhileMatchFilter;
import org.apache.hadoop.hbase.mapreduce.TableInputFormat;
import org.apache.hadoop.hbase.mapreduce.TableSplit;
import org.apache.hadoop.hbase.protobuf.generated.MultiRowMutationProtos.MultiRowMutationService;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The stock client cannot tell a salted table from a plain one. */
class SaltedTableIT {
  @AutoClose private static final Node NODE = new Node();
  private static final byte[] F = Node.FAMILY;
  private static final byte[] Q = Cells.QUALIFIER;

  private static List<String> describe(List<Result> results) {
    return results.stream()
        .map(result -> result.listCells().stream().map(Cells::describe).toList().toString())
        .toList();
  }

  @Test
  void scansGiveWhatAPlainTableGives() throws Exception {
    Table plain = NODE.createTable("plain");
    Table salted = NODE.createSaltedTable("salted", 7);
    List<Put> puts = new ArrayList<>();
    for (int i = 0; i < 3000; i++) {
      Put put = new Put(toBytes("%05d".formatted(i)), 1).addColumn(F, Q, toBytes((long) i));
      for (int column = 0; column < i % 5; column++) {
        put.addColumn(F, toBytes("w" + column), new byte[i % 1000 == 4 ? 700_000 : 10]);
      }
      puts.add(put);
    }
    plain.put(puts);
    salted.put(puts);
    ValueFilter not900 =
        new ValueFilter(CompareOperator.NOT_EQUAL, new BinaryComparator(toBytes(900L)));
    try (AsyncConnection async =
        ConnectionFactory.createAsyncConnection(NODE.ports().clientSettings()).get()) {
      for (Scan scan :
          List.of(
              new Scan(),
              new Scan().setReversed(true).withStartRow(toBytes("02000"), false).setCaching(77),
              new Scan().withStartRow(toBytes("00100")).setLimit(33),
              new Scan().setBatch(2).withStopRow(toBytes("01100")),
              new Scan().setFilter(new PageFilter(41)),
              new Scan().setFilter(new PrefixFilter(toBytes("012"))),
              new Scan().setFilter(new WhileMatchFilter(not900)))) {
        List<String> expected = describe(Cells.scan(plain, new Scan(scan)));
        assertThat(describe(Cells.scan(salted, new Scan(scan)))).isNotEmpty().isEqualTo(expected);
        assertThat(describe(async.getTable(salted.getName()).scanAll(new Scan(scan)).get()))
            .isEqualTo(expected);
      }
    }
  }

  @Test
  void aLargeTableHasSeveralSplitsThatHoldEachRowOnce() throws Throwable {
    int rows = 4000;
    Table table = NODE.createSaltedTable("large", 4);
    Cells.fill(table, rows, i -> new byte[4000]);
    List<String> keys = keysOf(table, new Scan());
    assertThat(keys).hasSize(rows).isSorted();
    await()
        .atMost(Duration.ofSeconds(30))
        .until(() -> table.getRegionLocator().getStartKeys().length == 4);

    Configuration settings = NODE.ports().clientSettings();
    settings.set(TableInputFormat.INPUT_TABLE, "large");
    TableInputFormat format = new TableInputFormat();
    format.setConf(settings);
    List<String> read = new ArrayList<>();
    try (Connection fresh = NODE.connect(Map.of());
        AsyncConnection async = ConnectionFactory.createAsyncConnection(settings).get();
        AggregationClient aggregates = new AggregationClient(settings)) {
      Table cut = fresh.getTable(table.getName());
      for (InputSplit split : format.getSplits(Job.getInstance(settings))) {
        TableSplit range = (TableSplit) split;
        List<String> part =
            keysOf(
                cut, new Scan().withStartRow(range.getStartRow()).withStopRow(range.getEndRow()));
        assertThat(part.size()).isBetween(rows / 10, rows / 2);
        assertThat(range.getLength()).isPositive();
        read.addAll(part);
      }
      assertThat(read).isEqualTo(keys);
      assertThat(keysOf(cut, new Scan())).isEqualTo(keys);
      assertThat(keysOf(table, new Scan()))
          .as("by a client that knows earlier regions")
          .isEqualTo(keys);
      List<String> backwards = new ArrayList<>(keysOf(cut, new Scan().setReversed(true)));
      Collections.reverse(backwards);
      assertThat(backwards).isEqualTo(keys);
      assertThat(async.getTable(table.getName()).scanAll(new Scan()).get()).hasSize(rows);
      assertThat(aggregates.rowCount(cut, new LongColumnInterpreter(), new Scan())).isEqualTo(rows);
      cut.delete(new Delete(toBytes(keys.get(rows - 1))));
      assertThat(
              cut.exists(
                  List.of(
                      new Get(toBytes(keys.get(rows - 2))), new Get(toBytes(keys.get(rows - 1))))))
          .containsExactly(true, false);
      try (Admin admin = fresh.getAdmin()) {
        admin.flush(table.getName());
        admin.majorCompact(table.getName());
        assertThat(admin.isTableAvailable(table.getName())).isTrue();
      }
    }
    try (basalt.api.Database own =
        basalt.client.Basalt.connect("127.0.0.1:" + NODE.ports().rpc())) {
      assertThat(own.admin().regions(basalt.api.TableName.of("large")))
          .hasSize(4)
          .allMatch(location -> location.region().bucket().isSalted());
      assertThat(own.table("large").scan(basalt.api.Scan.ALL).stream()).hasSize(rows - 1);
    }
  }

  private static List<String> keysOf(Table table, Scan scan) throws IOException {
    return Cells.scan(table, scan.setFilter(new KeyOnlyFilter())).stream()
        .map(row -> new String(row.getRow(), UTF_8))
        .toList();
  }

  @Test
  void eachActionOfABatchHasItsOwnOutcome() throws Exception {
    Table table = NODE.createSaltedTable("batch", 4);
    byte[] row = toBytes("row");
    List<Row> actions =
        List.of(
            Cells.put("a", row),
            new Put(row).addColumn(toBytes("missing"), Q, row),
            new Increment(toBytes("n")).addColumn(F, Q, 5),
            new Append(toBytes("a")).addColumn(F, Q, row),
            new Get(toBytes("n")),
            RowMutations.of(
                List.of(Cells.put("b", row), new Delete(toBytes("b")).addFamily(F, 1))));
    Object[] results = new Object[actions.size()];
    assertThatThrownBy(() -> table.batch(actions, results)).hasMessageContaining("Failed 1 action");
    assertThat(results[1]).isInstanceOf(NoSuchColumnFamilyException.class);
    assertThat(((Result) results[2]).value()).isEqualTo(toBytes(5L));
    assertThat(table.get(new Get(toBytes("a"))).value()).isEqualTo(toBytes("rowrow"));
    assertThat(table.exists(List.of(new Get(toBytes("b")), new Get(row))))
        .containsExactly(true, false);
    CheckAndMutate claim =
        CheckAndMutate.newBuilder(row).ifNotExists(F, Q).build(Cells.put("row", row));
    assertThat(table.checkAndMutate(claim).isSuccess()).isTrue();
    assertThat(table.checkAndMutate(claim).isSuccess()).isFalse();
  }

  @Test
  void endpointsSeeOneRegionButRowsOfTwoBucketsCannotChangeTogether() throws Throwable {
    Table table = NODE.createSaltedTable("numbers", 2);
    Cells.fill(table, 101, i -> toBytes(i - 10L));
    try (AggregationClient client = new AggregationClient(NODE.ports().clientSettings())) {
      LongColumnInterpreter longs = new LongColumnInterpreter();
      assertThat(client.rowCount(table, longs, new Scan())).isEqualTo(101);
      assertThat(client.sum(table, longs, new Scan().addColumn(F, Q))).isEqualTo(4040);
    }
    MultiRowMutationService.BlockingInterface service =
        MultiRowMutationService.newBlockingStub(table.coprocessorService(toBytes("a")));
    assertThat(
            service
                .mutateRows(null, EndpointsIT.puts("a", rowInBucket(true)).build())
                .getProcessed())
        .isTrue();
    assertThatThrownBy(
            () -> service.mutateRows(null, EndpointsIT.puts(rowInBucket(false), "a").build()))
        .hasStackTraceContaining("cannot change together");
    assertThat(Cells.scan(table, new Scan().withStartRow(toBytes("a")))).hasSize(2);
  }

  private static String rowInBucket(boolean ofA) {
    basalt.api.Bucket bucket = basalt.api.Bucket.of(basalt.api.Bytes.of("a"), 2);
    return IntStream.iterate(0, i -> i + 1)
        .mapToObj(i -> "b" + i)
        .filter(row -> bucket.holds(basalt.api.Bytes.of(row)) == ofA)
        .findFirst()
        .orElseThrow();
  }

  @Test
  void administrationSeesOneRegion() throws IOException {
    Table table = NODE.createSaltedTable("kept", 3);
    TableName name = table.getName();
    Cells.fill(table, 50, i -> toBytes(i));
    try (Admin admin = NODE.connection().getAdmin()) {
      assertThat(admin.getRegions(name)).hasSize(1);
      assertThat(table.getRegionLocator().getStartKeys()).hasDimensions(1, 0);
      assertThat(admin.isTableAvailable(name)).isTrue();
      admin.flush(name);
      admin.majorCompact(name);
      assertThat(admin.getCompactionState(name)).isNotNull();
      assertThatThrownBy(() -> admin.split(name, toBytes("00010"))).hasMessageContaining("salted");
      admin.disableTable(name);
      admin.truncateTable(name, true);
      assertThat(Cells.scan(table, new Scan())).isEmpty();
      admin.disableTable(name);
      admin.deleteTable(name);
      assertThatThrownBy(() -> table.get(new Get(Q))).isInstanceOf(TableNotFoundException.class);
    }
  }
}
