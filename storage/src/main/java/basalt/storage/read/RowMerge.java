package basalt.storage.read;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.KeyRange;
import basalt.storage.cell.CellCursor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The rows of many cursors, each within its own range, in key order or against it. */
public final class RowMerge implements RowSource {
  private static final class Source {
    final CellCursor cursor;
    final KeyRange range;

    /** The edge of the range that the cursor is heading for, or empty if it cannot pass it. */
    final Bytes bound;

    final @Nullable Predicate<CellView> accepts;

    /** Whether the next source in order is on the same row. */
    boolean tiesWithNext;

    Source(CellCursor cursor, KeyRange range, Bytes bound, @Nullable Predicate<CellView> accepts) {
      this.accepts = accepts;
      this.cursor = cursor;
      this.range = range;
      this.bound = bound;
    }
  }

  private final boolean reversed;
  private final List<Source> sources = new ArrayList<>();

  /** Filled at the first move. */
  private Source[] numbered = {};

  /** The numbers of the sources that have rows left, in the order of those rows. */
  private int[] live = {};

  private int liveCount;

  /** So many of them are on the current row. */
  private int leaders;

  private boolean started;
  private @Nullable Bytes skipTarget;

  public RowMerge(boolean reversed) {
    this.reversed = reversed;
  }

  /**
   * Adds a cursor that has not moved yet.
   *
   * @param extent a range that all its rows lie in, which may spare checking each against the bound
   */
  public void add(CellCursor cursor, KeyRange range, KeyRange extent) {
    add(cursor, range, extent, null);
  }

  /** Adds a cursor of whose rows only those count whose keys pass a test. */
  public void add(
      CellCursor cursor, KeyRange range, KeyRange extent, @Nullable Predicate<CellView> accepts) {
    KeyRange both = range.intersect(extent);
    boolean staysInside =
        reversed ? both.start().equals(extent.start()) : both.end().equals(extent.end());
    sources.add(
        new Source(
            cursor,
            range,
            staysInside ? Bytes.EMPTY : reversed ? range.start() : range.end(),
            accepts));
  }

  @Override
  public @Nullable CellView nextRow() {
    if (started && skipTarget == null) {
      for (int i = leaders - 1; i >= 0; i--) {
        place(i, step(sourceAt(i)));
      }
    } else {
      advanceAll();
    }
    leaders = 0;
    while (leaders < liveCount) {
      Source source = sourceAt(leaders++);
      source.cursor.onRow = true;
      if (!source.tiesWithNext) {
        break;
      }
    }
    return leaders == 0 ? null : sourceAt(0).cursor;
  }

  private void advanceAll() {
    if (!started) {
      numbered = sources.toArray(numbered);
      liveCount = numbered.length;
      live = new int[liveCount];
      Arrays.setAll(live, number -> number);
    }
    for (int i = liveCount - 1; i >= 0; i--) {
      place(i, advance(sourceAt(i)));
    }
    started = true;
    skipTarget = null;
  }

  private Source sourceAt(int index) {
    return numbered[live[index]];
  }

  /** Moves a source to its place among the later ones, which are in order, or drops it. */
  private void place(int from, boolean hasRow) {
    int number = live[from];
    Source moved = numbered[number];
    moved.cursor.onRow = false;
    int at = from;
    int order = 1;
    for (boolean isTie = false; at + 1 < liveCount; at++) {
      Source next = sourceAt(at + 1);
      if (hasRow && !isTie && (order = order(moved.cursor, next.cursor)) <= 0) {
        break;
      }
      isTie = next.tiesWithNext;
      live[at] = live[at + 1];
    }
    live[at] = number;
    moved.tiesWithNext = order == 0;
    liveCount -= hasRow ? 0 : 1;
  }

  @Override
  public void skipTo(Bytes key) {
    Bytes earlier = skipTarget;
    if (earlier == null || (earlier.compareTo(key) < 0) != reversed) {
      skipTarget = key;
    }
  }

  @Override
  public void skipMarkers() {
    Bytes nearest = null;
    for (int i = 0; i < liveCount; i++) {
      CellCursor cursor = sourceAt(i).cursor;
      Bytes end = cursor.endOfMarkers(reversed);
      if (end == null && i < leaders) {
        return;
      }
      Bytes key = end == null ? cursor.copyRow() : end;
      nearest = nearest == null || (key.compareTo(nearest) < 0) != reversed ? key : nearest;
    }
    if (nearest != null) {
      skipTo(reversed ? nearest.successor() : nearest);
    }
  }

  private boolean advance(Source source) {
    CellCursor cursor = source.cursor;
    Bytes target = skipTarget;
    boolean found;
    if (!started) {
      KeyRange range =
          target == null
              ? source.range
              : source.range.intersect(
                  reversed ? new KeyRange(Bytes.EMPTY, target) : new KeyRange(target, Bytes.EMPTY));
      found =
          !(reversed && Bytes.EMPTY.equals(target))
              && seek(cursor, reversed ? range.end() : range.start());
    } else if (target != null && (cursor.compareRow(target) < 0) != reversed) {
      found = !target.isEmpty() && seek(cursor, target);
    } else {
      return !cursor.onRow || step(source);
    }
    return found && settle(source);
  }

  private boolean step(Source source) {
    return (reversed ? source.cursor.previousRow() : source.cursor.nextRow()) && settle(source);
  }

  private boolean settle(Source source) {
    return isInside(source) && (source.accepts == null || findAccepted(source, source.accepts));
  }

  private boolean isInside(Source source) {
    return source.bound.isEmpty() || (source.cursor.compareRow(source.bound) < 0) != reversed;
  }

  private boolean findAccepted(Source source, Predicate<CellView> accepts) {
    while (!accepts.test(source.cursor)) {
      if (!(reversed ? source.cursor.previousRow() : source.cursor.nextRow())
          || !isInside(source)) {
        return false;
      }
    }
    return true;
  }

  private boolean seek(CellCursor cursor, Bytes key) {
    return reversed ? cursor.seekRowBefore(key) : cursor.seekRow(key);
  }

  private int order(CellCursor cursor, CellCursor other) {
    return reversed ? other.compareRow(cursor) : cursor.compareRow(other);
  }
}
