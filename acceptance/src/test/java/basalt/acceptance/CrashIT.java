package basalt.acceptance;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import basalt.bench.peer.BareConnection;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.shaded.protobuf.RequestConverter;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What survives when the real process is killed or suspended. */
class CrashIT {
  private static final byte[] OTHER_FAMILY = toBytes("g");
  private static final int WRITERS = 4;
  private static final Map<String, Object> NO_RETRIES =
      Map.of("hbase.client.retries.number", 0, "zookeeper.recovery.retry", 0);

  @AutoClose private final Node node = new Node();

  @Test
  void killedUnderLoadItKeepsEveryAcknowledgedRowWhole() throws Exception {
    TableName name = createFlushingTable();
    Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    for (int round = 0; round < 3; round++) {
      writeUntilKilled(name, "round" + round, WRITERS, Durability.USE_DEFAULT, acknowledged);
      assertThat(new HashSet<>(wholeRows(name)).containsAll(acknowledged))
          .as("every acknowledged row is there")
          .isTrue();
    }
  }

  @Test
  void whatSurvivesOfUnsyncedWritesIsAPrefix() throws Exception {
    TableName name = createFlushingTable();
    writeUntilKilled(name, "async", 1, Durability.ASYNC_WAL, ConcurrentHashMap.newKeySet());
    List<String> rows = wholeRows(name);
    assertThat(rows)
        .isNotEmpty()
        .isEqualTo(IntStream.range(0, rows.size()).mapToObj(i -> rowKey(0, "async", i)).toList());
  }

  @ParameterizedTest
  @CsvSource({"false, true", "true, true", "false, false"})
  void aResentIncrementOrAppendCountsOnceAcrossARestart(boolean flushed, boolean killed)
      throws Exception {
    Table table = node.createTable("nonces");
    byte[] region = node.firstRegion(table);
    List<ClientProtos.MutateRequest> requests =
        List.of(
            RequestConverter.buildMutateRequest(
                region,
                new Increment(toBytes("count")).addColumn(Node.FAMILY, Cells.QUALIFIER, 5),
                7,
                1),
            RequestConverter.buildMutateRequest(
                region,
                new Append(toBytes("text")).addColumn(Node.FAMILY, Cells.QUALIFIER, toBytes("x")),
                7,
                2));
    byte[][] firstAnswers = {toBytes(5L), toBytes("x")};
    assertThat(send(requests)).containsExactly(firstAnswers);
    assertThat(send(requests)).containsExactly(firstAnswers);
    table.incrementColumnValue(toBytes("count"), Node.FAMILY, Cells.QUALIFIER, 100);
    if (flushed) {
      node.connection().getAdmin().flush(table.getName());
    }
    if (killed) {
      node.kill();
    } else {
      node.stop();
    }
    node.start();

    assertThat(send(requests)).containsExactly(firstAnswers);
    Table reopened = node.connection().getTable(table.getName());
    assertThat(Cells.get(reopened, "count")).isEqualTo(toBytes(105L));
    assertThat(Cells.get(reopened, "text")).isEqualTo(toBytes("x"));
  }

  /** {@code -Dsuspend.seconds=300} makes it a long sleep. */
  @Test
  void aSuspendedNodeCarriesOn() throws Exception {
    Table table = node.createTable("laptop");
    table.put(Cells.put("before", toBytes(1)));
    String pid = "" + node.process().pid();
    Duration silence = Duration.ofSeconds(Integer.getInteger("suspend.seconds", 3));
    Program.succeed("sh", "-c", "kill -STOP " + pid);
    // The signal may take a while to reach every thread.
    await().atMost(silence.plusMinutes(1)).untilAsserted(() -> assertSilentFor(silence));
    Program.succeed("sh", "-c", "kill -CONT " + pid);

    table.put(Cells.put("after", toBytes(2)));
    node.createTable("awake");
    try (Connection fresh = node.connect(Map.of())) {
      assertThat(Cells.scan(fresh.getTable(table.getName()), new Scan())).hasSize(2);
    }
  }

  private void assertSilentFor(Duration silence) throws IOException {
    try (Socket probe = new Socket(InetAddress.getLoopbackAddress(), node.ports().rpc())) {
      probe.setSoTimeout(Math.toIntExact(silence.toMillis()));
      probe.getOutputStream().write(toBytes("Regist"));
      assertThatThrownBy(() -> probe.getInputStream().read())
          .isInstanceOf(SocketTimeoutException.class);
    }
  }

  private List<byte[]> send(List<ClientProtos.MutateRequest> requests) throws IOException {
    List<byte[]> values = new ArrayList<>();
    try (BareConnection bare = node.bare()) {
      for (ClientProtos.MutateRequest request : requests) {
        values.add(
            ProtobufUtil.toResult(
                    bare.call("Mutate", request, ClientProtos.MutateResponse.parser()).getResult())
                .value());
      }
    }
    return values;
  }

  /** Its memtables are so small that a kill is likely to meet a flush or a compaction. */
  private TableName createFlushingTable() throws IOException {
    TableDescriptor table =
        TableDescriptorBuilder.newBuilder(TableName.valueOf("crash"))
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of(Node.FAMILY))
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of(OTHER_FAMILY))
            .setMemStoreFlushSize(1 << 20)
            .build();
    return node.createTable(table, "2").getName();
  }

  private void writeUntilKilled(
      TableName name, String round, int writers, Durability durability, Set<String> acknowledged)
      throws Exception {
    int goal = acknowledged.size() + 3000;
    ExecutorService pool = Executors.newFixedThreadPool(writers);
    try (Connection connection = node.connect(NO_RETRIES)) {
      List<Future<?>> running = new ArrayList<>();
      for (int i = 0; i < writers; i++) {
        int writer = i;
        running.add(
            pool.submit(
                () -> {
                  Table table = connection.getTable(name);
                  for (int sequence = 0; ; sequence++) {
                    String row = rowKey(writer, round, sequence);
                    table.put(
                        Cells.put(row, valueOf(row))
                            .addColumn(OTHER_FAMILY, Cells.QUALIFIER, valueOf(row))
                            .setDurability(durability));
                    acknowledged.add(row);
                  }
                }));
      }
      await().atMost(Duration.ofMinutes(1)).until(() -> acknowledged.size() > goal);
      node.kill();
      running.forEach(
          writer -> assertThatThrownBy(writer::get).hasCauseInstanceOf(IOException.class));
    } finally {
      pool.shutdownNow();
    }
    node.start();
  }

  private List<String> wholeRows(TableName name) throws IOException {
    List<String> rows = new ArrayList<>();
    for (Result result : Cells.scan(node.connection().getTable(name), new Scan())) {
      String row = Bytes.toString(result.getRow());
      assertThat(result.listCells())
          .as(row)
          .map(CellUtil::cloneValue)
          .containsExactly(valueOf(row), valueOf(row));
      rows.add(row);
    }
    return rows;
  }

  private static String rowKey(int writer, String round, int sequence) {
    return "%d-%s-%07d".formatted(writer, round, sequence);
  }

  private static byte[] valueOf(String row) {
    return toBytes(row.repeat(100));
  }
}
