package basalt.wire.admin;

import basalt.api.Bytes;
import basalt.api.admin.Admin;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.NodeStatusCodec;
import basalt.api.admin.TrafficSample;
import basalt.wire.Protos;
import basalt.wire.rpc.MessageService;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hbase.thirdparty.com.google.protobuf.BytesValue;
import org.apache.hbase.thirdparty.com.google.protobuf.Int64Value;

/** The methods that Basalt adds to MasterService for traffic and status, both ends. */
final class TrafficCalls {
  private static final String METHOD = "BasaltTraffic";
  private static final String STATUS_METHOD = "BasaltStatus";

  private TrafficCalls() {}

  static void register(MessageService service, Admin admin) {
    service.onBytes(STATUS_METHOD, none -> NodeStatusCodec.encode(admin.status()));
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

  static List<NodeStatus> askStatus(MasterCalls calls) {
    return NodeStatusCodec.decode(calls.askBytes(STATUS_METHOD, Bytes.EMPTY));
  }
}
