package basalt.storage.read;

import static java.util.Objects.requireNonNull;

import basalt.storage.cell.StoredCell;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * NEW_VERSION_BEHAVIOR: the result of applying the writes in order. A marker hides only earlier
 * puts, and a version that was once pushed past the limit never returns.
 *
 * <p>Each version lives from its own sequence number until it is deleted, overwritten, or has the
 * limit's worth of living versions above it. Versions arrive highest first, so all that can end
 * one's life is known by then.
 */
final class WriteOrderVisibility implements Visibility {
  private static final long NEVER = Long.MAX_VALUE;

  private record Marker(long timestamp, long sequence) {}

  private final int maxVersions;
  private final Deque<Marker> familyMarkers = new ArrayDeque<>();
  private final Map<Long, NavigableSet<Long>> familyVersionMarkers = new HashMap<>();

  /** The sequence numbers of the column's markers so far. All cover every version to come. */
  private final NavigableSet<Long> columnMarkers = new TreeSet<>();

  /** The sequence numbers of the version markers and puts at {@link #timestamp}. */
  private final NavigableSet<Long> sameTimestamp = new TreeSet<>();

  /** From each sequence number on, how many of the versions seen so far were alive. */
  private final NavigableMap<Long, Integer> living = new TreeMap<>();

  private long timestamp;

  WriteOrderVisibility(int maxVersions) {
    this.maxVersions = maxVersions;
  }

  @Override
  public void startRow() {
    familyMarkers.clear();
    familyVersionMarkers.clear();
  }

  @Override
  public void startColumn() {
    columnMarkers.clear();
    living.clear();
    living.put(Long.MIN_VALUE, 0);
    timestamp = -1;
  }

  @Override
  public boolean addMarker(StoredCell marker) {
    switch (marker.type) {
      case DELETE_FAMILY -> {
        // One that is both lower and earlier than another still ends some lives sooner.
        familyMarkers.add(new Marker(marker.timestamp, marker.sequence));
      }
      case DELETE_FAMILY_VERSION ->
          familyVersionMarkers
              .computeIfAbsent(marker.timestamp, key -> new TreeSet<>())
              .add(marker.sequence);
      case DELETE_COLUMN -> columnMarkers.add(marker.sequence);
      case DELETE_VERSION -> writesAt(marker.timestamp).add(marker.sequence);
      case PUT -> throw new IllegalArgumentException("A put is no marker.");
    }
    return true;
  }

  @Override
  public Fate judge(StoredCell put) {
    if (living.lastEntry().getValue() >= maxVersions) {
      return Fate.REST_HIDDEN;
    }
    long end =
        Math.min(
            firstFrom(columnMarkers, put.sequence),
            firstFrom(writesAt(put.timestamp), put.sequence));
    end = Math.min(end, firstFrom(familyVersionMarkers.get(put.timestamp), put.sequence));
    for (Marker marker : familyMarkers) {
      if (marker.timestamp() >= put.timestamp && marker.sequence() >= put.sequence) {
        end = Math.min(end, marker.sequence());
      }
    }
    sameTimestamp.add(put.sequence);
    if (maxVersions != Integer.MAX_VALUE) {
      end = live(put.sequence, end);
    }
    return end == NEVER ? Fate.VISIBLE : Fate.HIDDEN;
  }

  /** Counts a version as alive from its start, and returns when it was deleted or pushed out. */
  private long live(long start, long deleted) {
    splitAt(start);
    if (deleted != NEVER) {
      splitAt(deleted);
    }
    for (Map.Entry<Long, Integer> period : living.subMap(start, deleted).entrySet()) {
      if (period.getValue() >= maxVersions) {
        return period.getKey();
      }
      period.setValue(period.getValue() + 1);
    }
    return deleted;
  }

  private void splitAt(long sequence) {
    living.put(sequence, requireNonNull(living.floorEntry(sequence)).getValue());
  }

  private NavigableSet<Long> writesAt(long newTimestamp) {
    if (newTimestamp != timestamp) {
      timestamp = newTimestamp;
      sameTimestamp.clear();
    }
    return sameTimestamp;
  }

  private static long firstFrom(@Nullable NavigableSet<Long> sequences, long sequence) {
    Long first = sequences == null ? null : sequences.ceiling(sequence);
    return first == null ? NEVER : first;
  }
}
