package basalt.storage.memtable;

import basalt.storage.cell.ReadContext;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The sorted list of a memtable's rows. Gets and writes find a row by its hash, so a new row only
 * joins a chain, until a scan or flush needs the order. Sorting many rows and linking them in turn
 * costs a fraction of searching the list for each. One writer, many readers.
 */
final class RowOrder {
  /** Linking more than this would hold up a network thread. */
  private static final int QUICK_ROWS = 512;

  private static final int PREFETCHED_ROWS = 16;

  private final Arena arena;
  private final int list;

  /** Only for the holder of the lock. */
  private final SkipLists lists;

  private final ReentrantLock linking = new ReentrantLock();

  /** The start of the chain, which runs through the rows' lowest links to the last linked. */
  private final AtomicInteger newest = new AtomicInteger();

  private volatile int lastLinked;

  @SuppressWarnings("UnusedVariable") // See Prefetch.
  private int prefetchSink;

  RowOrder(Arena arena, Arena.Lane lane) {
    this.arena = arena;
    this.lists = new SkipLists(arena);
    this.list = lists.newLongList(lane);
  }

  /** The hash's low bits place a row in the index, so its high ones choose this. */
  static int heightOf(int hash) {
    return SkipLists.heightOf(Integer.reverse(hash));
  }

  /** Takes a row that was allocated with its {@link #heightOf height}. */
  void add(int row) {
    arena.setInt(row, newest.getPlain());
    newest.setRelease(row);
  }

  /** Returns the list, once it has all rows added so far. */
  int list(ReadContext context) {
    if (newest.get() != lastLinked) {
      if (!linking.tryLock()) {
        context.beforeBlocking();
        linking.lock();
      }
      try {
        linkChain(context);
      } finally {
        linking.unlock();
      }
    }
    return list;
  }

  /** Links all rows. Returns them in order if none was linked before, and otherwise none. */
  long[] linkAll() {
    linking.lock();
    try {
      boolean isFirst = lastLinked == 0;
      long[] rows = linkChain(new ReadContext(true, false));
      return isFirst ? rows : new long[0];
    } finally {
      linking.unlock();
    }
  }

  private long[] linkChain(ReadContext context) {
    int first = newest.get();
    int count = 0;
    for (int row = first; row != lastLinked; row = arena.getInt(row)) {
      if (++count == QUICK_ROWS) {
        context.beforeBlocking();
      }
    }
    long[] rows = new long[count];
    for (int i = 0, row = first; i < count; i++, row = arena.getInt(row)) {
      rows[i] = row;
    }
    new RowSort(arena, rows).sort();
    KeyNode key = new KeyNode();
    lists.locateStart(list);
    for (int i = 0; i < count; i++) {
      if (i % PREFETCHED_ROWS == 0) {
        for (int ahead = i; ahead < Math.min(count, i + PREFETCHED_ROWS); ahead++) {
          prefetchSink += KeyNode.prefetch(arena, (int) rows[ahead]);
        }
      }
      lists.locateOnward(key.setTo(arena, (int) rows[i]));
      lists.insertTall(list, (int) rows[i], heightOf(key.hash()));
    }
    lastLinked = first;
    return rows;
  }
}
