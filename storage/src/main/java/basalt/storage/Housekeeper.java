package basalt.storage;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.runtime.Clock;
import basalt.runtime.WouldBlock;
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
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps memory and the log within their bounds: by flushing, and if need be by slowing writers. */
final class Housekeeper implements Throttle {
  private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);

  /** The share of the budget at which the largest regions flush, however small they are. */
  private static final double FLUSH_AT = 0.7;

  /** The share at which one large region flushes ahead of the others. */
  private static final double STAGGER_AT = 0.5;

  /** The share that makes a region large. */
  private static final double LARGE = 0.1;

  /** The share by which memory changes before writers look again for regions to flush. */
  private static final double LOOK_EVERY = 1.0 / 64;

  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
  private static final int MAX_POLLS = 1500;

  /** With less than this to write, the disk counts as full. */
  private static final int LEAST_ROOM_BYTES = 64 << 10;

  /** By then flushing has freed what it can, so writers need not wait to be refused. */
  private static final int ROUNDS_UNTIL_FULL = 6;

  private final Collection<Region> regions;
  private final Log log;
  private final MemoryBudget budget;
  private final FlushRoom room;
  private final long maxLogBytes;
  private final Clock clock;
  private final WritePacer pace;
  private final ReentrantLock relieving = new ReentrantLock();

  /** The memory that was in use at the last look for regions to flush. */
  private volatile long lookedAtBytes;

  /** The rounds in a row that have found no room on the disk. */
  private volatile int roundsWithoutRoom;

  Housekeeper(
      Clock clock,
      Collection<Region> regions,
      Log log,
      MemoryBudget budget,
      FlushRoom room,
      long maxLogBytes) {
    this.clock = clock;
    pace = new WritePacer(clock.nanos());
    this.room = room;
    this.regions = regions;
    this.log = log;
    this.budget = budget;
    this.maxLogBytes = maxLogBytes;
  }

  @Override
  public void admit(Region region, int bytes, boolean mayBlock) {
    long used = budget.unflushedBytes();
    long limit = budget.limitBytes();
    // A fall counts too: after a flush, the next must not wait for the old peak to be passed.
    if (used >= STAGGER_AT * limit && Math.abs(used - lookedAtBytes) >= LOOK_EVERY * limit) {
      if (!mayBlock) {
        throw WouldBlock.SIGNAL; // It takes the locks of other regions.
      }
      relieveMemory();
    }
    for (int polls = 0; !tryAdmit(region, bytes); polls++) {
      if (!mayBlock) {
        throw WouldBlock.SIGNAL;
      }
      if (!room.hasRoomFor(bytes) && !makeRoom(bytes) && (polls == MAX_POLLS || isDiskFull())) {
        throw room.refusal();
      }
      if (isMemoryFull() || region.pressure() == 1) {
        relieveMemory();
        checkFlushes();
      }
      if (polls == MAX_POLLS) {
        throw ErrorCode.OVERLOADED.exception(
            "Region %s is being written faster than it can be flushed and compacted. Try again.",
            region.info());
      }
      clock.pause(POLL_NANOS);
    }
  }

  private boolean tryAdmit(Region region, int bytes) {
    double pressure =
        Math.max(
            Throttle.memoryPressure(budget.unflushedBytes(), budget.limitBytes()),
            region.pressure());
    return !log.isCongested()
        && room.hasRoomFor(bytes)
        && (pressure == 0 || (pressure < 1 && pace.tryTake(bytes, pressure, clock.nanos())));
  }

  /** Returns whether the disk has room. If not, it starts the flushes that free the log. */
  private boolean makeRoom(int bytes) {
    room.measure();
    if (room.hasRoomFor(bytes)) {
      return true;
    }
    regions.forEach(Region::requestFlushIfIdle);
    return false;
  }

  private boolean isDiskFull() {
    return roundsWithoutRoom == ROUNDS_UNTIL_FULL;
  }

  /** Returns why writes are refused, if they are. */
  Optional<BasaltException> refusal() {
    return isDiskFull() ? Optional.of(room.refusal()) : log.failure();
  }

  private void checkFlushes() {
    Optional<BasaltException> stuck =
        regions.stream().map(Region::flushFailure).flatMap(Optional::stream).findAny();
    if (stuck.isPresent()) {
      throw ErrorCode.UNAVAILABLE.exception(
          "Writes are refused until memory can be flushed. %s", stuck.get().getMessage());
    }
  }

  boolean isMemoryFull() {
    return log.isCongested() || budget.unflushedBytes() >= budget.limitBytes();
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
    int rounds = makeRoom(LEAST_ROOM_BYTES) ? 0 : roundsWithoutRoom + 1;
    roundsWithoutRoom = Math.min(ROUNDS_UNTIL_FULL, rounds);
  }

  private void relieveMemory() {
    if (!relieving.tryLock()) {
      return;
    }
    try {
      long used = budget.unflushedBytes();
      lookedAtBytes = used;
      if (used >= bytesOf(FLUSH_AT)) {
        flushLargest(bytesOf(FLUSH_AT) - budget.limitBytes() / 16, 0);
      } else if (used >= bytesOf(STAGGER_AT)) {
        // Regions that fill at one pace would otherwise all flush at once, and take every core.
        flushLargest(bytesOf(STAGGER_AT), bytesOf(LARGE));
      }
    } finally {
      relieving.unlock();
    }
  }

  private long bytesOf(double share) {
    return (long) (share * budget.limitBytes());
  }

  /** Flushes regions of at least a size, until those left hold no more than the target. */
  private void flushLargest(long targetBytes, long leastBytes) {
    record Candidate(Region region, long bytes) {}
    List<Candidate> candidates =
        regions.stream()
            .map(region -> new Candidate(region, region.activeBytes()))
            .sorted(Comparator.comparingLong(Candidate::bytes).reversed())
            .toList();
    long staying = candidates.stream().mapToLong(Candidate::bytes).sum();
    for (Candidate candidate : candidates) {
      if (staying <= targetBytes || candidate.bytes() < leastBytes) {
        return;
      }
      candidate.region().requestFlush();
      staying -= candidate.bytes();
    }
  }
}
