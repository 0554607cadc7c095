package basalt.acceptance;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.bench.peer.BareConnection;
import basalt.bench.peer.BareConnection.Reply;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.shaded.protobuf.RequestConverter;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Clients that ask for more than the server has memory for, and are late to read it. */
class SlowReadersIT {

  private static final int CLIENTS = 80;
  private static final byte[] ROW = toBytes("row");

  @AutoClose private final Node node = new Node("256m");

  @ParameterizedTest
  @CsvSource({
    "Get, 9000000, 1, true, false",
    "Get, 9000000, 1, true, true",
    "Get, 9000000, 1, false, false",
    "Get, 400000, 40, true, false",
    "Scan, 9000000, 1, true, false",
    "Scan, 9000000, 1, true, true",
    "Mutate, 5000000, 1, true, false"
  })
  void theirRepliesWaitAndSmallCallsGoOn(
      String method, int valueBytes, int callsEach, boolean cellBlocks, boolean isSalted)
      throws Exception {
    Table table = isSalted ? node.createSaltedTable("slow", 4) : node.createTable("slow");
    table.put(List.of(Cells.put("row", new byte[valueBytes]), Cells.put("small", new byte[1])));
    Message request = requestOf(method, node.firstRegion(table));
    List<BareConnection> clients = new ArrayList<>();
    while (clients.size() < CLIENTS) {
      BareConnection client = new BareConnection(node.ports().rpc(), cellBlocks);
      clients.add(client);
      for (int call = 0; call < callsEach; call++) {
        client.send(method, request);
      }
      client.output().flush();
    }
    Thread.sleep(1500);
    assertThat(Cells.get(table, "small")).hasSize(1);

    List<Reply> failures = new CopyOnWriteArrayList<>();
    List<Integer> sizes =
        Flood.of(CLIENTS, (end, number) -> receive(clients.get(number), callsEach, failures));

    assertThat(failures)
        .extracting(reply -> reply.header().getException())
        .noneMatch(RPCProtos.ExceptionResponse::getDoNotRetry);
    assertThat(sizes).isNotEmpty().allMatch(size -> size > valueBytes);
  }

  private static Message requestOf(String method, byte[] region) throws IOException {
    return switch (method) {
      case "Get" -> RequestConverter.buildGetRequest(region, new Get(ROW));
      case "Scan" -> RequestConverter.buildScanRequest(region, new Scan(), 1, true);
      default ->
          RequestConverter.buildMutateRequest(
              region, new Append(ROW).addColumn(Node.FAMILY, Cells.QUALIFIER, new byte[1]), 0, 0);
    };
  }

  /** Returns the size of each success. The server may close a client that has stalled. */
  private static List<Integer> receive(BareConnection client, int calls, List<Reply> failures)
      throws IOException {
    List<Integer> sizes = new ArrayList<>();
    try (client) {
      for (int call = 0; call < calls; call++) {
        Reply reply = client.receive();
        if (reply.header().hasException()) {
          failures.add(reply);
        } else {
          sizes.add(reply.rest().available());
        }
      }
    } catch (EOFException | SocketException closed) {
      return sizes;
    }
    return sizes;
  }
}
