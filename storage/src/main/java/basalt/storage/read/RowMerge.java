package basalt.storage.read;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.KeyRange;
import basalt.storage.cell.CellCursor;
import java.util.ArrayList;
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

    Source(CellCursor cursor, KeyRange range, Bytes bound, @Nullable Predicate<CellView> accepts) {
      this.accepts = accepts;
      this.cursor = cursor;
      this.range = range;
      this.bound = bound;
    }
  }

  private final boolean reversed;
  private final List<Source> live = new ArrayList<>();
  private boolean started;
  private @Nullable Bytes skipTarget;

  /** The source of the current row, if there is only one. It usually has the next row too. */
  private @Nullable Source soleLeader;

  /** The other cursor whose row comes first, if the leader is alone. */
  private @Nullable CellCursor runnerUp;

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
    live.add(
        new Source(
            cursor,
            range,
            staysInside ? Bytes.EMPTY : reversed ? range.start() : range.end(),
            accepts));
  }

  @Override
  public @Nullable CellView nextRow() {
    Source leader = soleLeader;
    if (leader == null || skipTarget != null) {
      return advanceAll();
    }
    if (!step(leader)) {
      drop(leader);
    } else if (runnerUp == null || order(leader.cursor, runnerUp) < 0) {
      return leader.cursor;
    }
    return markLeaders();
  }

  private @Nullable CellView advanceAll() {
    for (int i = live.size() - 1; i >= 0; i--) {
      if (!advance(live.get(i))) {
        drop(live.get(i));
      }
    }
    started = true;
    skipTarget = null;
    return markLeaders();
  }

  @Override
  public void skipTo(Bytes key) {
    Bytes earlier = skipTarget;
    if (earlier == null || (earlier.compareTo(key) < 0) != reversed) {
      skipTarget = key;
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

  private void drop(Source source) {
    source.cursor.onRow = false;
    live.remove(source);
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

  private @Nullable CellView markLeaders() {
    Source leader = null;
    CellCursor second = null;
    boolean isTied = false;
    int firstLeader = 0;
    for (int i = 0; i < live.size(); i++) {
      CellCursor cursor = live.get(i).cursor;
      int order = leader == null ? -1 : order(cursor, leader.cursor);
      cursor.onRow = order <= 0;
      if (order < 0) {
        second = leader == null ? null : leader.cursor;
        leader = live.get(i);
        isTied = false;
        for (; firstLeader < i; firstLeader++) {
          live.get(firstLeader).cursor.onRow = false;
        }
      } else if (order == 0) {
        isTied = true;
      } else if (!isTied && (second == null || order(cursor, second) < 0)) {
        second = cursor;
      }
    }
    soleLeader = isTied ? null : leader;
    runnerUp = second;
    return leader == null ? null : leader.cursor;
  }
}
