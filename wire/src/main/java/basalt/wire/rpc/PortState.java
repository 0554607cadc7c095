package basalt.wire.rpc;

import basalt.runtime.Budget;
import basalt.runtime.UnsentReplies;

/**
 * What the connections of one server share.
 *
 * @param calls the memory of all calls being received or run
 * @param unsent the replies that clients have yet to read
 */
record PortState(
    CallerAdmission reception,
    String clusterId,
    RpcLimits limits,
    Budget calls,
    UnsentReplies unsent) {}
