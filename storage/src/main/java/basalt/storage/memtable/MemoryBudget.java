package basalt.storage.memtable;

import java.util.concurrent.atomic.AtomicLong;

/** The memory that all memtables of a server hold, against their one limit. */
public final class MemoryBudget {
  private final long limitBytes;
  private final AtomicLong unflushedBytes = new AtomicLong();
  private final AtomicLong pinnedBytes = new AtomicLong();

  public MemoryBudget(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  public long limitBytes() {
    return limitBytes;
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
  }

  void retire(long bytes) {
    pinnedBytes.addAndGet(bytes);
    unflushedBytes.addAndGet(-bytes);
  }

  void free(long bytes) {
    pinnedBytes.addAndGet(-bytes);
  }
}
