package basalt.storage.file;

import basalt.api.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The cached pages that one index points at, by number. A hit is a read of an array, with no hash
 * and no lock. Only {@link BlockCache} changes them, under its lock.
 */
final class PageSlots<P> {
  private static final VarHandle PAGE = MethodHandles.arrayElementVarHandle(Object[].class);
  private static final int FIRST_SLOTS = 4;

  /** How many rounds of the cache's clock a page can earn by being used. */
  private static final byte MAX_USES = 3;

  // The longer pages are published last, so a reader finds the others at least as long.
  private volatile @Nullable Object[] pages = new Object[0];
  private byte[] uses = Bytes.EMPTY.array();
  private int[] weights = new int[0];
  private int residents;
  private int hand;

  /** Returns null on a miss. Any thread: a lost use does no harm. */
  @SuppressWarnings("unchecked")
  @Nullable P get(int slot, boolean countsAsUse) {
    @Nullable Object[] all = pages;
    P page = slot < all.length ? (P) PAGE.getAcquire(all, slot) : null;
    if (page != null && countsAsUse && uses[slot] < MAX_USES) {
      uses[slot]++;
    }
    return page;
  }

  int length() {
    return pages.length;
  }

  boolean isEmpty() {
    return residents == 0;
  }

  void fill(int slot, P page, int weight) {
    if (slot >= pages.length) {
      int length = Math.max(FIRST_SLOTS, 2 * Integer.highestOneBit(slot));
      uses = Arrays.copyOf(uses, length);
      weights = Arrays.copyOf(weights, length);
      pages = Arrays.copyOf(pages, length);
    }
    uses[slot] = 1;
    weights[slot] = weight;
    residents++;
    PAGE.setRelease(pages, slot, page);
  }

  /** Empties a full slot, and returns what its page weighed. */
  int empty(int slot) {
    residents--;
    pages[slot] = null;
    return weights[slot];
  }

  /** Moves the clock's hand to a page with no uses left. Returns its slot, or -1 at the end. */
  int nextVictim() {
    while (hand < pages.length) {
      int slot = hand++;
      if (pages[slot] != null && --uses[slot] < 0) {
        return slot;
      }
    }
    hand = 0;
    return -1;
  }
}
