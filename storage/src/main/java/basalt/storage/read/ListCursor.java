package basalt.storage.read;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.storage.cell.CellCursor;
import java.util.List;
import java.util.function.Predicate;

/** A cursor over the cells of one family of one row, held in a list in their order. */
final class ListCursor extends CellCursor {
  private final List<Cell> cells;
  private int index;

  ListCursor(List<Cell> cells) {
    this.cells = cells;
    onRow = !cells.isEmpty();
  }

  @Override
  public boolean seekRow(Bytes key) {
    return false;
  }

  @Override
  public boolean seekRowBefore(Bytes key) {
    return false;
  }

  @Override
  public boolean nextRow() {
    return false;
  }

  @Override
  public boolean firstColumn() {
    return moveToFirst(0, cell -> true);
  }

  @Override
  public boolean nextColumn() {
    return moveToFirst(index + 1, cell -> compareQualifier(cell.qualifier()) != 0);
  }

  @Override
  public boolean seekColumn(Bytes target) {
    return moveToFirst(index + 1, cell -> cell.qualifier().compareTo(target) >= 0);
  }

  @Override
  public boolean nextVersion() {
    return index + 1 < cells.size()
        && compareQualifier(cells.get(index + 1).qualifier()) == 0
        && moveToFirst(index + 1, cell -> true);
  }

  @Override
  public boolean seekVersion(long target) {
    return moveToFirst(
        index + 1, cell -> compareQualifier(cell.qualifier()) == 0 && cell.timestamp() <= target);
  }

  private boolean moveToFirst(int from, Predicate<Cell> wanted) {
    for (int i = from; i < cells.size(); i++) {
      if (wanted.test(cells.get(i))) {
        index = i;
        pointAt(cells.get(i));
        return true;
      }
    }
    return false;
  }
}
