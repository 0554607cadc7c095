package basalt.storage.write;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellView;
import basalt.api.Condition;
import basalt.api.ErrorCode;
import basalt.api.Nonce;
import basalt.api.Selection;
import basalt.api.TimeRange;
import basalt.api.WriteResult;
import basalt.runtime.Clock;
import basalt.storage.cell.LockedReads;
import basalt.storage.cell.ReadContext;
import basalt.storage.cell.StoredCell;
import basalt.storage.layout.Nonces;
import basalt.storage.read.RowReader;
import basalt.storage.read.Step;
import basalt.storage.view.RegionView;
import basalt.storage.view.Store;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The reads that a write makes under the region's lock. They see writes that are not synced yet,
 * which is safe because this write is answered only after those, and fails if they do.
 */
public final class PendingReads {
  /** All other writes to the region wait meanwhile, so this is far less than a get may take. */
  private static final long MAX_FILTER_MILLIS = 5_000;

  /** A cell with what a write that builds on it must know. */
  record Found(Cell cell, boolean stamped, long ttlMillis) {}

  private final RegionView view;
  private final LargeWrites.Turn turn;
  private final LockedReads locked;
  private final Clock clock;
  private final long nowMillis;
  private final long maxRowBytes;

  public PendingReads(
      RegionView view,
      LargeWrites.Turn turn,
      LockedReads locked,
      Clock clock,
      long nowMillis,
      long maxRowBytes) {
    this.turn = turn;
    this.view = view;
    this.locked = locked;
    this.clock = clock;
    this.nowMillis = nowMillis;
    this.maxRowBytes = maxRowBytes;
  }

  ReadContext newContext() {
    return locked.newContext();
  }

  long nowMillis() {
    return nowMillis;
  }

  /** Returns the nth newest version of a column, counting from 1, or null. */
  @Nullable Found version(Bytes row, Bytes family, Bytes qualifier, TimeRange timeRange, int nth) {
    return version(view.stores.get(view.layout.indexOf(family)), row, qualifier, timeRange, nth);
  }

  public @Nullable WriteResult earlierResult(Bytes row, Nonce nonce) {
    Found found = version(view.notes(), row, Nonces.qualifier(nonce), TimeRange.ALL, 1);
    return found == null
        ? null
        : Nonces.toResult(
            found.cell(),
            (family, qualifier) -> {
              Found present = version(row, family, qualifier, TimeRange.ALL, 1);
              return present == null ? Bytes.EMPTY : present.cell().value();
            });
  }

  /**
   * Returns the timestamp of the cell that satisfied the condition, 0 if none did, or -1 if it
   * fails.
   */
  public long check(Condition condition) {
    if (condition instanceof Condition.Value value) {
      Found found = version(value.row(), value.family(), value.qualifier(), value.timeRange(), 1);
      return !value.holdsFor(found == null ? null : found.cell().value())
          ? -1
          : found == null ? 0 : found.cell().timestamp();
    }
    Selection selection =
        Selection.builder()
            .filter(((Condition.Matches) condition).filter())
            .timeRange(condition.timeRange())
            .build();
    CellView first = firstCell(view.userStores(), condition.row(), selection);
    return first == null ? -1 : first.timestamp;
  }

  private @Nullable Found version(
      Store store, Bytes row, Bytes qualifier, TimeRange timeRange, int nth) {
    Selection selection =
        new Selection(
            Map.of(store.family().name(), List.of(qualifier)),
            timeRange,
            Map.of(),
            nth,
            null,
            Integer.MAX_VALUE,
            0,
            false,
            true,
            Map.of());
    ReadContext context = locked.newContext();
    StoredCell cell =
        store
            .find(row, selection, Long.MAX_VALUE, context, nowMillis)
            .nthCell(nth, selection, context, nowMillis);
    if (cell == null) {
      return null;
    }
    turn.beforeCopying(cell.valueLength);
    cell.loadValue();
    return new Found(
        new Cell(row, cell.family, qualifier, cell.timestamp, cell.type, cell.copyValue()),
        cell.stamped,
        cell.ttlMillis);
  }

  private @Nullable CellView firstCell(List<Store> stores, Bytes row, Selection selection) {
    RowReader reader =
        RegionView.readRow(
            stores, row, selection, Long.MAX_VALUE, locked.newContext(), nowMillis, maxRowBytes);
    reader.beforeLoading(turn::beforeCopying);

    for (Step step = reader.advance();
        step == Step.CELL || step == Step.PAUSE;
        step = reader.advance()) {
      if (step == Step.CELL) {
        return reader.cell();
      }
      if (clock.millis() - nowMillis > MAX_FILTER_MILLIS) {
        throw ErrorCode.DEADLINE_EXCEEDED.exception(
            "The condition on row '%s' took over %d ms, so nothing was written. Simplify its"
                + " filter.",
            row.brief(), MAX_FILTER_MILLIS);
      }
    }
    return null;
  }
}
