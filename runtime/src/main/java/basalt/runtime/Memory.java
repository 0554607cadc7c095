package basalt.runtime;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The one tree of {@link Budget budgets} of a node. Safe for many threads.
 *
 * <pre>
 * all          what may be live in the heap
 * +- cache     gives way first when the sum is too large
 * +- own       memtables, which give way next, replies being built, large writes
 * +- callers   up to a quarter of the heap, shared by calls, the gateway, SQL and observers
 * </pre>
 *
 * Work for a caller may wait for the node's own work while it holds memory. So it never takes from
 * those budgets, and the two cannot deadlock.
 */
public final class Memory {
  /** For classes, plans and small objects, and for copies that last only a moment. */
  private static final long UNCOUNTED_BYTES = 112 << 20;

  /** The collector needs the rest, above all to find room for a large array in one piece. */
  private static final double LIVE_SHARE = 0.8;

  private static final long CALLERS_PART = 4;

  private final Clock clock;
  private final long allBytes;

  /** By all but the cache. */
  private final AtomicLong usedBytes = new AtomicLong();

  private final SharedLimit callers;
  private final AtomicLong cacheBytes = new AtomicLong();
  private volatile Runnable trimCache = () -> {};

  public Memory(long heapBytes, Clock clock) {
    this.clock = clock;
    allBytes = Math.max(heapBytes / 3, (long) (LIVE_SHARE * (heapBytes - UNCOUNTED_BYTES)));
    callers =
        new SharedLimit(heapBytes / CALLERS_PART, clock, this::count, this::spareBytesWithoutCache);
  }

  /** Returns a budget for work that waits for no other budget while it holds some. */
  public Budget own(long limitBytes) {
    return new Budget(limitBytes, 1, this::count, clock);
  }

  /** Returns a budget for one kind of callers' work. All such kinds share one limit besides. */
  public Budget forCallers(long limitBytes) {
    return forCallers(limitBytes, 1);
  }

  /** The same, for work that holds so many copies of each byte that it counts. */
  public Budget forCallers(long limitBytes, int copies) {
    return new Budget(limitBytes, copies, callers, clock);
  }

  /**
   * Returns the budget of the node's one cache.
   *
   * @param trim called on any thread when {@link #spareBytes} is negative. It must not wait.
   */
  public Budget forCache(long limitBytes, Runnable trim) {
    trimCache = trim;
    return new Budget(limitBytes, 1, cacheBytes::addAndGet, clock);
  }

  /** Returns how much more the cache could hold without harm to the rest. It may be negative. */
  public long spareBytes() {
    return spareBytesWithoutCache() - cacheBytes.get();
  }

  /** Returns how much more other work could hold. It may be negative. */
  public long spareBytesWithoutCache() {
    return allBytes - usedBytes.get();
  }

  private void count(long bytes) {
    if (usedBytes.addAndGet(bytes) + cacheBytes.get() > allBytes && bytes > 0) {
      trimCache.run();
    }
  }
}
