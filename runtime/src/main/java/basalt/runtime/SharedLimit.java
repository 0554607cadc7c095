package basalt.runtime;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A limit that several budgets share, and that halves when the rest of the tree is full. Each is
 * sure of a small part of its own limit, so that small calls of every kind go on. One that is
 * refused more has that much kept free for a moment, so a large call gets its turn when it is tried
 * again. Safe for many threads.
 */
final class SharedLimit implements Budget.Parent {
  private static final long ASSURED_PART = 8;

  /** Not for longer, since those that hold the memory may have to grow before they can end. */
  private static final long DEMAND_NANOS = TimeUnit.SECONDS.toNanos(2);

  private record Demand(Budget child, long bytes, long sinceNanos) {}

  private final long limitBytes;
  private final Clock clock;
  private final LongConsumer above;
  private final LongSupplier spareAbove;
  private final AtomicLong usedBytes = new AtomicLong();
  private final AtomicReference<@Nullable Demand> demand = new AtomicReference<>();

  SharedLimit(long limitBytes, Clock clock, LongConsumer above, LongSupplier spareAbove) {
    this.spareAbove = spareAbove;
    this.limitBytes = limitBytes;
    this.clock = clock;
    this.above = above;
  }

  @Override
  public void count(long bytes) {
    usedBytes.addAndGet(bytes);
    above.accept(bytes);
  }

  @Override
  public boolean allows(Budget child, long childBytes) {
    if (childBytes <= child.limitBytes() / ASSURED_PART) {
      return true;
    }
    Demand present = presentDemand();
    long keptBytes = present == null || present.child() == child ? 0 : present.bytes();
    long used = usedBytes.get();
    long othersBytes = used - child.copies() * child.reportedBytes() + keptBytes;
    long limit = Math.max(limitBytes / 2, Math.min(limitBytes, used + spareAbove.getAsLong()));
    // A kind that is nearly alone has all of its own limit, which an operator may have raised.
    return othersBytes <= limitBytes / 4 || othersBytes + child.copies() * childBytes <= limit;
  }

  @Override
  public boolean grants(Budget child, long childBytes, long moreBytes) {
    boolean isAllowed = allows(child, childBytes);
    Demand present = demand.get();
    if (!isAllowed && present == null) {
      demand.compareAndSet(null, new Demand(child, child.copies() * moreBytes, clock.nanos()));
    } else if (isAllowed
        && present != null
        && present.child() == child
        && child.copies() * moreBytes >= present.bytes()) {
      demand.compareAndSet(present, null);
    }
    return isAllowed;
  }

  private @Nullable Demand presentDemand() {
    Demand present = demand.get();
    if (present != null && clock.nanos() - present.sinceNanos() > DEMAND_NANOS) {
      demand.compareAndSet(present, null);
      return null;
    }
    return present;
  }
}
