package basalt.storage.region;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Durability;
import basalt.api.ErrorCode;
import basalt.api.index.IndexDefinition;
import basalt.storage.index.EntryChange;
import basalt.storage.index.EntrySender;
import basalt.storage.index.UnsettledKeys;
import basalt.storage.log.Commit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the indexed regions of one engine share. Safe for many threads. */
public final class SharedIndexing {
  /** What does not fit is left to the sweep, and until then only costs reads a look at the row. */
  private static final long MAX_BACKLOG_BYTES = 16 << 20;

  private static final int SETTLED_AT_ONCE = 4096;
  private static final int CHANGES_PER_LOCK = 32;

  private record Unsettled(RegionIndexes region, UnsettledKeys suspects) {}

  /** The regions of index tables that are here, by index and by start key. */
  private final Map<Long, NavigableMap<Bytes, Region>> entryRegions = new ConcurrentHashMap<>();

  private final Queue<Unsettled> backlog = new ConcurrentLinkedQueue<>();
  private final AtomicLong backlogBytes = new AtomicLong();
  private volatile Runnable onBacklog = () -> {};
  private volatile @Nullable EntrySender sender;

  /**
   * Connects the engine to the rest of the database.
   *
   * @param backlogStarted asks for a call of {@link #settle}, and must not block
   */
  public void connect(EntrySender newCourier, Runnable backlogStarted) {
    sender = newCourier;
    onBacklog = backlogStarted;
  }

  EntrySender sender() {
    EntrySender known = sender;
    if (known == null) {
      throw ErrorCode.UNAVAILABLE.exception("The node cannot reach its indexes yet.");
    }
    return known;
  }

  /** Notes a region that has been opened. One thread at a time, as for {@link #remove}. */
  public void add(Region region) {
    if (IndexDefinition.isIndexTable(region.info().table())) {
      entryRegions
          .computeIfAbsent(
              IndexDefinition.idOf(region.info().table()), id -> new ConcurrentSkipListMap<>())
          .put(region.info().range().start(), region);
    }
  }

  public void remove(Region region) {
    if (IndexDefinition.isIndexTable(region.info().table())) {
      entryRegions.computeIfPresent(
          IndexDefinition.idOf(region.info().table()),
          (id, regions) -> {
            regions.remove(region.info().range().start(), region);
            return regions.isEmpty() ? null : regions;
          });
    }
  }

  /**
   * Logs changes without a sync, or returns false if they are not all for regions that are here.
   */
  boolean applyHere(List<EntryChange> changes, Commit commit, boolean mayBlock) {
    List<Region> targets = new ArrayList<>(changes.size());
    for (EntryChange change : changes) {
      NavigableMap<Bytes, Region> regions = entryRegions.get(change.index());
      Map.Entry<Bytes, Region> floor = regions == null ? null : regions.floorEntry(change.key());
      if (floor == null
          || !floor.getValue().info().range().endsAfter(change.key())
          // Under pressure, entries take the way on which writers are slowed.
          || floor.getValue().pressure() > 0) {
        return false;
      }
      targets.add(floor.getValue());
    }
    for (int from = 0, to = 0; from < changes.size(); from = to) {
      Region target = targets.get(from);
      while (to < changes.size()
          && to - from < CHANGES_PER_LOCK
          && targets.get(to).equals(target)) {
        to++;
      }
      if (!target.storeEntries(changes.subList(from, to), Durability.ASYNC_WAL, commit, mayBlock)) {
        return false;
      }
    }
    return true;
  }

  void addToBacklog(RegionIndexes region, UnsettledKeys suspects) {
    if (backlogBytes.get() < MAX_BACKLOG_BYTES) {
      boolean isFirst = backlogBytes.getAndAdd(suspects.sizeBytes()) == 0;
      backlog.add(new Unsettled(region, suspects));
      if (isFirst) {
        onBacklog.run();
      }
    }
  }

  /**
   * Settles the entries of some of the rows that have been written, and asks for another call if
   * more are left. One thread at a time.
   *
   * @param onFailure is told why some were left to the sweep
   */
  public void settle(Consumer<BasaltException> onFailure) {
    Map<RegionIndexes, List<UnsettledKeys>> byRegion = new LinkedHashMap<>();
    long bytes = 0;
    for (int i = 0; i < SETTLED_AT_ONCE && !backlog.isEmpty(); i++) {
      Unsettled next = backlog.remove();
      byRegion.computeIfAbsent(next.region(), region -> new ArrayList<>()).add(next.suspects());
      bytes += next.suspects().sizeBytes();
    }
    try {
      byRegion.forEach(
          (region, suspects) -> {
            try {
              region.settle(suspects);
            } catch (BasaltException e) {
              onFailure.accept(e);
            }
          });
    } finally {
      if (backlogBytes.addAndGet(-bytes) > 0) {
        onBacklog.run();
      }
    }
  }

  /** Whether {@link #settle} has a full batch waiting. */
  public boolean isBehind() {
    return backlogBytes.get() > MAX_BACKLOG_BYTES / 16;
  }
}
