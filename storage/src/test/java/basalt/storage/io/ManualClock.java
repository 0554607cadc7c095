package basalt.storage.io;

import basalt.runtime.Clock;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that moves only when told to. */
public final class ManualClock implements Clock {
  private final AtomicLong millis = new AtomicLong(1_000_000);

  @Override
  public long millis() {
    return millis.get();
  }

  /** Moves the clock; backwards if the amount is negative. */
  public void advance(long byMillis) {
    millis.addAndGet(byMillis);
  }
}
