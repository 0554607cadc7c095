package basalt.wire.data;

import basalt.api.Cell;
import basalt.api.Row;
import basalt.wire.CellBlockReader;
import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;

/**
 * The rows of a reply, each decoded whenever it is asked for. So the network thread is free to ask
 * for the next page, and a row is still in the processor's cache when it is used.
 */
final class EncodedRows extends AbstractList<Row> implements RandomAccess {
  private final List<CellBlockReader> rows;

  EncodedRows(List<Integer> cellCounts, CellBlockReader block) {
    rows = cellCounts.stream().map(block::take).toList();
  }

  @Override
  public Row get(int index) {
    List<Cell> cells = rows.get(index).toList();
    return new Row(cells.get(0).row(), cells);
  }

  @Override
  public int size() {
    return rows.size();
  }
}
