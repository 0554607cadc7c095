package basalt.storage.region;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellView;
import basalt.api.Change;
import basalt.api.ChangeCursor;
import basalt.api.KeyRange;
import basalt.api.Origin;
import basalt.api.Selection;
import basalt.storage.cell.ReadContext;
import basalt.storage.cell.StoredCell;
import basalt.storage.read.ColumnMerge;
import basalt.storage.read.RowMerge;
import basalt.storage.view.RegionView;
import basalt.storage.write.NotedOrigins;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Gives the rows that a region has as the changes that made them, as far as those are still stored.
 * So a new peer gets them in the way that it gets all else. For one page.
 */
final class StoredChanges {
  private static final Selection EVERYTHING =
      Selection.builder().raw(true).cacheBlocks(false).build();

  private final RegionState state;
  private final Set<Bytes> families;
  private final long untilMillis;
  private final long readPoint;
  private final Consumer<List<Change.OfRow>> out;
  private final List<Change.OfRow> page = new ArrayList<>();

  /** The current row's, by their sequence numbers. */
  private final NavigableMap<Long, Change.OfRow> ofRow = new TreeMap<>();

  private long bytes;
  private boolean hasPassedOn;

  /**
   * It leaves out what the stream gives anyway, as far as that is plain to see.
   *
   * @param start where the stream begins
   * @param last before which all is durable
   * @param out takes the first parts of a row that is too large for a page
   */
  StoredChanges(
      RegionState state,
      Set<Bytes> families,
      ChangeCursor start,
      ChangeCursor last,
      Consumer<List<Change.OfRow>> out) {
    this.state = state;
    this.families = families;
    untilMillis = start.millis();
    readPoint = last.sequence() - 1;
    this.out = out;
  }

  /** Reads the first rows of a range, and returns the key at which those end. It may block. */
  Bytes copy(KeyRange range) {
    RegionView view = state.acquireView();
    ReadContext context = new ReadContext(true, false);
    try {
      return read(view, range, context);
    } finally {
      context.end();
      view.release();
    }
  }

  /** Returns what it has read and not passed on. */
  List<Change.OfRow> page() {
    return page;
  }

  private Bytes read(RegionView view, KeyRange range, ReadContext context) {

    long nowMillis = state.resources.clock().millis();
    NotedOrigins origins = new NotedOrigins(view.notes(), context, nowMillis);
    RowMerge rows = new RowMerge(false);
    List<ColumnMerge> merges =
        view.userStores().stream()
            .filter(store -> families.contains(store.family().name()))
            .map(store -> store.open(range, EVERYTHING, readPoint, context, nowMillis, rows))
            .map(source -> new ColumnMerge(source.cursors()))
            .toList();
    for (CellView next = rows.nextRow(); next != null; next = rows.nextRow()) {
      Bytes row = next.copyRow();
      if (hasPassedOn || bytes >= ChangeScan.PAGE_BYTES) {
        return row;
      }
      for (ColumnMerge merge : merges) {
        for (StoredCell first = merge.firstColumn(); first != null; first = merge.nextColumn()) {
          for (StoredCell cell = first; cell != null; cell = merge.nextVersion()) {
            add(row, cell, origins);
          }
        }
      }
      endRow();
    }
    return range.end();
  }

  private void add(Bytes row, StoredCell cell, NotedOrigins origins) {
    if (cell.stamped && cell.timestamp > untilMillis) {
      return;
    }
    // A row of any size is sent in parts, while it is held.
    if (bytes >= 2 * ChangeScan.PAGE_BYTES) {
      endRow();
      passOn();
    }
    Change.OfRow change = ofRow.get(cell.sequence);
    if (change == null || (cell.stamped && !change.origin().isStamped())) {
      Origin origin = origins.of(cell);
      List<Cell> cells = change == null ? new ArrayList<>() : change.cells();
      change = new Change.OfRow(row, cells, origin.millis(), false, origin);
      ofRow.put(cell.sequence, change);
    }
    cell.loadValue();
    change.cells().add(cell.toCell(row));
    bytes += row.length() + cell.qualifierLength + cell.valueLength + ChangeScan.OBJECT_BYTES;
  }

  private void endRow() {
    page.addAll(ofRow.values());
    ofRow.clear();
  }

  private void passOn() {
    out.accept(List.copyOf(page));
    page.clear();
    hasPassedOn = true;
    bytes = 0;
  }
}
