package basalt.storage;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Spaces writes out to one rate, however many writers there are. Each step of pressure cuts that
 * rate by the same factor, so on any hardware writers come gently to what it can take, and seldom
 * to a stop. Safe for many threads.
 */
final class WritePacer {
  /** At full pressure, which makes 1 MB a second. With next to none, a byte takes one. */
  private static final double SLOWEST_NANOS_PER_BYTE = 1000;

  /** One large write must not hold up the others for long. */
  private static final long MAX_WRITE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** Writers come in bursts and sleep too long, so this much unused time may be made up for. */
  private static final long SLACK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  private final AtomicLong freeAtNanos;

  WritePacer(long nowNanos) {
    freeAtNanos = new AtomicLong(nowNanos);
  }

  /**
   * Returns whether a write may go now. If so, the next ones wait for the time that it is worth.
   */
  boolean tryTake(int bytes, double pressure, long nowNanos) {
    long nanos =
        Math.min(MAX_WRITE_NANOS, (long) (bytes * Math.pow(SLOWEST_NANOS_PER_BYTE, pressure)));
    for (long freeAt = freeAtNanos.get(); freeAt - nowNanos <= 0; freeAt = freeAtNanos.get()) {
      if (freeAtNanos.compareAndSet(
          freeAt, nowNanos + Math.max(freeAt - nowNanos, -SLACK_NANOS) + nanos)) {
        return true;
      }
    }
    return false;
  }
}
