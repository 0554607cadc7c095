package basalt.storage.region;

import basalt.api.CellType;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Selection;
import basalt.api.transaction.ReadColumns;
import basalt.storage.cell.ReadContext;
import basalt.storage.cell.StoredCell;
import basalt.storage.read.ColumnMerge;
import basalt.storage.read.RowMerge;
import basalt.storage.view.RegionView;
import basalt.storage.view.Store;
import java.util.List;

/** Finds out whether rows have been written within some sequence numbers. */
final class LaterWrites {
  private static final Selection EVERYTHING = Selection.builder().raw(true).build();

  private LaterWrites() {}

  /** Takes whether files may have cells above the first number. */
  static boolean exist(
      RegionView view,
      KeyRange range,
      ReadColumns read,
      long after,
      long upTo,
      boolean searchesFiles,
      ReadContext context) {
    for (Store whole : view.userStores()) {
      if (!read.hasAnyOf(whole.family().name())) {
        continue;
      }
      Store store = searchesFiles ? whole : new Store(whole.family(), whole.memtables(), List.of());
      if (range.isOneRow()) {
        if (rowHasAny(
            new ColumnMerge(store.find(range.start(), EVERYTHING, upTo, context, 0).cursors()),
            read,
            whole.family().versions(),
            after,
            upTo)) {
          return true;
        }
        continue;
      }
      RowMerge rows = new RowMerge(false);
      ColumnMerge columns =
          new ColumnMerge(store.open(range, EVERYTHING, upTo, context, 0, rows).cursors());
      while (rows.nextRow() != null) {
        if (rowHasAny(columns, read, whole.family().versions(), after, upTo)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean rowHasAny(
      ColumnMerge columns, ReadColumns read, int keptVersions, long after, long upTo) {
    for (StoredCell first = columns.firstColumn(); first != null; first = columns.nextColumn()) {
      // Below the versions that a family keeps, a write changes nothing that a read may rely on.
      int versions = 0;
      for (StoredCell cell = first;
          cell != null && versions < keptVersions;
          cell = columns.nextVersion()) {
        if (cell.sequence > after && cell.sequence <= upTo) {
          if (read.isChangedBy(cell)) {
            return true;
          }
          break;
        }
        // Markers and TTLs can bring older versions out.
        boolean lasts = cell.type == CellType.PUT && cell.ttlMillis == Mutation.FOREVER;
        versions += !lasts ? -1 : cell.sequence <= after ? 1 : 0;
      }
    }
    return false;
  }
}
