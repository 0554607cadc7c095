package basalt.bench;

import java.util.Locale;

/**
 * What one measured phase came to.
 *
 * @param p99Millis of one call by the client: a whole batch or scan where the line has those
 * @param cpuMicros of the server, per operation
 */
record Sample(double perSecond, double p99Millis, double cpuMicros) {
  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%,12.1f ops/s  p99 %9.2f ms  %,12.2f us CPU/op",
        perSecond,
        p99Millis,
        cpuMicros);
  }
}
