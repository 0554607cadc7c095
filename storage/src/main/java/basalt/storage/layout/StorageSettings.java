package basalt.storage.layout;

import java.time.Duration;

/**
 * The sizes and limits of one engine.
 *
 * @param memtableBytes the budget of all memtables together
 * @param flushBytes the size at which a region flushes, unless its table says otherwise
 * @param logBytes the size past which the regions that hold on to old log segments are flushed
 * @param maxRowBytes the most that a read may hold of one row
 * @param majorCompactionMillis the time between a region's major compactions; 0 for none
 */
public record StorageSettings(
    long memtableBytes,
    long flushBytes,
    long cacheBytes,
    long logBytes,
    long logSegmentBytes,
    int maxCellBytes,
    long maxRowBytes,
    long majorCompactionMillis) {
  /** Returns the defaults for a heap of this size. */
  public static StorageSettings defaults(long heapBytes) {
    return new StorageSettings(
        heapBytes * 3 / 10,
        128L << 20,
        heapBytes * 3 / 10,
        512L << 20,
        16L << 20,
        10 << 20,
        Math.min(1L << 30, heapBytes / 8),
        Duration.ofDays(7).toMillis());
  }
}
