package basalt.runtime;

/** The heap of this process, and what arrays cost in it. */
public final class Heap {
  public static final long MAX_BYTES = Runtime.getRuntime().maxMemory();

  /**
   * The collector never moves a large array. Many that last would leave no room for a larger one.
   */
  public static final long MAX_LASTING_ARRAY_BYTES = MAX_BYTES / 512;

  /** As the default collector chooses it. */
  private static final long REGION_BYTES =
      Math.max(1 << 20, Math.min(32 << 20, 2 * Long.highestOneBit(MAX_BYTES / 2048 - 1)));

  private Heap() {}

  /** Includes garbage that has not been collected yet. */
  public static long usedBytes() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  /** An array of half a region or more takes whole regions, so one of 1.1 MB may take 2. */
  public static long footprint(int arrayBytes) {
    return arrayBytes < REGION_BYTES / 2
        ? arrayBytes
        : (arrayBytes / REGION_BYTES + 1) * REGION_BYTES;
  }
}
