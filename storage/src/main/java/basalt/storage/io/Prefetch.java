package basalt.storage.io;

/**
 * Loads memory ahead of its use. Loads that do not depend on each other overlap, where following
 * links or sizes would wait for each in turn. The caller must keep the result, or the compiler
 * drops the loads.
 */
public final class Prefetch {
  /** How much of a row is worth loading at once. */
  public static final int ROW_BYTES = 1536;

  public static final int LINE_BYTES = 64;

  private static final int START_BYTES = 16 << 10;
  private static final int START_STRIDE = 1 << 10;

  private Prefetch() {}

  /** Loads each cache line of a part of an array. */
  public static int lines(byte[] array, int from, int bytes) {
    return sum(array, from, Math.min(array.length, from + bytes), LINE_BYTES);
  }

  /** Touches an array here and there, after which the processor fetches the rest by itself. */
  public static int start(byte[] array) {
    return sum(array, 0, Math.min(array.length, START_BYTES), START_STRIDE);
  }

  private static int sum(byte[] array, int from, int to, int stride) {
    int sum = 0;
    for (int at = from; at < to; at += stride) {
      sum += array[at];
    }
    return sum;
  }
}
