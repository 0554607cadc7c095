package basalt.wire.client;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The moment by which a call must have ended. */
public record Deadline(long atNanos, Duration timeout) {
  private static final Duration LONGEST = Duration.ofDays(365);

  public static Deadline after(Duration timeout) {
    return new Deadline(
        System.nanoTime() + (timeout.compareTo(LONGEST) < 0 ? timeout : LONGEST).toNanos(),
        timeout);
  }

  /** Returns 0 once it has passed. */
  public long remainingMillis() {
    return Math.max(0, TimeUnit.NANOSECONDS.toMillis(atNanos - System.nanoTime()));
  }

  /** Returns this deadline, or an earlier one if that is further off than the limit. */
  public Deadline within(Duration limit) {
    return remainingMillis() <= limit.toMillis() ? this : after(limit);
  }
}
