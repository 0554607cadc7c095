package basalt.wire.rpc;

import java.util.concurrent.atomic.AtomicLong;

/**
 * What the connections of one server share.
 *
 * @param pendingBytes the size of all calls being received or run
 * @param unsentBytes the size of all replies that clients have yet to read
 */
record Endpoint(
    Reception reception,
    String clusterId,
    RpcLimits limits,
    AtomicLong pendingBytes,
    AtomicLong unsentBytes) {}
