package basalt.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.bench.peer.BareConnection;
import basalt.bench.peer.Launch;
import basalt.bench.peer.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterBase;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.apache.hadoop.hbase.filter.SkipFilter;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.shaded.protobuf.RequestConverter;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each fault gets a quick answer, on a small heap, and another client notices nothing. */
class BadInputIT {
  @AutoClose private static final Node NODE = new Node("192m");
  private static Table table;
  private static byte[] region;

  @BeforeAll
  static void createTable() throws IOException {
    table = NODE.createTable("bystander");
    region = NODE.firstRegion(table);
  }

  @AfterEach
  void anotherClientIsServed() throws IOException {
    byte[] value = toBytes(UUID.randomUUID().toString());
    table.put(Cells.put("probe", value));
    assertThat(Cells.get(table, "probe")).isEqualTo(value);
  }

  @Test
  void anotherProtocolIsToldSoAndClosed() throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), NODE.ports().rpc())) {
      socket.setSoTimeout(10_000);
      socket.getOutputStream().write(toBytes("GET / HTTP/1.1\r\n\r\n"));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .contains("FatalConnectionException");
    }
  }

  @Test
  void garbageFramesGetAnError() throws IOException {
    Random random = new Random(1);
    for (int i = 0; i < 200; i++) {
      byte[] frame = new byte[random.nextInt(300)];
      random.nextBytes(frame);
      try (BareConnection bare = NODE.bare()) {
        bare.output().writeInt(frame.length);
        bare.output().write(frame);
        assertThat(bare.receive().header().hasException()).as("frame %d", i).isTrue();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 1 << 30, Integer.MAX_VALUE})
  void anOversizedFrameIsRefusedBeforeItArrives(int length) throws IOException {
    try (BareConnection bare = NODE.bare()) {
      bare.output().writeInt(length);
      bare.output().write(new byte[64]);
      assertThat(bare.receive().header().getException().getStackTrace()).contains("" + length);
    }
  }

  @Test
  void repliesThatNoOneReadsDoNotPileUp() throws IOException {
    int calls = 500;
    byte[] megabyte = new byte[1 << 20];
    table.put(Cells.put("large", megabyte));
    try (BareConnection bare = NODE.bare()) {
      for (int i = 0; i < calls; i++) {
        bare.send("Get", RequestConverter.buildGetRequest(region, new Get(toBytes("large"))));
      }
      bare.output().flush();
      for (int i = 0; i < 200; i++) {
        anotherClientIsServed();
      }
      for (int i = 0; i < calls; i++) {
        assertThat(
                bare.receive()
                    .read(ClientProtos.GetResponse.parser())
                    .getResult()
                    .getCell(0)
                    .getValue()
                    .size())
            .isEqualTo(megabyte.length);
      }
    }
  }

  @Test
  void aRowKeyMayHave32767BytesAndNoMore() throws IOException {
    String longest = "k".repeat(Short.MAX_VALUE);
    ClientProtos.MutateRequest.Builder request =
        RequestConverter.buildMutateRequest(region, Cells.put(longest, toBytes(1))).toBuilder();
    try (BareConnection bare = NODE.bare()) {
      assertThat(
              bare.call("Mutate", request.build(), ClientProtos.MutateResponse.parser())
                  .getProcessed())
          .isTrue();
      request.getMutationBuilder().setRow(ByteString.copyFromUtf8(longest + "k"));
      assertThatThrownBy(
              () -> bare.call("Mutate", request.build(), ClientProtos.MutateResponse.parser()))
          .hasMessageContainingAll("DoNotRetryIOException", "32767");
    }
    assertThat(Cells.scan(table, new Scan().withStartRow(toBytes("k")).withStopRow(toBytes("l"))))
        .hasSize(1);
  }

  @Test
  void aCellOverTenMegabytesIsRefused() throws IOException {
    try (Connection lax = NODE.connect(Map.of("hbase.client.keyvalue.maxsize", 0))) {
      Table unchecked = lax.getTable(table.getName());
      unchecked.put(Cells.put("under", new byte[10_000_000]));
      assertThatThrownBy(() -> unchecked.put(Cells.put("over", new byte[11_000_000])))
          .isInstanceOf(DoNotRetryIOException.class)
          .hasMessageContaining("10485760");
    }
    assertThat(Cells.get(table, "under")).hasSize(10_000_000);
    assertThat(Cells.get(table, "over")).isNull();
  }

  @Test
  void aTableMaySetItsOwnCellLimit() throws IOException {
    try (Node node = new Node("192m", "cell.max.size=2kb")) {
      Table strict = tableWithCellLimit(node, 1000);
      strict.put(Cells.put("row", new byte[900]));
      assertThatThrownBy(() -> strict.put(Cells.put("row", new byte[1000])))
          .hasMessageContaining("limit of 1000");
      Append more =
          new Append(toBytes("row")).addColumn(Node.FAMILY, Cells.QUALIFIER, new byte[500]);
      assertThatThrownBy(() -> strict.append(more)).hasMessageContaining("limit of 1000");

      Table unlimited = tableWithCellLimit(node, 0);
      unlimited.put(Cells.put("row", new byte[3000]));
      assertThat(unlimited.append(more).value()).hasSize(3500);
    }
  }

  private static Table tableWithCellLimit(Node node, int bytes) throws IOException {
    return node.createTable(
        TableDescriptorBuilder.newBuilder(TableName.valueOf("limit" + bytes))
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of(Node.FAMILY))
            .setValue("hbase.server.keyvalue.maxsize", "" + bytes)
            .build());
  }

  @Test
  void theSummaryOfABatchNamesTheExceptionClass() {
    Put lost = new Put(toBytes("row")).addColumn(toBytes("none"), Cells.QUALIFIER, toBytes(1));
    assertThatThrownBy(() -> table.put(List.of(lost)))
        .hasMessageContaining("NoSuchColumnFamilyException");
  }

  @Test
  void filtersThatCannotRunFailTheirCallOnly() throws IOException {
    table.put(Cells.put("letters", toBytes("a".repeat(100))));
    Filter deep = new KeyOnlyFilter();
    for (int i = 0; i < 200; i++) {
      deep = new SkipFilter(deep);
    }
    Map.of(
            deep,
            "more than 100 deep",
            new FilterBase() {},
            "BadInputIT$1",
            new ValueFilter(CompareOperator.EQUAL, new RegexStringComparator("(.*a){30}b")),
            "backtracks too much")
        .forEach(
            (filter, cause) ->
                assertThatThrownBy(() -> table.get(new Get(toBytes("letters")).setFilter(filter)))
                    .isInstanceOf(DoNotRetryIOException.class)
                    .hasMessageContaining(cause));
  }

  @Test
  void aCallThatBasaltLacksIsNamed() {
    assertThatThrownBy(() -> NODE.connection().getAdmin().isRpcThrottleEnabled())
        .isInstanceOf(DoNotRetryIOException.class)
        .hasMessageContaining("IsRpcThrottleEnabled");
  }

  @Test
  void aFolderInUseGetsOneLine() throws Exception {
    assertRefused(NODE.launch(NODE.data(), Ports.free()), NODE.data().toString());
  }

  @Test
  void aPortInUseGetsOneLine(@TempDir Path data) throws Exception {
    Ports free = Ports.free();
    Ports taken = NODE.ports();
    assertRefused(
        NODE.launch(
            data, new Ports(taken.zooKeeper(), free.rpc(), free.auxiliary(), free.thrift())),
        "" + taken.zooKeeper());
    assertRefused(
        NODE.launch(
            data, new Ports(free.zooKeeper(), taken.rpc(), free.auxiliary(), free.thrift())),
        "" + taken.rpc());
  }

  private static void assertRefused(Launch launch, String culprit) throws Exception {
    Program second = Program.run(launch.command());
    assertThat(second.exitCode()).isNotZero();
    assertThat(second.output())
        .hasLineCount(1)
        .contains(culprit, "in use")
        .doesNotContain("Exception");
  }
}
