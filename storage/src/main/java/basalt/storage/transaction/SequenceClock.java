package basalt.storage.transaction;

import basalt.api.ErrorCode;
import basalt.api.Transaction;
import basalt.runtime.Clock;
import basalt.runtime.WouldBlock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Ties the sequence numbers of a node's regions to the snapshots of transactions. A snapshot is a
 * number that the master picks above all those in use. Once a node has heard of it, its writes take
 * higher ones. Until the first, this changes nothing. Safe for many threads.
 */
public final class SequenceClock {
  /** No region counts this far by itself, so a higher number stems from a snapshot. */
  public static final long FIRST_SNAPSHOT = 1L << 40;

  private static final long SAMPLE_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long KEPT_NANOS = Transaction.MAX_IDLE.plusMinutes(1).toNanos();

  /** The lowest snapshot that it heard of in the second from a moment on. */
  private record Sample(long nanos, long snapshot) {}

  private final Clock clock;
  private final AtomicLong floor = new AtomicLong();
  private final AtomicLong highest = new AtomicLong();
  private final Deque<Sample> samples = new ArrayDeque<>();
  private volatile boolean hasAskedMaster;
  private volatile LongSupplier master = () -> 0;

  public SequenceClock(Clock clock) {
    this.clock = clock;
  }

  /** Sets how it gets a new snapshot, to check one that it has not heard of. */
  public void connect(LongSupplier newSnapshot) {
    master = newSnapshot;
  }

  /** Returns the number after which a region's next write may take so many. */
  public long reserve(long lastSequence, int count) {
    for (long seen = floor.get(); seen > 0; ) {
      long base = Math.max(lastSequence, seen);
      highest.accumulateAndGet(base + count, Math::max);
      // Otherwise the snapshot might fall within the write, and the master not hear of that.
      long now = floor.get();
      if (now == seen) {
        return base;
      }
      seen = now;
    }
    return lastSequence;
  }

  /** Takes a new snapshot, and returns the highest number in use. If that is above, it is void. */
  public long announce(long snapshot) {
    // It may have missed some since the last that it heard of.
    keep(Math.min(snapshot, floor.get()));
    floor.accumulateAndGet(snapshot, Math::max);
    return highest.get();
  }

  /** Has later writes take higher numbers than this, if it stems from a snapshot. */
  public void raise(long sequence) {
    if (sequence >= FIRST_SNAPSHOT) {
      if (floor.get() == 0) {
        // Transactions that began before this node did may still read.
        keep(0);
      }
      highest.accumulateAndGet(sequence, Math::max);
      floor.accumulateAndGet(sequence, Math::max);
    }
  }

  /** Works as {@link #require} does, but takes 0 for a commit that has read nothing. */
  public void requireForCommit(long snapshot) {
    if (snapshot != 0) {
      require(snapshot, true);
    } else if (!hasAskedMaster) {
      // The first snapshot also has the master make the table of outcomes.
      raise(master.getAsLong());
      hasAskedMaster = true;
    }
  }

  /** Refuses a snapshot that no master has given out. After this, writes come above it. */
  public void require(long snapshot, boolean mayBlock) {
    if (snapshot > floor.get()) {
      if (!mayBlock) {
        throw WouldBlock.SIGNAL;
      }
      raise(master.getAsLong());
    }
    if (snapshot > floor.get() || snapshot < FIRST_SNAPSHOT) {
      throw ErrorCode.INVALID_ARGUMENT.exception("No transaction has the snapshot %d.", snapshot);
    }
  }

  /** Returns a number below those of all later writes. */
  public long floor() {
    return floor.get();
  }

  /** Returns the oldest snapshot that may still be read. Flushes and compactions must spare it. */
  public synchronized long horizon() {
    dropOld();
    return samples.stream().mapToLong(Sample::snapshot).min().orElse(Long.MAX_VALUE);
  }

  private synchronized void keep(long snapshot) {
    Sample last = samples.peekLast();
    if (last == null || clock.nanos() - last.nanos >= SAMPLE_NANOS || snapshot < last.snapshot) {
      dropOld();
      samples.add(new Sample(clock.nanos(), snapshot));
    }
  }

  private void dropOld() {
    samples.removeIf(sample -> clock.nanos() - sample.nanos > KEPT_NANOS);
  }
}
