package basalt.transfer;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.sql.spill.SortEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns sorted records into rows. Where records with one key have the same column, the later wins.
 * A record's last byte says whether it is a child.
 */
final class RecordMerge {
  private static final int MAX_BATCH_BYTES = 4 << 20;

  private final ImportSorter.Cursor records;
  private @Nullable SortEntry ahead;
  private long shared;
  private long orphans;

  RecordMerge(ImportSorter.Cursor records) {
    this.records = records;
    this.ahead = records.next();
  }

  long shared() {
    return shared;
  }

  long orphans() {
    return orphans;
  }

  /** Returns up to this many rows; none at the end. */
  List<PackedRow> next(int count) {
    List<PackedRow> rows = new ArrayList<>();
    long bytes = 0;
    while (ahead != null && rows.size() < count && bytes < MAX_BATCH_BYTES) {
      SortEntry first = ahead;
      ahead = records.next();
      PackedRow row =
          isChild(first) || (ahead != null && ahead.compareTo(first) == 0)
              ? merge(first)
              : unwrap(first);
      if (row != null) {
        rows.add(row);
        bytes += row.length();
      }
    }
    return rows;
  }

  private @Nullable PackedRow merge(SortEntry first) {
    NavigableMap<Cell, Cell> cells = new TreeMap<>(Cell.ORDER_IN_ROW);
    long parents = 0;
    long children = 0;
    for (SortEntry record = first; record != null; record = nextWithKeyOf(first)) {
      for (Cell cell : unwrap(record).cells()) {
        if (cell.timestamp() == Cell.LATEST) {
          // SQL's NULL is a marker, which a later value replaces, and the other way round.
          CellType other = cell.type() == CellType.PUT ? CellType.DELETE_COLUMN : CellType.PUT;
          cells.remove(
              new Cell(
                  cell.row(), cell.family(), cell.qualifier(), Cell.LATEST, other, Bytes.EMPTY));
        }
        cells.put(cell, cell);
      }
      children += isChild(record) ? 1 : 0;
      parents += isChild(record) ? 0 : 1;
    }
    shared += Math.max(0, parents - 1);
    orphans += parents == 0 ? children : 0;
    return parents == 0 ? null : PackedRow.of(List.copyOf(cells.values()));
  }

  private @Nullable SortEntry nextWithKeyOf(SortEntry first) {
    SortEntry next = ahead;
    if (next == null || next.compareTo(first) != 0) {
      return null;
    }
    ahead = records.next();
    return next;
  }

  private static boolean isChild(SortEntry record) {
    return record.page()[record.end() - 1] != 0;
  }

  private static PackedRow unwrap(SortEntry record) {
    return new PackedRow(record.page(), record.start(), record.end() - 1);
  }
}
