package basalt.server.control;

import basalt.api.ErrorCode;
import basalt.api.Transaction;
import basalt.master.Catalog;
import basalt.runtime.Clock;
import basalt.server.coordination.Coordinator;
import basalt.storage.transaction.SequenceClock;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Gives transactions their snapshots, for one term of the master. A snapshot is above the sequence
 * number of every write so far, and each node that answers has heard of it before the caller does.
 *
 * <p>Snapshots rise with time, faster than a region can count. So one is also above the writes of a
 * node that does not answer. Safe for many threads.
 */
final class SnapshotOracle {
  private static final long NANOS_PER_NUMBER = 256;
  private static final long NUMBERS_PER_MILLI = 1_000_000 / NANOS_PER_NUMBER;
  private static final long START_MILLIS = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();

  /** A clock that is decades ahead must not use up the numbers, of which cells have 54 bits. */
  private static final long MAX_BY_CLOCK = 1L << 53;

  /** The catalog allows this many at a time, which last about an hour. */
  private static final long ALLOWANCE = 1L << 34;

  /** A change of master skips up to an allowance. */
  private static final long KEPT_NUMBERS =
      Transaction.MAX_AGE.toMillis() * NUMBERS_PER_MILLI + 2 * ALLOWANCE;

  private static final long FIRST_LEAD = 64;

  private final Term term;
  private final Coordinator coordinator;
  private final NodeCaller links;
  private final Clock clock;
  private final Object announcing = new Object();
  private final AtomicLong roundsBegun = new AtomicLong();

  // Guarded by announcing.
  private long announcedRound;
  private long announced;

  // Guarded by this.
  private long last;
  private long lastNanos;

  SnapshotOracle(Term term, Catalog found, Coordinator coordinator, NodeCaller links, Clock clock) {
    this.term = term;
    this.coordinator = coordinator;
    this.links = links;
    this.clock = clock;
    last = Math.max(SequenceClock.FIRST_SNAPSHOT, found.snapshotBound());
    lastNanos = clock.nanos();
  }

  /** Callers that come together share one. It may block. */
  long next() {
    long earlierRounds = roundsBegun.get();
    synchronized (announcing) {
      if (announcedRound <= earlierRounds) {
        long round = roundsBegun.incrementAndGet();
        announced = announceNew();
        announcedRound = round;
      }
      return announced;
    }
  }

  /** Has the nodes spare an earlier snapshot as long as they would a new one. */
  long keep(long snapshot) {
    long now = advance(0, 0);
    if (snapshot > now || snapshot < now - KEPT_NUMBERS) {
      throw ErrorCode.TOO_OLD.exception("No open transaction has the snapshot %d.", snapshot);
    }
    links.askAllAtOnce(link -> link.announceSnapshot(snapshot));
    return snapshot;
  }

  /** Returns a number between all snapshots so far and all later ones, or 0 before the first. */
  long floor() {
    long bound = term.catalog().snapshotBound();
    // The next master starts from the bound, however far this one's clock has got.
    return bound == 0 ? 0 : Math.min(advance(0, 0), bound + 2);
  }

  private long announceNew() {
    for (long highest = 0, lead = FIRST_LEAD; ; lead *= 4) {
      long snapshot = advance(highest, lead);
      if (snapshot > term.catalog().snapshotBound()) {
        term.apply(catalog -> catalog.allowSnapshotsUpTo(snapshot + ALLOWANCE));
      }
      highest =
          links.askAllAtOnce(link -> link.announceSnapshot(snapshot)).stream()
              .reduce(0L, Math::max);
      coordinator.checkLease();
      if (highest <= snapshot) {
        return snapshot;
      }
    }
  }

  private synchronized long advance(long atLeast, long lead) {
    long steps = (clock.nanos() - lastNanos) / NANOS_PER_NUMBER;
    lastNanos += steps * NANOS_PER_NUMBER;
    long byClock =
        SequenceClock.FIRST_SNAPSHOT + (clock.millis() - START_MILLIS) * NUMBERS_PER_MILLI;
    long number =
        Math.max(Math.max(last + steps, atLeast), byClock < MAX_BY_CLOCK ? byClock : 0) + lead;
    last = number + (number & 1);
    return last;
  }
}
