package basalt.storage.io;

/**
 * Tells by the time that reads take whether a file is in the system's cache, which Java cannot ask.
 * Safe for many threads: a lost update only makes it a little late.
 */
final class ReadPace {
  /** A copy from memory takes well under this, and a read from any device longer. */
  private static final long QUICK_NANOS = 50_000;

  private static final int TRUSTED = 32;

  /** So one slow read in a hundred is forgiven, and one in twenty is not. */
  private static final int PENALTY = TRUSTED;

  /** On a busy machine threads are preempted in bursts, and such reads look slow too. */
  private static final int MAX_CREDIT = TRUSTED + 6 * PENALTY;

  private int credit;

  void record(long nanos, int bytes) {
    if (nanos > QUICK_NANOS + bytes) {
      credit = Math.max(0, credit - PENALTY);
    } else if (credit < MAX_CREDIT) {
      credit++;
    }
  }

  boolean isQuick() {
    return credit >= TRUSTED;
  }
}
