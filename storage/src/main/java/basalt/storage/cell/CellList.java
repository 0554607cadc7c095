package basalt.storage.cell;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellRun;
import basalt.api.CellSink;
import basalt.api.CellView;
import java.util.ArrayList;
import java.util.List;

/** Copies the cells of a read. Those of one row share its key. One thread at a time. */
public final class CellList implements CellSink {
  private final List<Cell> cells = new ArrayList<>();
  private Bytes row = Bytes.EMPTY;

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
  public void addAll(CellRun run) {
    Bytes key = rowOf(run);
    for (int i = 0; i < run.count(); i++) {
      cells.add(run.pointTo(i).toCell(key));
    }
  }
}
