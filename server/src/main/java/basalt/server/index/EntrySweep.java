package basalt.server.index;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.index.IndexDefinition;
import basalt.runtime.Clock;
import basalt.storage.index.UnsettledKeys;
import basalt.storage.region.Region;
import basalt.storage.region.RegionEntries;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Finds the entries that were left doubtful, by a crash, a write that failed or a bulk load, and
 * has them confirmed or removed. Reads are right without it, only slower. One thread at a time.
 */
final class EntrySweep {
  private static final long MIN_REST_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** A region rests this many times as long as its entries took to read. */
  private static final int REST_FACTOR = 100;

  /** A region's last sweep. Its mark is that of {@link RegionEntries#doubtsStored}, or -1. */
  private record Visit(long mark, long dueNanos) {}

  private final IndexClient calls;
  private final Clock clock;
  private final Consumer<BasaltException> onFailure;
  private final Map<Region, Visit> visits = new WeakHashMap<>();
  private long readNanos;

  EntrySweep(IndexClient calls, Clock clock, Consumer<BasaltException> onFailure) {
    this.clock = clock;
    this.calls = calls;
    this.onFailure = onFailure;
  }

  /** Sweeps the regions that may have doubtful entries and, unless it is eager, have rested. */
  synchronized void run(Collection<Region> regions, boolean isEager, BooleanSupplier goesOn) {
    for (Region region : regions) {
      RegionEntries entries = region.entries();
      Visit last = visits.get(region);
      long mark = entries.doubtsStored();
      if (!region.isOnline()
          || (last != null
              && !isEager
              && (last.mark() == mark || clock.nanos() - last.dueNanos() < 0))) {
        continue;
      }
      readNanos = 0;
      try {
        for (long index : entries.indexes()) {
          // Entries that were found may have been put off, or may be waiting for a compaction.
          mark = sweep(region, index, goesOn) ? -1 : mark;
        }
      } catch (BasaltException e) {
        mark = -1;
        onFailure.accept(e);
      }
      visits.put(
          region,
          new Visit(mark, clock.nanos() + Math.max(MIN_REST_NANOS, REST_FACTOR * readNanos)));
    }
  }

  /** Returns whether it found any. */
  private boolean sweep(Region region, long index, BooleanSupplier goesOn) {
    boolean found = false;
    Bytes from = Bytes.EMPTY;
    do {
      long startNanos = clock.nanos();
      RegionEntries.Doubts doubts = region.entries().findDoubts(index, from);
      readNanos += clock.nanos() - startNanos;
      if (!doubts.suspects().isEmpty()) {
        found = true;
        settle(region, index, doubts.suspects());
      }
      from = doubts.nextKey();
    } while (!from.isEmpty() && goesOn.getAsBoolean());
    return found;
  }

  private void settle(Region region, long index, List<UnsettledKeys> suspects) {
    if (IndexDefinition.isIndexTable(region.info().table())) {
      calls.settle(IndexDefinition.indexedTable(region.spec().schema()), index, suspects);
    } else {
      region.indexes().settle(suspects);
    }
  }
}
