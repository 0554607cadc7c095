package basalt.storage.io;

/** What arrays cost in the heap. */
public final class Heap {
  /** As the default collector chooses it. */
  private static final long REGION_BYTES =
      Math.max(
          1 << 20,
          Math.min(32 << 20, 2 * Long.highestOneBit(Runtime.getRuntime().maxMemory() / 2048 - 1)));

  private Heap() {}

  /** An array of half a region or more takes whole regions, so one of 1.1 MB may take 2. */
  public static long footprint(int arrayBytes) {
    return arrayBytes < REGION_BYTES / 2
        ? arrayBytes
        : (arrayBytes / REGION_BYTES + 1) * REGION_BYTES;
  }
}
