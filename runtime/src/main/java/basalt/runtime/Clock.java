package basalt.runtime;

import java.util.concurrent.locks.LockSupport;

/** The only way to the time. Safe for many threads. */
@FunctionalInterface
public interface Clock {
  Clock SYSTEM = System::currentTimeMillis;

  /** Returns the time of day, which may jump in either direction. */
  long millis();

  /** Returns a time that only goes forward. Only the difference of two has a meaning. */
  default long nanos() {
    return System.nanoTime();
  }

  /** Holds this thread up for about so long. It may return early. */
  default void pause(long nanos) {
    LockSupport.parkNanos(nanos);
  }
}
