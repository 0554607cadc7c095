package basalt.storage.read;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.storage.cell.CellTally;
import java.util.Set;
import java.util.function.IntConsumer;

/**
 * A read in progress, cell by cell. One thread at a time; after a throw it is of no further use.
 */
public interface Steps {
  /** Moves on. {@link Step#ROW_END} follows only a row that gave a cell. */
  Step advance();

  /** Returns the cell that {@link Step#CELL} announced. It is valid until the next move. */
  CellView cell();

  /**
   * Adds the cell that {@link Step#CELL} announced to a tally. The rest of its run may come with
   * it, in place of their steps, if the tally then stays within a size.
   */
  default void addCells(CellTally tally, long maxBytes) {
    tally.add(cell());
  }

  /** Sets what is told the size of each large value before it is read. It may wait, or throw. */
  default void beforeLoading(IntConsumer listener) {}

  /** Returns the size of the blocks and values that it holds while it waits. */
  default long heldBytes() {
    return 0;
  }

  /** While it waits, may let go of its cell's large value, which {@link #cell} then reads again. */
  default void unloadValue() {}

  /** Returns the key of the row that the reader has got to. */
  Bytes position();

  /** Returns false only if the next step is sure to be {@link Step#END}. */
  boolean hasMoreRows();

  /** Between rows, passes over those before the key, or in reverse those that are not below it. */
  void skipRowsTo(Bytes key);

  /**
   * Before the first step, says that other families matter only for whether a row exists. A row
   * with no cell in these may then give just one cell, without its value.
   */
  default void wantOnly(Set<Bytes> families) {}

  /** After a cell, says that the row's others are not wanted. They may come all the same. */
  default void endRowEarly() {}

  /** Whether the filter has ruled out all later rows, in other regions too. */
  default boolean isFilterDone() {
    return false;
  }

  /** Whether the filter must see whole rows, which then are not to be sent in parts either. */
  default boolean holdsRows() {
    return false;
  }

  long rowsScanned();

  /** Returns how many of the rows scanned gave no cell. */
  default long rowsFiltered() {
    return 0;
  }

  default long blockBytes() {
    return 0;
  }

  /** Lets go of what it holds of its own. A region's state is held by its {@code RegionRead}. */
  default void close() {}

  /** Whether it keeps flushed memtables in memory, apart from any read that it was given. */
  default boolean pinsFlushedMemory() {
    return false;
  }
}
