package basalt.storage.io;

/**
 * Tells by the time that reads take whether a file is mostly in the system's cache, which Java
 * cannot ask. Safe for many threads: a lost update only makes it a little late.
 */
final class ReadPace {
  /**
   * Reads are quick if their mean is under this: about what it takes to hand one to another thread
   * and back. So a quick device may serve one read in ten, and a slow one one in forty.
   */
  private static final long QUICK_NANOS = 25_000;

  /** The credit from which a file counts as quick, and the most that one read can lose. */
  private static final long TRUSTED_NANOS = 40 * QUICK_NANOS;

  /** On a busy machine threads are preempted in bursts, and such reads look slow too. */
  private static final long MAX_CREDIT_NANOS = 7 * TRUSTED_NANOS;

  private int creditNanos;

  void record(long nanos, int bytes) {
    long spare = Math.max(-TRUSTED_NANOS, Math.min(QUICK_NANOS, QUICK_NANOS + bytes - nanos));
    creditNanos = (int) Math.max(0, Math.min(MAX_CREDIT_NANOS, creditNanos + spare));
  }

  boolean isQuick() {
    return creditNanos >= TRUSTED_NANOS;
  }
}
