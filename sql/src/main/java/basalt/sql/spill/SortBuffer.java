package basalt.sql.spill;

import basalt.runtime.KeySort;
import basalt.sql.value.Packer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/**
 * Entries in memory, to be sorted. They share pages, so that neither holding nor sorting them makes
 * much work for the garbage collector.
 */
public final class SortBuffer {
  private static final int PAGE_BYTES = 32 << 10;

  /** A larger entry has a page to itself, so that little of a shared page goes unused. */
  private static final int MAX_SHARING_BYTES = PAGE_BYTES / 8;

  // What is known of each entry lies together, so that one wait for memory brings it all.
  private static final int PAGE = 0;
  private static final int KEY_OFFSET = 1;
  private static final int KEY_LENGTH = 2;
  private static final int END = 3;
  private static final int FIELDS = 4;

  private final List<byte[]> pages = new ArrayList<>();
  private int[] places = new int[8 * FIELDS];
  private int count;
  private long pageBytes;

  /** The page that small entries are added to. */
  private Packer shared = new Packer(0);

  private int sharedNumber;

  /** Copies a key and the payload after it, up to the end. */
  public void add(byte[] bytes, int keyOffset, int keyLength, int end) {
    int length = end - keyOffset;
    // A packer that had to grow would leave its page behind.
    int needed = Packer.MAX_COUNT_BYTES + length;
    Packer page = shared;
    int number = sharedNumber;
    if (length > MAX_SHARING_BYTES) {
      page = new Packer(needed);
      number = addPage(page.array());
    } else if (needed > shared.array().length - shared.size()) {
      // Most sorts are small, so the pages start small.
      page = shared = new Packer((int) Math.min(PAGE_BYTES, 4L * needed + pageBytes));
      number = sharedNumber = addPage(page.array());
    }
    page.count(keyLength).raw(bytes, keyOffset, length);
    place(number, page.size() - length, keyLength, page.size());
  }

  /** Adds an entry of another buffer. A large one is not copied. */
  void take(SortEntry entry) {
    if (entry.end() - entry.keyOffset() > MAX_SHARING_BYTES) {
      place(addPage(entry.page()), entry.keyOffset(), entry.keyLength(), entry.end());
    } else {
      add(entry.page(), entry.keyOffset(), entry.keyLength(), entry.end());
    }
  }

  private int addPage(byte[] page) {
    pages.add(page);
    pageBytes += page.length;
    return pages.size() - 1;
  }

  private void place(int page, int keyOffset, int keyLength, int end) {
    int at = FIELDS * count++;
    if (at == places.length) {
      places = Arrays.copyOf(places, Math.multiplyExact(2, at));
    }
    places[at + PAGE] = page;
    places[at + KEY_OFFSET] = keyOffset;
    places[at + KEY_LENGTH] = keyLength;
    places[at + END] = end;
  }

  /** Lets the pages go, even if a pass over them is still held. Nothing may be used again. */
  void release() {
    pages.clear();
    places = new int[0];
  }

  int size() {
    return count;
  }

  /** Returns what it takes of the heap while it is being sorted. */
  public long memoryBytes() {
    return pageBytes + (long) Integer.BYTES * places.length + (long) Long.BYTES * count;
  }

  /** Returns up to so many of the first entries. Equal keys keep the order they were added in. */
  public Iterator<SortEntry> sorted(long limit) {
    long[] order = new long[count];
    Arrays.setAll(order, index -> (long) FIELDS * index);
    new KeySort(order) {
      @Override
      protected byte[] arrayOf(int at) {
        return pages.get(places[at + PAGE]);
      }

      @Override
      protected int offsetOf(int at) {
        return places[at + KEY_OFFSET];
      }

      @Override
      protected int lengthOf(int at) {
        return places[at + KEY_LENGTH];
      }
    }.sort();
    return new Iterator<>() {
      private int next;

      @Override
      public boolean hasNext() {
        return next < Math.min(order.length, limit);
      }

      @Override
      public SortEntry next() {
        int at = (int) order[next++];
        return SortEntry.at(
            pages.get(places[at + PAGE]),
            places[at + KEY_OFFSET],
            places[at + KEY_LENGTH],
            places[at + END]);
      }
    };
  }
}
