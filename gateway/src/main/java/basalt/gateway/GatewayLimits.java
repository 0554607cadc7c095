package basalt.gateway;

import java.time.Duration;

/**
 * The bounds of the HTTP and Thrift ports.
 *
 * @param maxConnections for each port
 * @param memoryBytes for all calls and scanners together
 * @param patience how long a request, or a piece of a reply, may take to travel
 */
public record GatewayLimits(
    int maxConnections,
    int maxScanners,
    int maxMessageBytes,
    long memoryBytes,
    Duration scannerIdleTime,
    Duration patience) {}
