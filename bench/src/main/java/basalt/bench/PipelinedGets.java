package basalt.bench;

import static java.util.Objects.requireNonNull;

import basalt.bench.peer.BareConnection;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.codec.KeyValueCodec;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.shaded.protobuf.RequestConverter;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hadoop.hbase.util.Bytes;
import site.ycsb.workloads.CoreWorkload;

/** YCSB's reads on one bare socket: 32 gets go out together, then their replies are read. */
final class PipelinedGets extends Binding {
  static final int DEPTH = 32;
  private static final int HBASE_TRIES = 5;

  private final BareConnection socket;
  private final NavigableMap<byte[], byte[]> regionNames = new TreeMap<>(Bytes.BYTES_COMPARATOR);
  private final Map<Integer, byte[]> rowsInFlight = new HashMap<>();

  private PipelinedGets(Connection connection, TableName name, BareConnection socket)
      throws IOException {
    super(connection, name);
    this.socket = socket;
    try (RegionLocator locator = connection.getRegionLocator(name)) {
      for (HRegionLocation location : locator.getAllRegionLocations()) {
        regionNames.put(location.getRegion().getStartKey(), location.getRegion().getRegionName());
      }
    }
  }

  /** HBase now and then leaves a pipelined call unanswered, so it gets more tries. */
  static Sample measure(Trial trial) throws Exception {
    for (int triesLeft = trial.peer() == Peer.HBASE ? HBASE_TRIES : 1; ; ) {
      try {
        return measureOnce(trial);
      } catch (ExecutionException e) {
        if (--triesLeft == 0 || !(e.getCause() instanceof SocketTimeoutException)) {
          throw e;
        }
        System.err.println("HBase did not answer a call. The line starts again.");
      }
    }
  }

  private static Sample measureOnce(Trial trial) throws Exception {
    TableName name = trial.table().loaded();
    CoreWorkload workload = trial.table().workload(Map.of("read", 1.0));
    try (BareConnection socket =
        new BareConnection(trial.meter().servers().get(0).ports().rpc(), true)) {
      PipelinedGets gets = new PipelinedGets(trial.connection(), name, socket);
      return trial
          .meter()
          .warmUpAndMeasure(
              1,
              () -> {
                for (int i = 0; i < DEPTH; i++) {
                  workload.doTransaction(gets, null);
                }
                for (int i = 0; i < DEPTH; i++) {
                  gets.checkNextReply();
                }
                return DEPTH;
              });
    }
  }

  @Override
  void get(byte[] row) throws IOException {
    byte[] region = requireNonNull(regionNames.floorEntry(row)).getValue();
    rowsInFlight.put(
        socket.send(
            "Get",
            RequestConverter.buildGetRequest(region, new Get(row).addFamily(UserTable.FAMILY))),
        row);
  }

  /** A server may put the cells in the message or in a block after it. */
  private void checkNextReply() throws IOException {
    BareConnection.Reply reply = socket.receive();
    ClientProtos.Result message = reply.read(ClientProtos.GetResponse.parser()).getResult();
    Result result = ProtobufUtil.toResult(message, new KeyValueCodec().getDecoder(reply.rest()));
    CheckedValues.check(requireNonNull(rowsInFlight.remove(reply.header().getCallId())), result);
  }
}
