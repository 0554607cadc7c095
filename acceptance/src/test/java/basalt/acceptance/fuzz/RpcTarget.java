package basalt.acceptance.fuzz;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.bench.peer.BareConnection;
import basalt.bench.peer.Ports;
import basalt.server.Server;
import basalt.server.settings.Settings;
import com.code_intelligence.jazzer.api.BugDetectors;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.codec.Codec;
import org.apache.hadoop.hbase.codec.KeyValueCodec;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.ParseFilter;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.shaded.protobuf.RequestConverter;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;

/** Any frame gets a reply from a server in this process, and never one that blames the server. */
public final class RpcTarget {
  private static final byte[] F = toBytes("f");
  private static int port;
  private static BareConnection connection;

  private RpcTarget() {}

  public static void fuzzerInitialize() throws IOException {
    Server server =
        Server.start(Settings.of(Map.of("data", "data", "port", "0", "zookeeper.port", "0")));
    port = server.name().port();
    TableName name = TableName.valueOf("fuzzed");
    try (Connection client =
        ConnectionFactory.createConnection(
            new Ports(server.zooKeeperPort(), port, 0, 0).clientSettings())) {
      client
          .getAdmin()
          .createTable(
              TableDescriptorBuilder.newBuilder(name)
                  .setColumnFamily(ColumnFamilyDescriptorBuilder.of(F))
                  .build());
      FuzzIT.addSeeds(seeds(client.getAdmin().getRegions(name).get(0).getRegionName()));
    }
    BugDetectors.allowNetworkConnections((host, target) -> target == port);
    connection = new BareConnection(port, true);
  }

  public static void fuzzerTestOneInput(byte[] frame) throws IOException {
    connection.output().writeInt(frame.length);
    connection.output().write(frame);
    RPCProtos.ResponseHeader reply = connection.receive().header();
    assertThat(reply.toString()).doesNotContain("Internal error");
    if (reply.getCallId() == -1) {
      connection.close();
      connection = new BareConnection(port, true);
    }
  }

  private static List<byte[]> seeds(byte[] region) throws IOException {
    Filter filter =
        new ParseFilter()
            .parseFilterString(
                "PrefixFilter('f') AND (ValueFilter(=, 'substring:f') OR ColumnPrefixFilter('f'))");
    Put put = new Put(F).addColumn(F, F, toBytes(1L));
    ClientProtos.RegionAction.Builder batch =
        ClientProtos.RegionAction.newBuilder()
            .setRegion(
                RequestConverter.buildRegionSpecifier(
                    HBaseProtos.RegionSpecifier.RegionSpecifierType.REGION_NAME, region));
    batch
        .addActionBuilder()
        .setMutation(
            ProtobufUtil.toMutationNoData(ClientProtos.MutationProto.MutationType.PUT, put));
    batch.addActionBuilder().setIndex(1).setGet(ProtobufUtil.toGet(new Get(F)));
    return List.of(
        frame(
            "Get",
            RequestConverter.buildGetRequest(region, new Get(F).addColumn(F, F).setFilter(filter))),
        frame("Mutate", RequestConverter.buildMutateRequest(region, put)),
        frame("Mutate", RequestConverter.buildMutateRequest(region, new Delete(F).addColumn(F, F))),
        frame(
            "Mutate",
            RequestConverter.buildMutateRequest(region, new Increment(F).addColumn(F, F, 1), 0, 0)),
        frame(
            "Scan",
            RequestConverter.buildScanRequest(
                region, new Scan().setReversed(true).setFilter(filter), 10, true)),
        frame(
            "Multi",
            ClientProtos.MultiRequest.newBuilder().addRegionAction(batch).build(),
            put.get(F, F).get(0)));
  }

  private static byte[] frame(String method, Message request, Cell... cells) throws IOException {
    ByteArrayOutputStream block = new ByteArrayOutputStream();
    Codec.Encoder encoder = new KeyValueCodec().getEncoder(block);
    for (Cell cell : cells) {
      encoder.write(cell);
    }
    ByteArrayOutputStream frame = new ByteArrayOutputStream();
    RPCProtos.RequestHeader.newBuilder()
        .setCallId(1)
        .setMethodName(method)
        .setRequestParam(true)
        .setCellBlockMeta(RPCProtos.CellBlockMeta.newBuilder().setLength(block.size()))
        .build()
        .writeDelimitedTo(frame);
    request.writeDelimitedTo(frame);
    block.writeTo(frame);
    return frame.toByteArray();
  }
}
