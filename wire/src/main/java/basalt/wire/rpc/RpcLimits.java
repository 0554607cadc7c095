package basalt.wire.rpc;

/**
 * The bounds on what clients can make a server hold.
 *
 * @param maxRequestBytes the largest call
 * @param pendingBytes the total size of calls in progress, past which more are told to retry; also
 *     of unsent replies, past which large ones wait, and connections that do not read are closed
 */
public record RpcLimits(int maxRequestBytes, long pendingBytes, int maxConnections) {}
