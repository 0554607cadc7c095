package basalt.sql.value;

import basalt.api.Bytes;
import basalt.runtime.Randomness;
import java.util.Arrays;

/** Numbers distinct byte strings from 0, in a hash table with no object per key. */
public final class KeyIndex {
  /** Stored values cannot be chosen to collide if the hash is not known. */
  private static final long SEED = Randomness.SYSTEM.nextLong();

  private final Packer keys = new Packer();
  private int[] ends = new int[8];

  /** A key's hash in the high half and its number plus one in the low, or 0. */
  private long[] slots = new long[16];

  private int size;

  public int size() {
    return size;
  }

  public long memoryBytes() {
    return keys.array().length
        + (long) Integer.BYTES * ends.length
        + (long) Long.BYTES * slots.length;
  }

  /** Returns the key's number, or -1. */
  public int find(Packer key) {
    return (int) slots[slotOf(key, hash(key))] - 1;
  }

  /** Returns the key's number, which is the former size if it is new. */
  public int add(Packer key) {
    int hash = hash(key);
    int slot = slotOf(key, hash);
    if (slots[slot] != 0) {
      return (int) slots[slot] - 1;
    }
    if (size == ends.length) {
      ends = Arrays.copyOf(ends, 2 * size);
    }
    ends[size++] = keys.raw(key.array(), 0, key.size()).size();
    slots[slot] = ((long) hash << Integer.SIZE) | size;
    if (2 * size > slots.length) {
      grow();
    }
    return size - 1;
  }

  public void copyKey(int number, Packer into) {
    into.raw(keys.array(), start(number), ends[number] - start(number));
  }

  private int start(int number) {
    return number == 0 ? 0 : ends[number - 1];
  }

  private int slotOf(Packer key, int hash) {
    int mask = slots.length - 1;
    for (int slot = hash & mask; ; slot = (slot + 1) & mask) {
      long entry = slots[slot];
      if (entry == 0) {
        return slot;
      }
      if ((int) (entry >> Integer.SIZE) == hash) {
        int number = (int) entry - 1;
        int start = start(number);
        if (Bytes.compare(keys.array(), start, ends[number] - start, key.array(), 0, key.size())
            == 0) {
          return slot;
        }
      }
    }
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    for (long entry : old) {
      if (entry != 0) {
        int slot = (int) (entry >> Integer.SIZE) & (slots.length - 1);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = entry;
      }
    }
  }

  private static int hash(Packer key) {
    byte[] bytes = key.array();
    long hash = SEED + key.size();
    int i = 0;
    for (; i + Long.BYTES <= key.size(); i += Long.BYTES) {
      hash = mix(hash ^ (long) Packer.LONG.get(bytes, i));
    }
    long tail = 0;
    for (; i < key.size(); i++) {
      tail = (tail << Byte.SIZE) | (bytes[i] & 0xFF);
    }
    return (int) mix(hash ^ tail);
  }

  /** Adds a word to a hash. */
  public static int hash(int earlier, long word) {
    return (int) mix((word ^ SEED) + ((long) earlier << 31));
  }

  private static long mix(long word) {
    long odd = 0x9E3779B97F4A7C15L;
    return (word * odd) ^ Math.multiplyHigh(word, odd);
  }
}
