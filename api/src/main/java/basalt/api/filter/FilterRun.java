package basalt.api.filter;

import basalt.api.CellRun;
import basalt.api.CellView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of a {@link Filter} during one read. One thread at a time.
 *
 * <p>For each row that has any stored cell, visible or not, the reader calls:
 *
 * <ol>
 *   <li>{@link #startRow}, then {@link #isDone}, then {@link #rejectsKey};
 *   <li>for each visible cell in order, {@link #isDone} and {@link #judge}, then {@link
 *       #seekTarget} or {@link #transform} as the verdict demands;
 *   <li>if {@link #judgesWholeRow}, {@link #editRow}, and if cells remain, {@link #rejectsRow}.
 * </ol>
 */
public interface FilterRun {
  /** Forgets the previous row. */
  default void startRow() {}

  /**
   * Whether no later cell can pass. True at any point ends the read of this region. If it is still
   * true after {@link #startRow}, it ends the scan of the later regions too.
   */
  default boolean isDone() {
    return false;
  }

  /** Whether to skip the row unread. Only the row fields of the view are set. */
  default boolean rejectsKey(CellView row) {
    return false;
  }

  Verdict judge(CellView cell);

  /** Returns where to go after {@link Verdict#SEEK}. A target not ahead just skips the cell. */
  default @Nullable SeekTarget seekTarget(CellView cell) {
    return null;
  }

  /** May repoint the value of an included cell. The view is a copy that the filter may change. */
  default void transform(CellView cell) {}

  /**
   * Whether for the rest of this row it is not done, and would include or skip each cell by that
   * cell alone. The reader may then call the next two methods for many cells, in place of those
   * above.
   */
  default boolean siftsRuns() {
    return false;
  }

  /** Removes from a run the cells that it would skip, of those from an index on. */
  default void sift(CellRun run, int first) {}

  /** Does what {@link #transform} would to the cells from an index on. */
  default void transformAll(CellRun run, int first) {}

  /** Whether the last two methods matter. Rows are then held back until read to their end. */
  default boolean judgesWholeRow() {
    return false;
  }

  /** May remove some of the row's included cells. */
  default void editRow(List<CellView> cells) {}

  default boolean rejectsRow() {
    return false;
  }
}
