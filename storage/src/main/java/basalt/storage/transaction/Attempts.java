package basalt.storage.transaction;

import basalt.api.transaction.CommitRequest;

/**
 * The numbers that name tries at a commit. A small transaction takes a new positive one for each
 * try. A large one has a single negative one, whose low bits number its batches.
 */
public final class Attempts {
  /** Stands for a plain write, or a commit that needs no intents. */
  public static final long NONE = 0;

  private Attempts() {}

  public static long small(long random) {
    return random >>> 1 | 1;
  }

  /** Batch 0 is the commit itself. */
  public static long large(long transaction, int batch) {
    return Long.MIN_VALUE | transaction * (CommitRequest.MAX_BATCH + 1) | batch;
  }

  public static boolean isLarge(long attempt) {
    return attempt < 0;
  }

  /** Returns the one whose outcome decides this one. */
  public static long whole(long attempt) {
    return isLarge(attempt) ? attempt & ~CommitRequest.MAX_BATCH : attempt;
  }
}
