package basalt.storage.file;

/**
 * What scans have found out about which blocks of a run hold nothing but delete markers. Threads
 * share it with no lock: they can only write the same facts, and one that is missed is found again.
 */
final class MarkerBlocks {
  private static final byte UNKNOWN = 0;
  private static final byte HAS_PUTS = 1;
  private static final byte ONLY_MARKERS = 2;

  private final byte[] blocks;

  MarkerBlocks(int count) {
    blocks = new byte[count];
  }

  boolean isKnown(int block) {
    return blocks[block] != UNKNOWN;
  }

  void note(int block, boolean hasPuts) {
    blocks[block] = hasPuts ? HAS_PUTS : ONLY_MARKERS;
  }

  /** Returns how far from a block all are known to hold only markers, or -1 if it is not itself. */
  int farthestFrom(int block, boolean reversed) {
    int step = reversed ? -1 : 1;
    int beyond = block;
    while (beyond >= 0 && beyond < blocks.length && blocks[beyond] == ONLY_MARKERS) {
      beyond += step;
    }
    return beyond == block ? -1 : beyond - step;
  }
}
