package basalt.acceptance;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.bench.peer.BareConnection;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.shaded.protobuf.RequestConverter;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.apache.hbase.thirdparty.com.google.protobuf.UnknownFieldSet;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Slow reads stop once their client has given up, so that its retries do not take every worker. */
class AbandonedCallIT {
  @AutoClose private static final Node NODE = new Node();
  private static final int ROWS = 1000;
  private static final Filter SLOW =
      new ValueFilter(CompareOperator.EQUAL, new RegexStringComparator("(.*a){3}b"));
  private static HBaseProtos.RegionSpecifier region;

  @BeforeAll
  static void fill() throws IOException {
    Table table = NODE.createTable("slow");
    Cells.fill(table, ROWS, i -> toBytes("a".repeat(50)));
    region =
        RequestConverter.buildRegionSpecifier(
            HBaseProtos.RegionSpecifier.RegionSpecifierType.REGION_NAME, NODE.firstRegion(table));
  }

  @Test
  void aBatchLeavesItsLaterGetsUndone() throws IOException {
    ClientProtos.RegionAction.Builder gets =
        ClientProtos.RegionAction.newBuilder().setRegion(region);
    for (int i = 0; i < ROWS; i++) {
      gets.addActionBuilder()
          .setIndex(i)
          .setGet(ProtobufUtil.toGet(new Get(toBytes("00000")).setFilter(SLOW)));
    }
    ClientProtos.RegionActionResult results =
        callBriefly("Multi", ClientProtos.MultiRequest.newBuilder().addRegionAction(gets).build())
            .read(ClientProtos.MultiResponse.parser())
            .getRegionActionResult(0);
    assertThat(results.getResultOrException(0).hasResult()).isTrue();
    assertThat(results.getResultOrException(ROWS - 1).getException().getName())
        .endsWith("MultiActionResultTooLarge");
  }

  @Test
  void anAggregateFails() throws IOException {
    ByteString scan = ProtobufUtil.toScan(new Scan().setFilter(SLOW)).toByteString();
    ClientProtos.CoprocessorServiceRequest.Builder request =
        ClientProtos.CoprocessorServiceRequest.newBuilder().setRegion(region);
    request
        .getCallBuilder()
        .setRow(ByteString.EMPTY)
        .setServiceName("AggregateService")
        .setMethodName("GetRowNum")
        .setRequest(
            UnknownFieldSet.newBuilder().mergeLengthDelimitedField(2, scan).build().toByteString());
    BareConnection.Reply reply = callBriefly("ExecService", request.build());
    assertThatThrownBy(() -> reply.read(ClientProtos.CoprocessorServiceResponse.parser()))
        .hasMessageContaining("hbase.rpc.timeout");
  }

  /** Claims to wait for a millisecond, but stays for the answer. */
  private static BareConnection.Reply callBriefly(String method, Message request)
      throws IOException {
    ByteArrayOutputStream frame = new ByteArrayOutputStream();
    RPCProtos.RequestHeader.newBuilder()
        .setCallId(0)
        .setMethodName(method)
        .setRequestParam(true)
        .setTimeout(1)
        .build()
        .writeDelimitedTo(frame);
    request.writeDelimitedTo(frame);
    try (BareConnection bare = NODE.bare()) {
      bare.output().writeInt(frame.size());
      frame.writeTo(bare.output());
      return bare.receive();
    }
  }
}
