package basalt.server.coordination;

import basalt.runtime.Clock;
import java.util.concurrent.atomic.AtomicLong;

/** Tells the runs of a node apart, also when they start within one millisecond. */
public final class StartCodes {
  private static final AtomicLong LAST = new AtomicLong();

  private StartCodes() {}

  public static long next(Clock clock) {
    return LAST.updateAndGet(last -> Math.max(last + 1, clock.millis()));
  }
}
