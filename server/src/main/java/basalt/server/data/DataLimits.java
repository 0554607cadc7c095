package basalt.server.data;

/**
 * The bounds on reads in progress.
 *
 * @param scanLeaseMillis how long a scanner stays open without a call
 */
public record DataLimits(int scanLeaseMillis, int maxScanners) {}
