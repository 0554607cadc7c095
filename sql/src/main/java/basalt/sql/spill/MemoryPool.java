package basalt.sql.spill;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** The memory that all statements of one process share. Safe for many threads. */
public final class MemoryPool {
  private final long capacityBytes;
  private final AtomicLong usedBytes = new AtomicLong();
  private final LongAdder spilledBytes = new LongAdder();

  public MemoryPool(long capacityBytes) {
    this.capacityBytes = capacityBytes;
  }

  /** Returns how much statements have written to their temporary files. */
  public long spilledBytes() {
    return spilledBytes.sum();
  }

  public long usedBytes() {
    return usedBytes.get();
  }

  /** Counts memory that is in use already, and returns whether a statement may keep so much. */
  boolean take(long bytes, long statementBytes) {
    return usedBytes.addAndGet(bytes) <= capacityBytes && statementBytes <= capacityBytes / 2;
  }

  void countSpill(int bytes) {
    spilledBytes.add(bytes);
  }
}
