package basalt.storage.memtable;

import basalt.runtime.Budget;
import basalt.runtime.Memory;
import java.util.concurrent.atomic.AtomicLong;

/** The memory that all memtables of a server hold, against their one limit. */
public final class MemoryBudget {
  private final Memory memory;
  private final Budget budget;
  private final AtomicLong unflushedBytes = new AtomicLong();
  private final AtomicLong pinnedBytes = new AtomicLong();

  public MemoryBudget(Memory memory, long maxBytes) {
    this.memory = memory;
    budget = memory.own(maxBytes);
  }

  /** Returns the limit for now, which is as little as half while other work needs the memory. */
  public long limitBytes() {
    long maxBytes = budget.limitBytes();
    return Math.max(
        maxBytes / 2, Math.min(maxBytes, unflushedBytes() + memory.spareBytesWithoutCache()));
  }

  public long unflushedBytes() {
    return unflushedBytes.get();
  }

  /** Returns the size of memtables that have been flushed, but that open scans still read. */
  public long pinnedBytes() {
    return pinnedBytes.get();
  }

  void allocate(long bytes) {
    unflushedBytes.addAndGet(bytes);
    budget.add(bytes);
  }

  void retire(long bytes) {
    pinnedBytes.addAndGet(bytes);
    unflushedBytes.addAndGet(-bytes);
  }

  void free(long bytes) {
    pinnedBytes.addAndGet(-bytes);
    budget.release(bytes);
  }
}
