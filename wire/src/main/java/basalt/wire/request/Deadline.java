package basalt.wire.request;

import basalt.runtime.Clock;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The moment by which a call must have ended. */
public record Deadline(Clock clock, long atNanos, Duration timeout) {
  private static final Duration LONGEST = Duration.ofDays(365);

  public static Deadline after(Clock clock, Duration timeout) {
    return new Deadline(
        clock,
        clock.nanos() + (timeout.compareTo(LONGEST) < 0 ? timeout : LONGEST).toNanos(),
        timeout);
  }

  /** Returns 0 once it has passed. */
  public long remainingMillis() {
    return Math.max(0, TimeUnit.NANOSECONDS.toMillis(atNanos - clock.nanos()));
  }

  /** Returns this deadline, or an earlier one if that is further off than the limit. */
  public Deadline within(Duration limit) {
    return remainingMillis() <= limit.toMillis() ? this : after(clock, limit);
  }
}
