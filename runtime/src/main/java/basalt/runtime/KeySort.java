package basalt.runtime;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * Sorts keys that lie in large arrays, with no object for each. Visiting a key waits for memory, so
 * it sorts numbers instead: a key's next four bytes, its head, beside its handle. Keys whose heads
 * tie are then sorted by the heads that follow. A subclass says where the key of a handle is.
 */
public abstract class KeySort {
  private static final int FEW_KEYS = 6;

  /** Keys with this much left are searched for what they share, not walked a head at a time. */
  private static final int LONG_KEY_BYTES = 32;

  /** Keys that, padded with zeros, agree up to a depth. */
  private record Tie(int from, int to, int depth) {}

  /** The low half of each is a handle. The high half is for its head. */
  private final long[] slots;

  private final Deque<Tie> ties = new ArrayDeque<>();

  protected KeySort(long[] handles) {
    this.slots = handles;
  }

  protected abstract byte[] arrayOf(int handle);

  protected abstract int offsetOf(int handle);

  protected abstract int lengthOf(int handle);

  /**
   * Leaves the handles, in the order of their keys, in the low halves of the array. Equal keys keep
   * their order if their handles rise.
   */
  public final void sort() {
    sort(0, slots.length, 0);
    for (Tie tie = ties.poll(); tie != null; tie = ties.poll()) {
      sortByHeads(tie.from(), tie.to(), tie.depth());
    }
  }

  private void sort(int from, int to, int depth) {
    if (to - from > FEW_KEYS) {
      ties.push(new Tie(from, to, depth));
      return;
    }
    for (int next = from + 1; next < to; next++) {
      long slot = slots[next];
      int place = next;
      for (; place > from && compare((int) slot, (int) slots[place - 1]) < 0; place--) {
        slots[place] = slots[place - 1];
      }
      slots[place] = slot;
    }
  }

  private void sortByHeads(int from, int to, int depth) {
    int longest = 0;
    for (int i = from; i < to; i++) {
      int handle = (int) slots[i];
      int length = lengthOf(handle);
      longest = Math.max(longest, length);
      setHead(i, head(arrayOf(handle), offsetOf(handle) + depth, length - depth));
    }
    if (longest <= depth) {
      // These keys differ only in how many zeros they end with.
      for (int i = from; i < to; i++) {
        setHead(i, lengthOf((int) slots[i]));
      }
      Arrays.sort(slots, from, to);
      return;
    }
    Arrays.sort(slots, from, to);
    int nextDepth = depth + Integer.BYTES;
    if (longest - depth > LONG_KEY_BYTES && headAt(from) == headAt(to - 1)) {
      nextDepth = Math.max(nextDepth, sharedLength(from, to, nextDepth));
    }
    for (int start = from, end = from + 1; start < to; end++) {
      if (end == to || headAt(end) != headAt(start)) {
        sort(start, end, nextDepth);
        start = end;
      }
    }
  }

  /** Returns how many bytes the keys all start with. It gives up at what is known already. */
  private int sharedLength(int from, int to, int known) {
    int first = (int) slots[from];
    int start = offsetOf(first);
    int shared = lengthOf(first);
    for (int i = from + 1; i < to && shared > known; i++) {
      int other = (int) slots[i];
      int offset = offsetOf(other);
      int mismatch =
          Arrays.mismatch(
              arrayOf(first),
              start,
              start + shared,
              arrayOf(other),
              offset,
              offset + lengthOf(other));
      shared = mismatch < 0 ? shared : mismatch;
    }
    return shared;
  }

  private int compare(int left, int right) {
    int leftOffset = offsetOf(left);
    int rightOffset = offsetOf(right);
    return Arrays.compareUnsigned(
        arrayOf(left),
        leftOffset,
        leftOffset + lengthOf(left),
        arrayOf(right),
        rightOffset,
        rightOffset + lengthOf(right));
  }

  /** Returns four bytes, padded with zeros, as a number whose signed order is theirs. */
  private static int head(byte[] key, int offset, int length) {
    int head = 0;
    for (int i = 0; i < Integer.BYTES; i++) {
      head = head << Byte.SIZE | (i < length ? key[offset + i] & 0xFF : 0);
    }
    return head ^ Integer.MIN_VALUE;
  }

  private int headAt(int index) {
    return (int) (slots[index] >> Integer.SIZE);
  }

  private void setHead(int index, int head) {
    slots[index] = (long) head << Integer.SIZE | Integer.toUnsignedLong((int) slots[index]);
  }
}
