package basalt.storage.cell;

import org.jspecify.annotations.Nullable;

/**
 * A thread's array for a block that one get reads and the cache does not keep. It stays in the
 * processor's cache, where a new one would have to be cleared, filled from cold, and collected.
 */
final class SpareBlock {
  /** Enough for a block of the usual size, compressed or not. */
  static final int BYTES = 20 << 10;

  private static final ThreadLocal<SpareBlock> OWN = ThreadLocal.withInitial(SpareBlock::new);

  final byte[] array = new byte[BYTES];
  private volatile boolean isLent;

  private SpareBlock() {}

  /** Returns null if another read has this thread's. */
  static @Nullable SpareBlock borrow() {
    SpareBlock own = OWN.get();
    if (own.isLent) {
      return null;
    }
    own.isLent = true;
    return own;
  }

  /** Any thread. */
  void giveBack() {
    isLent = false;
  }
}
