package basalt.storage.file;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.storage.cell.CellCursor;

/**
 * A place in a store file.
 *
 * @param columnLength the qualifier's length, or {@link CellCursor#MARKER_COLUMN}
 */
record CellKey(Bytes row, Bytes qualifier, int columnLength, long timestamp) {
  static CellKey startOfRow(Bytes row) {
    return new CellKey(row, Bytes.EMPTY, CellCursor.MARKER_COLUMN, Long.MAX_VALUE);
  }

  static CellKey startOfColumn(Bytes row, Bytes qualifier) {
    return new CellKey(row, qualifier, qualifier.length(), Long.MAX_VALUE);
  }

  /** Returns the place of a timestamp in the cell's column; -1 is after all its versions. */
  static CellKey inColumnOf(CellView cell, long timestamp) {
    return new CellKey(
        cell.copyRow(), cell.copyQualifier(), CellCursor.columnLength(cell), timestamp);
  }
}
