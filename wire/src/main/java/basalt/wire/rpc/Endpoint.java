package basalt.wire.rpc;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/**
 * What the connections of one server share.
 *
 * @param pendingBytes the size of all calls being received or run
 * @param unsentBytes the size of all replies that clients have yet to read
 */
record Endpoint(
    Map<String, Service> services,
    String clusterId,
    RpcLimits limits,
    AtomicLong pendingBytes,
    AtomicLong unsentBytes) {
  static Endpoint of(List<Service> services, String clusterId, RpcLimits limits) {
    return new Endpoint(
        services.stream().collect(Collectors.toUnmodifiableMap(Service::name, service -> service)),
        clusterId,
        limits,
        new AtomicLong(),
        new AtomicLong());
  }
}
