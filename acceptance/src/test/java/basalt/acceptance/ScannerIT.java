package basalt.acceptance;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import basalt.bench.peer.BareConnection;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.RowTooBigException;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.ColumnCountGetFilter;
import org.apache.hadoop.hbase.filter.ColumnRangeFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.shaded.protobuf.RequestConverter;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ScannerIT {
  private static final Duration LEASE = Duration.ofSeconds(4);

  @AutoClose
  private static final Node NODE = new Node("128m", "scan.lease=" + LEASE.toSeconds() + "s");

  @Test
  void aLeaseLastsWhileRenewedAndThenExpires() throws Exception {
    Table table = NODE.createTable("leases");
    Cells.fill(table, 100, Bytes::toBytes);
    try (BareConnection bare = NODE.bare();
        ResultScanner stock = table.getScanner(new Scan().setCaching(1))) {
      assertThat(stock.next().value()).isEqualTo(toBytes(0));
      long idle = open(bare, table).getScannerId();
      ClientProtos.ScanResponse opened = open(bare, table);
      assertThat(opened.getTtl()).isEqualTo(LEASE.toMillis());
      long renewed = opened.getScannerId();
      AtomicLong sequence = new AtomicLong();

      await()
          .pollInterval(LEASE.dividedBy(40))
          .during(LEASE.multipliedBy(2))
          .atMost(Duration.ofMinutes(1))
          .until(
              () -> next(bare, renewed, sequence.getAndIncrement(), true).getResultsCount() == 0);

      assertThat(
              next(bare, renewed, sequence.get(), false)
                  .getResults(0)
                  .getCell(0)
                  .getRow()
                  .toStringUtf8())
          .isEqualTo("00001");
      assertThatThrownBy(() -> next(bare, renewed, sequence.get(), false))
          .hasMessageContaining("OutOfOrderScannerNextException");
      assertThatThrownBy(() -> next(bare, idle, 0, false))
          .hasMessageContaining("UnknownScannerException");
      assertThat(stock.next(100))
          .extracting(row -> Bytes.toInt(row.value()))
          .isEqualTo(IntStream.range(1, 100).boxed().toList());
    }
  }

  @Test
  @Timeout(60)
  void anAsynchronousScannerWithSmallPagesNeverStalls() throws Exception {
    int rows = 40;
    Table table =
        NODE.createTable(
            "racing", IntStream.range(1, rows).mapToObj("%05d"::formatted).toArray(String[]::new));
    Cells.fill(table, rows, Bytes::toBytes);
    try (AsyncConnection async =
        ConnectionFactory.createAsyncConnection(table.getConfiguration()).get()) {
      for (int round = 0; round < 50; round++) {
        try (ResultScanner scanner =
            async.getTable(table.getName()).getScanner(new Scan().setMaxResultSize(1))) {
          assertThat(scanner.next(rows + 1)).hasSize(rows);
        }
      }
    }
  }

  @Test
  void anOpeningPageLeavesRoomInTheClientsCache() throws Exception {
    Table table = NODE.createTable("opening");
    Cells.fill(table, 100, i -> new byte[10_000]);
    try (BareConnection bare = NODE.bare()) {
      ClientProtos.ScanResponse opened =
          bare.call(
              "Scan",
              RequestConverter.buildScanRequest(
                  NODE.firstRegion(table), new Scan().setMaxResultSize(200_000), 100, false),
              ClientProtos.ScanResponse.parser());
      assertThat(opened.getResultsCount()).isEqualTo(10);
      ClientProtos.ScanResponse second =
          bare.call(
              "Scan",
              RequestConverter.buildScanRequest(
                  opened.getScannerId(), 100, false, 0, false, false, -1),
              ClientProtos.ScanResponse.parser());
      assertThat(second.getResultsCount()).isEqualTo(20);
    }
  }

  @Test
  void aSlowScanSendsHeartbeatsWithCursors() throws Exception {
    int rows = 3000;
    Table table = NODE.createTable("slow");
    Cells.fill(table, rows, i -> toBytes("a".repeat(50) + (i == rows - 1 ? "b" : "")));
    Filter slow = new ValueFilter(CompareOperator.EQUAL, new RegexStringComparator("(.*a){3}b"));
    try (Connection impatient =
        NODE.connect(
            Map.of("hbase.client.scanner.timeout.period", 2000, "hbase.rpc.timeout", 2000))) {
      List<Result> results =
          Cells.scan(
              impatient.getTable(table.getName()),
              new Scan().setFilter(slow).setNeedCursorResult(true));
      assertThat(results)
          .filteredOn(result -> !result.isCursor())
          .map(Result::getRow)
          .containsExactly(toBytes("02999"));
      assertThat(results)
          .filteredOn(Result::isCursor)
          .map(result -> Bytes.toString(result.getCursor().getRow()))
          .isNotEmpty()
          .isSorted();
    }
  }

  @Test
  void aRowLargerThanTheHeapStreams() throws Exception {
    int columns = 1_000_000;
    byte[] row = toBytes("wide");
    byte[] value = new byte[150];
    Table table = NODE.createTable("wide");
    for (int column = 0; column < columns; ) {
      Put put = new Put(row);
      for (int i = 0; i < 5000; i++) {
        put.addColumn(Node.FAMILY, toBytes(column++), value);
      }
      table.put(put);
    }

    int next = 0;
    try (ResultScanner scanner = table.getScanner(new Scan().setAllowPartialResults(true))) {
      for (Result part : scanner) {
        for (Cell cell : part.rawCells()) {
          assertThat(Bytes.toInt(CellUtil.cloneQualifier(cell))).isEqualTo(next++);
        }
      }
    }
    assertThat(next).isEqualTo(columns);
    assertThat(table.get(new Get(row).addColumn(Node.FAMILY, toBytes(columns - 7))).size()).isOne();
    assertThat(
            table
                .get(
                    new Get(row)
                        .setFilter(
                            new ColumnRangeFilter(toBytes(500_000), true, toBytes(500_010), false)))
                .size())
        .isEqualTo(10);
    Filter manyColumns = new ColumnRangeFilter(null, true, toBytes(45_000), false);
    assertThat(table.get(new Get(row).setFilter(manyColumns)).size()).isEqualTo(45_000);
    // Asked for whole by many at once, it is refused without exhausting the heap.
    List<CompletableFuture<Throwable>> refusals =
        IntStream.range(0, 8)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(
                        () -> catchThrowable(() -> table.get(new Get(row))),
                        task -> new Thread(task).start()))
            .toList();
    assertThat(refusals)
        .map(CompletableFuture::join)
        .hasOnlyElementsOfType(RowTooBigException.class);
  }

  @Test
  void aColumnCountEndsEachRegionAtItsFirstWiderRow() throws Exception {
    Table table = NODE.createTable("counted", "00003");
    Cells.fill(table, 6, Bytes::toBytes);
    table.put(new Put(toBytes("00001")).addColumn(Node.FAMILY, toBytes("second"), toBytes(1)));
    assertThat(Cells.scan(table, new Scan().setFilter(new ColumnCountGetFilter(1))))
        .map(row -> Bytes.toInt(row.value()))
        .containsExactly(0, 1, 3, 4, 5);
  }

  @Test
  void aBatchCannotCutARowThatTheFilterJudgesWhole() throws Exception {
    Table table = NODE.createTable("batched");
    table.put(Cells.put("row", toBytes(1)).addColumn(Node.FAMILY, toBytes("second"), toBytes(2)));
    Filter filter =
        new SingleColumnValueFilter(
            Node.FAMILY, Cells.QUALIFIER, CompareOperator.EQUAL, toBytes(1));
    assertThat(Cells.scan(table, new Scan().setBatch(2).setFilter(filter))).hasSize(1);
    assertThatThrownBy(() -> Cells.scan(table, new Scan().setBatch(1).setFilter(filter)))
        .hasMessageContaining("Remove the batch size");
  }

  private static ClientProtos.ScanResponse open(BareConnection bare, Table table)
      throws IOException {
    return bare.call(
        "Scan",
        RequestConverter.buildScanRequest(NODE.firstRegion(table), new Scan(), 1, false),
        ClientProtos.ScanResponse.parser());
  }

  private static ClientProtos.ScanResponse next(
      BareConnection bare, long scanner, long sequence, boolean renew) throws IOException {
    return bare.call(
        "Scan",
        RequestConverter.buildScanRequest(
            scanner, renew ? 0 : 1, false, sequence, false, renew, -1),
        ClientProtos.ScanResponse.parser());
  }
}
