package basalt.acceptance;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.coprocessor.AggregationClient;
import org.apache.hadoop.hbase.client.coprocessor.LongColumnInterpreter;
import org.apache.hadoop.hbase.filter.PrefixFilter;
import org.apache.hadoop.hbase.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.protobuf.generated.ClientProtos.MutationProto.MutationType;
import org.apache.hadoop.hbase.protobuf.generated.MultiRowMutationProtos.MultiRowMutationService;
import org.apache.hadoop.hbase.protobuf.generated.MultiRowMutationProtos.MutateRowsRequest;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class EndpointsIT {
  @AutoClose private static final Node NODE = new Node();
  private static final byte[] ONE = toBytes(1L);

  @Test
  void rowsOfOneRegionChangeTogetherOrNotAtAll() throws Exception {
    Table table = NODE.createTable("transfers", "m");
    MultiRowMutationService.BlockingInterface service =
        MultiRowMutationService.newBlockingStub(table.coprocessorService(toBytes("a")));

    assertThat(service.mutateRows(null, puts("a", "b").build()).getProcessed()).isTrue();
    assertThatThrownBy(() -> service.mutateRows(null, puts("c", "z").build()))
        .hasCauseInstanceOf(DoNotRetryIOException.class);
    assertThat(service.mutateRows(null, putIf("d", toBytes(2L))).getProcessed()).isFalse();
    assertThat(service.mutateRows(null, putIf("e", ONE)).getProcessed()).isTrue();

    assertThat(Cells.scan(table, new Scan()))
        .map(row -> Bytes.toString(row.getRow()))
        .containsExactly("a", "b", "e");
  }

  @Test
  void aggregatesSpanRegions() throws Throwable {
    Table table = NODE.createTable("numbers", "00030", "00060");
    Cells.fill(table, 101, i -> toBytes(i - 10L));
    LongColumnInterpreter longs = new LongColumnInterpreter();
    Supplier<Scan> all = () -> new Scan().addColumn(Node.FAMILY, Cells.QUALIFIER);
    try (AggregationClient client = new AggregationClient(NODE.ports().clientSettings())) {
      assertThat(client.rowCount(table, longs, new Scan())).isEqualTo(101);
      assertThat(
              client.rowCount(table, longs, all.get().setFilter(new PrefixFilter(toBytes("0005")))))
          .isEqualTo(10);
      assertThat(client.min(table, longs, all.get())).isEqualTo(-10);
      assertThat(client.max(table, longs, all.get().withStopRow(toBytes("00050")))).isEqualTo(39);
      assertThat(client.sum(table, longs, all.get())).isEqualTo(4040);
      assertThat(client.avg(table, longs, all.get())).isEqualTo(40);
      assertThat(client.std(table, longs, all.get())).isCloseTo(Math.sqrt(850), within(1e-9));
      // Not the textbook median: this is what the client makes of real HBase's answers too.
      assertThat(client.median(table, longs, all.get())).isEqualTo(45);
    }
  }

  @Test
  void anAggregateMayCoverMoreThanAReplyCouldHold() throws Throwable {
    Table table = NODE.createTable("bulky");
    for (int i = 0; i < 64; i++) {
      table.put(Cells.put("row" + i, new byte[1 << 20]));
    }
    try (AggregationClient client = new AggregationClient(NODE.ports().clientSettings())) {
      assertThat(client.rowCount(table, new LongColumnInterpreter(), new Scan())).isEqualTo(64);
    }
  }

  static MutateRowsRequest.Builder puts(String... rows) throws IOException {
    MutateRowsRequest.Builder request = MutateRowsRequest.newBuilder();
    for (String row : rows) {
      request.addMutationRequest(ProtobufUtil.toMutation(MutationType.PUT, Cells.put(row, ONE)));
    }
    return request;
  }

  private static MutateRowsRequest putIf(String row, byte[] valueOfA) throws IOException {
    return puts(row)
        .addCondition(
            ProtobufUtil.toCondition(
                toBytes("a"), Node.FAMILY, Cells.QUALIFIER, CompareOperator.EQUAL, valueOfA, null))
        .build();
  }
}
