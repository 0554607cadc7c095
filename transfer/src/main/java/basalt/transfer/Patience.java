package basalt.transfer;

import basalt.runtime.Clock;
import java.util.concurrent.TimeUnit;

/** Paces one wait for something that may take hours, and has it reported every few seconds. */
final class Patience {
  private static final long SHORTEST_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
  private static final long LONGEST_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long REPORT_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Runnable report;
  private final long startNanos = Clock.SYSTEM.nanos();
  private long reportedNanos = startNanos;

  /** The report may throw to end the wait. */
  Patience(Runnable report) {
    this.report = report;
  }

  /** Pauses for a tenth of the time so far, within limits. Returns whether it has reported. */
  boolean pause() {
    long nowNanos = Clock.SYSTEM.nanos();
    Clock.SYSTEM.pause(
        Math.max(SHORTEST_NANOS, Math.min(LONGEST_NANOS, (nowNanos - startNanos) / 10)));
    if (nowNanos - reportedNanos < REPORT_NANOS) {
      return false;
    }
    reportedNanos = nowNanos;
    report.run();
    return true;
  }

  long waitedMillis() {
    return TimeUnit.NANOSECONDS.toMillis(Clock.SYSTEM.nanos() - startNanos);
  }
}
