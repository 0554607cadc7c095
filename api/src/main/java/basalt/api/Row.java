package basalt.api;

import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The cells that a read found in one row, in {@link Cell#ORDER_IN_ROW}. There may be none. */
public record Row(Bytes key, List<Cell> cells) {
  public Row {
    cells = List.copyOf(cells);
  }

  public boolean isEmpty() {
    return cells.isEmpty();
  }

  /** Returns the newest value of a column. */
  public Optional<Bytes> value(Bytes family, Bytes qualifier) {
    Cell newest =
        new Cell(key, family, qualifier, Cell.LATEST, CellType.DELETE_FAMILY, Bytes.EMPTY);
    int found = Collections.binarySearch(cells, newest, Cell.ORDER_IN_ROW);
    return cells.subList(found < 0 ? -found - 1 : found, cells.size()).stream()
        .findFirst()
        .filter(cell -> cell.family().equals(family) && cell.qualifier().equals(qualifier))
        .map(Cell::value);
  }

  public Optional<Bytes> value(String family, String qualifier) {
    return value(Bytes.of(family), Bytes.of(qualifier));
  }
}
