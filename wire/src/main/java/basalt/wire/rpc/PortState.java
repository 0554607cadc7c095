package basalt.wire.rpc;

import basalt.runtime.Budget;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What the connections of one server share.
 *
 * @param calls the memory of all calls being received or run
 * @param unsentBytes the size of all replies that clients have yet to read
 */
record PortState(
    CallerAdmission reception,
    String clusterId,
    RpcLimits limits,
    Budget calls,
    AtomicLong unsentBytes) {}
