package basalt.sql.exec;

import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;

/**
 * A set of rows' numbers that takes a bit for each, and is emptied in the time that it took to
 * fill.
 */
final class FoundRows {
  private final Map<Integer, BitSet> blocks = new TreeMap<>();

  /** Returns false if it was there. */
  boolean add(int number) {
    BitSet block = blocks.computeIfAbsent(number >>> 10, any -> new BitSet());
    boolean isNew = !block.get(number & 0x3FF);
    block.set(number & 0x3FF);
    return isNew;
  }

  void clear() {
    blocks.clear();
  }
}
