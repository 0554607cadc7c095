package basalt.api;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The cells that a read found in one row, in {@link Cell#ORDER_IN_ROW}. There may be none. */
public record Row(Bytes key, List<Cell> cells) {
  private static final long OBJECT_BYTES = 64;

  public Row {
    cells = List.copyOf(cells);
  }

  public boolean isEmpty() {
    return cells.isEmpty();
  }

  /** Returns roughly the memory that it takes. */
  public long heapBytes() {
    long bytes = OBJECT_BYTES + key.length();
    for (Cell cell : cells) {
      bytes += cell.heapBytes();
    }
    return bytes;
  }

  /** Returns roughly the memory that rows take together. */
  public static long heapBytes(List<Row> rows) {
    return rows.stream().mapToLong(Row::heapBytes).sum();
  }

  /** Returns the newest value of a column. */
  public Optional<Bytes> value(Bytes family, Bytes qualifier) {
    return Optional.ofNullable(newest(family, qualifier)).map(Cell::value);
  }

  /** Returns the newest cell of a column, or null. */
  public @Nullable Cell newest(Bytes family, Bytes qualifier) {
    Cell newest =
        new Cell(key, family, qualifier, Cell.LATEST, CellType.DELETE_FAMILY, Bytes.EMPTY);
    int found = Collections.binarySearch(cells, newest, Cell.ORDER_IN_ROW);
    int place = found < 0 ? -found - 1 : found;
    Cell cell = place < cells.size() ? cells.get(place) : null;
    return cell != null && cell.family().equals(family) && cell.qualifier().equals(qualifier)
        ? cell
        : null;
  }

  public Optional<Bytes> value(String family, String qualifier) {
    return value(Bytes.of(family), Bytes.of(qualifier));
  }
}
