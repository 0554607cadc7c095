package basalt.storage.memtable;

import basalt.storage.io.Prefetch;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.stream.IntStream;

/** Finds a memtable's row by its key without walking the sorted list. One writer, many readers. */
final class RowIndex {
  private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(long[].class);

  private final Arena arena;

  /** Open addressing. A slot is the key's hash above the row's address, or 0. */
  private volatile long[] slots = new long[4];

  private int size;

  RowIndex(Arena arena) {
    this.arena = arena;
  }

  /** Returns the row's node, or 0. */
  int find(KeyNode key, int hash) {
    long[] table = slots;
    for (int i = hash & (table.length - 1); ; i = (i + 1) & (table.length - 1)) {
      long slot = (long) SLOT.getAcquire(table, i);
      if (slot == 0
          || ((int) (slot >>> Integer.SIZE) == hash && key.compareTo(arena, (int) slot) == 0)) {
        return (int) slot;
      }
    }
  }

  /** Returns the first node with this hash, or 0. It does not read the node. */
  int likelyNode(int hash) {
    long[] table = slots;
    int i = hash & (table.length - 1);
    while (table[i] != 0 && (int) (table[i] >>> Integer.SIZE) != hash) {
      i = (i + 1) & (table.length - 1);
    }
    return (int) table[i];
  }

  /** Loads the slots at which so many searches will start. See {@link Prefetch}. */
  int prefetch(int[] hashes, int count) {
    long[] table = slots;
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += (int) table[hashes[i] & (table.length - 1)];
    }
    return sum;
  }

  /**
   * Returns the nodes of up to so many rows. They lie in order of hash, and so are a fair sample.
   */
  int[] sample(int count) {
    long[] table = slots;
    return IntStream.range(0, table.length)
        .map(i -> (int) (long) SLOT.getAcquire(table, i))
        .filter(node -> node != 0)
        .limit(count)
        .toArray();
  }

  void add(int hash, int node) {
    long[] table = slots;
    if (++size > table.length / 2) {
      long[] grown = new long[2 * table.length];
      for (long slot : table) {
        if (slot != 0) {
          place(grown, slot);
        }
      }
      arena.charge((long) table.length * Long.BYTES);
      table = grown;
      slots = grown;
    }
    place(table, (long) hash << Integer.SIZE | Integer.toUnsignedLong(node));
  }

  private static void place(long[] table, long slot) {
    int i = (int) (slot >>> Integer.SIZE) & (table.length - 1);
    while (table[i] != 0) {
      i = (i + 1) & (table.length - 1);
    }
    SLOT.setRelease(table, i, slot);
  }
}
