package basalt.storage.transaction;

import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.transaction.CommitRequest;
import basalt.runtime.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The rows of a region that are kept for transactions which have lost several conflicts. Other
 * writers are told to retry. Only progress rests on this, so it is not stored. Use it under the
 * region's lock.
 */
public final class Reservations {
  /** A client renews them, so those of one that has died end soon. */
  private static final long LEASE_NANOS = CommitRequest.LEASE.toNanos();

  private static final int MAX_COUNT = 64;

  /** Of two that want a row, the one that first began at the lower snapshot has it. */
  private record Reservation(long firstSnapshot, List<KeyRange> ranges, long sinceNanos) {}

  private final Clock clock;
  private final Map<Long, Reservation> byTransaction = new HashMap<>(0);

  public Reservations(Clock clock) {
    this.clock = clock;
  }

  /** With no ranges, it ends the transaction's reservation. */
  public void put(long transaction, long firstSnapshot, List<KeyRange> ranges) {
    dropExpired();
    byTransaction.remove(transaction);
    if (!ranges.isEmpty() && byTransaction.size() < MAX_COUNT) {
      byTransaction.put(transaction, new Reservation(firstSnapshot, ranges, clock.nanos()));
    }
  }

  /** Throws if one of the rows is kept for another. A plain write is of transaction 0. */
  public void requireFree(List<Mutation> mutations, long transaction) {
    if (byTransaction.isEmpty()) {
      return;
    }
    dropExpired();
    Reservation own = byTransaction.get(transaction);
    for (Reservation other : byTransaction.values()) {
      if ((own == null || other.firstSnapshot < own.firstSnapshot)
          && mutations.stream()
              .anyMatch(
                  one -> other.ranges.stream().anyMatch(range -> range.contains(one.row())))) {
        throw ErrorCode.OVERLOADED.exception(
            "The row is kept for a transaction that has long been trying to commit. Try again.");
      }
    }
  }

  private void dropExpired() {
    byTransaction.values().removeIf(one -> clock.nanos() - one.sinceNanos > LEASE_NANOS);
  }
}
