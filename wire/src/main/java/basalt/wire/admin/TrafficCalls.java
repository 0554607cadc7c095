package basalt.wire.admin;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.admin.Admin;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.NodeStatusCodec;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.TrafficSample;
import basalt.api.codec.UntaggedReader;
import basalt.api.codec.UntaggedWriter;
import basalt.wire.Protos;
import basalt.wire.rpc.MessageService;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hbase.thirdparty.com.google.protobuf.BytesValue;
import org.apache.hbase.thirdparty.com.google.protobuf.Int64Value;

/** The methods that Basalt adds to MasterService for traffic, status and queries, both ends. */
final class TrafficCalls {
  private static final String METHOD = "BasaltTraffic";
  private static final String STATUS_METHOD = "BasaltStatus";
  private static final String CANCEL_METHOD = "BasaltCancelQuery";
  private static final String CUTS_METHOD = "BasaltCutPoints";

  private TrafficCalls() {}

  static void register(MessageService service, Admin admin) {
    service.onBytes(STATUS_METHOD, none -> NodeStatusCodec.encode(admin.status()));
    service.onBytes(CANCEL_METHOD, id -> Bytes.of(admin.cancelQuery(id.toLong()) ? 1 : 0));
    service.onBytes(CUTS_METHOD, request -> cutPoints(admin, request));
    service.on(
        METHOD,
        Int64Value.parser(),
        millis ->
            BytesValue.of(
                Protos.byteString(
                    TrafficSample.encode(admin.traffic(Duration.ofMillis(millis.getValue()))))));
  }

  static List<TrafficSample> ask(MasterCalls calls, Duration period) {
    return TrafficSample.decode(
        Protos.bytes(
            calls
                .ask(
                    METHOD,
                    Int64Value.newBuilder().setValue(TimeUnit.MILLISECONDS.convert(period)),
                    BytesValue.parser())
                .getValue()));
  }

  private static Bytes cutPoints(Admin admin, Bytes request) {
    Map.Entry<Bytes, Integer> asked =
        UntaggedReader.read(
            request,
            () -> "The request is malformed.",
            in -> Map.entry(in.getBytes(), in.getInt()));
    RegionLocation location =
        admin
            .findRegion(asked.getKey())
            .orElseThrow(
                () ->
                    ErrorCode.REGION_NOT_FOUND.exception(
                        "Region %s does not exist.", asked.getKey().brief()));
    UntaggedWriter out = new UntaggedWriter();
    return out.putList(admin.cutPoints(location.region(), asked.getValue()), out::putKey).toBytes();
  }

  static List<Bytes> askCutPoints(MasterCalls calls, RegionInfo region, int parts) {
    return UntaggedReader.read(
        calls.askBytes(
            CUTS_METHOD, new UntaggedWriter().putBytes(region.name()).putInt(parts).toBytes()),
        () -> "A region's cut points are malformed.",
        in -> in.getList(in::getKey));
  }

  static boolean cancelQuery(MasterCalls calls, long id) {
    return calls.askBytes(CANCEL_METHOD, Bytes.of(id)).toLong() == 1;
  }

  static List<NodeStatus> askStatus(MasterCalls calls) {
    return NodeStatusCodec.decode(calls.askBytes(STATUS_METHOD, Bytes.EMPTY));
  }
}
