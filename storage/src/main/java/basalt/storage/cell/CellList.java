package basalt.storage.cell;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.CellView;
import basalt.api.FlatSink;
import java.util.ArrayList;
import java.util.List;

/** Copies the cells of a read. Those of one row share its key. One thread at a time. */
public final class CellList implements FlatSink {
  private final List<Cell> cells = new ArrayList<>();
  private Bytes row = Bytes.EMPTY;
  private Bytes family = Bytes.EMPTY;

  /** Returns the list itself. */
  public List<Cell> cells() {
    return cells;
  }

  @Override
  public void add(CellView cell) {
    cells.add(cell.toCell(rowOf(cell)));
  }

  private Bytes rowOf(CellView cell) {
    if (cell.compareRow(row) != 0) {
      row = cell.copyRow();
    }
    return row;
  }

  @Override
  public void startPuts(CellView key) {
    row = rowOf(key);
    family = key.family;
  }

  @Override
  public void addPut(
      byte[] fields,
      int qualifierOffset,
      int qualifierLength,
      long timestamp,
      int valueOffset,
      int valueLength) {
    cells.add(
        new Cell(
            row,
            family,
            Bytes.copyOf(fields, qualifierOffset, qualifierLength),
            timestamp,
            CellType.PUT,
            Bytes.copyOf(fields, valueOffset, valueLength)));
  }

  @Override
  public int size() {
    return cells.size();
  }

  @Override
  public void truncate(int earlierSize) {
    cells.subList(earlierSize, cells.size()).clear();
  }
}
