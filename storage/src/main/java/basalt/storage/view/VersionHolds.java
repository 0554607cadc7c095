package basalt.storage.view;

import basalt.runtime.Clock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Has a region's flushes keep the versions that they would drop, while a client may come back for
 * the rest of a row as it was. Safe for many threads.
 */
public final class VersionHolds {
  /** The stock client gives up on a scan after this long. */
  private static final long LINGER_MILLIS = Duration.ofMinutes(20).toMillis();

  private final Clock clock;
  private final AtomicInteger held = new AtomicInteger();
  private volatile long lingersUntilMillis;

  public VersionHolds(Clock clock) {
    this.clock = clock;
  }

  public void acquire() {
    held.incrementAndGet();
  }

  /** Takes whether the scan was ended under its client, in the middle of a row. */
  public void release(boolean mayBeResumed) {
    if (mayBeResumed) {
      lingersUntilMillis = clock.millis() + LINGER_MILLIS;
    }
    held.decrementAndGet();
  }

  public boolean isHeld() {
    return held.get() > 0 || clock.millis() < lingersUntilMillis;
  }
}
