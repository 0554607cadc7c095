package basalt.runtime;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The memory of one kind of work, and a leaf of {@link Memory}. Work that can be refused {@link
 * #tryTake takes} from it, and work that can wait does so through a {@link Claims claim}. Safe for
 * many threads.
 */
public final class Budget {
  /** Smaller changes stay here, so that the threads of all kinds do not meet at one counter. */
  private static final long REPORTED_STEP_BYTES = 128 << 10;

  /** What is above a budget in the tree. */
  interface Parent {
    void count(long bytes);

    /** Whether the child may hold so much in all. */
    default boolean allows(Budget child, long childBytes) {
      return true;
    }

    /** The same, for a child that will ask again if it is refused. */
    default boolean grants(Budget child, long childBytes, long moreBytes) {
      return true;
    }
  }

  private final long limitBytes;
  private final int copies;
  private final Parent parent;
  private final Clock clock;
  private final AtomicLong usedBytes = new AtomicLong();
  private final AtomicLong reportedBytes = new AtomicLong();

  Budget(long limitBytes, int copies, Parent parent, Clock clock) {
    this.copies = copies;
    this.limitBytes = limitBytes;
    this.parent = parent;
    this.clock = clock;
  }

  /** Returns a budget that is in no tree, for work outside a node. */
  public static Budget alone(long limitBytes) {
    return new Budget(limitBytes, 1, bytes -> {}, Clock.SYSTEM);
  }

  public long limitBytes() {
    return limitBytes;
  }

  public long usedBytes() {
    return usedBytes.get();
  }

  /** Counts memory that is in use already, whatever the limits. */
  public void add(long bytes) {
    report(usedBytes.addAndGet(bytes));
  }

  public void release(long bytes) {
    add(-bytes);
  }

  /** Takes memory if the budget then holds at most {@code maxBytes}, and the tree has room. */
  public boolean tryTake(long bytes, long maxBytes) {
    return take(bytes, maxBytes, true);
  }

  /** The same ahead of all other kinds, for work that can no longer be tried again. */
  public boolean tryTakeAhead(long bytes, long maxBytes) {
    return take(bytes, maxBytes, false);
  }

  private boolean take(long bytes, long maxBytes, boolean asksParent) {
    long used = usedBytes.addAndGet(bytes);
    if (used > maxBytes || (asksParent && !parent.grants(this, used, bytes))) {
      release(bytes);
      return false;
    }
    report(used);
    return true;
  }

  /** Whether work that could give memory back should do so. */
  public boolean isExceeded() {
    long used = usedBytes.get();
    return used > limitBytes || !parent.allows(this, used);
  }

  int copies() {
    return copies;
  }

  long reportedBytes() {
    return reportedBytes.get();
  }

  Clock clock() {
    return clock;
  }

  private void report(long used) {
    long reported = reportedBytes.get();
    if (Math.abs(used - reported) >= REPORTED_STEP_BYTES) {
      long now = usedBytes.get();
      parent.count(copies * (now - reportedBytes.getAndSet(now)));
    }
  }
}
