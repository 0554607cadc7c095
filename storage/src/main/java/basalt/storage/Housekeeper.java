package basalt.storage;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.storage.cell.WouldBlock;
import basalt.storage.log.Log;
import basalt.storage.memtable.MemoryBudget;
import basalt.storage.region.Region;
import basalt.storage.region.Throttle;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps memory and the log within their bounds: by flushing, and if need be by slowing writers. */
final class Housekeeper implements Throttle {
  private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);

  /** The share of the budget at which the largest regions start to flush. */
  private static final double FLUSH_AT = 0.7;

  /** The pressure from which writes are delayed: at first not at all, by 1 as much as possible. */
  private static final double DELAY_AT = 0.85;

  /** The longest delay makes one writer this slow. */
  private static final long SLOWEST_NANOS_PER_BYTE = 200;

  private static final long MAX_DELAY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
  private static final int MAX_POLLS = 1500;

  private final Collection<Region> regions;
  private final Log log;
  private final MemoryBudget budget;
  private final long maxLogBytes;
  private final ReentrantLock relieving = new ReentrantLock();

  /** The memory in use at which to look again for regions to flush. */
  private volatile long relieveAtBytes;

  Housekeeper(Collection<Region> regions, Log log, MemoryBudget budget, long maxLogBytes) {
    this.regions = regions;
    this.log = log;
    this.budget = budget;
    this.maxLogBytes = maxLogBytes;
  }

  @Override
  public void admit(Region region, int bytes, boolean mayBlock) {
    if (budget.unflushedBytes() >= relieveAtBytes) {
      relieveMemory();
    }
    double pressure = pressureOn(region);
    if (pressure < DELAY_AT && !log.isCongested()) {
      return;
    }
    if (!mayBlock) {
      throw WouldBlock.SIGNAL;
    }
    double severity = Math.max(0, Math.min(1, pressure) - DELAY_AT) / (1 - DELAY_AT);
    LockSupport.parkNanos(
        Math.min(MAX_DELAY_NANOS, (long) (severity * severity * bytes * SLOWEST_NANOS_PER_BYTE)));
    for (int polls = 0; log.isCongested() || pressureOn(region) >= 1; polls++) {
      relieveMemory();
      Optional<BasaltException> stuck =
          regions.stream().map(Region::flushFailure).flatMap(Optional::stream).findAny();
      if (stuck.isPresent()) {
        throw ErrorCode.UNAVAILABLE.exception(
            "Writes are refused until memory can be flushed. %s", stuck.get().getMessage());
      }
      if (polls == MAX_POLLS) {
        throw ErrorCode.OVERLOADED.exception(
            "Region %s is being written faster than it can be flushed and compacted. Try again.",
            region.info());
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  boolean isMemoryFull() {
    return log.isCongested() || budget.unflushedBytes() >= budget.limitBytes();
  }

  private double pressureOn(Region region) {
    return Math.max((double) budget.unflushedBytes() / budget.limitBytes(), region.pressure());
  }

  /** The periodic work: retries, timed flushes and compactions, and retiring log segments. */
  void doRound() {
    relieveMemory();
    long oldestAllowed = log.oldestSegmentWithin(maxLogBytes);
    // Read first: a region that needs no segment when asked can later need only this or a newer.
    long oldestNeeded = log.currentSegment();
    for (Region region : regions) {
      long needed = region.oldestSegmentNeeded();
      oldestNeeded = Math.min(oldestNeeded, needed);
      region.maintain(needed < oldestAllowed);
    }
    try {
      log.retireBelow(oldestNeeded);
    } catch (IOException e) {
      LOG.warn("Cannot retire old log segments yet: {}", e.toString());
    }
  }

  private void relieveMemory() {
    if (!relieving.tryLock()) {
      return;
    }
    try {
      long threshold = (long) (FLUSH_AT * budget.limitBytes());
      relieveAtBytes = Math.max(threshold, budget.unflushedBytes() + budget.limitBytes() / 64);
      if (budget.unflushedBytes() >= threshold) {
        flushLargestDownTo(threshold - budget.limitBytes() / 16);
      }
    } finally {
      relieving.unlock();
    }
  }

  private void flushLargestDownTo(long targetBytes) {
    record Candidate(Region region, long bytes) {}
    List<Candidate> candidates =
        regions.stream()
            .map(region -> new Candidate(region, region.activeBytes()))
            .sorted(Comparator.comparingLong(Candidate::bytes).reversed())
            .toList();
    long staying = candidates.stream().mapToLong(Candidate::bytes).sum();
    for (int i = 0; i < candidates.size() && staying > targetBytes; i++) {
      candidates.get(i).region().requestFlush();
      staying -= candidates.get(i).bytes();
    }
  }
}
