package basalt.storage.read;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.storage.cell.CellCursor;
import org.jspecify.annotations.Nullable;

/** The rows that a read visits. Each move marks the cursors that are {@link CellCursor#onRow}. */
public interface RowSource {
  /**
   * Moves one row on in the direction of the read. Returns a view of its key, or null at the end.
   */
  @Nullable CellView nextRow();

  /** Has the next move pass over all rows before a key, or in reverse all that are not below it. */
  void skipTo(Bytes key);

  /** Between rows, may have the next move pass over rows that have nothing but delete markers. */
  default void skipMarkers() {}
}
