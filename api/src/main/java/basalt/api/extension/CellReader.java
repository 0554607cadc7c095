package basalt.api.extension;

import basalt.api.Bytes;
import basalt.api.CellView;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Walks the rows of a scan in place, making no object per cell. One thread at a time. */
public interface CellReader extends AutoCloseable {
  /**
   * Moves to the next cell. Returns null once after the last cell of each row, and from the end of
   * the scan on; so null at the start of a row is the end. The next move reuses the view.
   */
  @Nullable CellView next();

  /**
   * Before the first move, says that other families matter only for whether a row exists. Their
   * cells may then be left out, or come with a value that must not be used.
   */
  default void wantOnly(Set<Bytes> families) {}

  /** After a cell, passes over the others of its row, and over the null that ends them. */
  void skipRestOfRow();

  /**
   * Between rows, skips those before the key; in a reversed scan, those at or after it. It never
   * goes back.
   */
  void skipTo(Bytes row);

  @Override
  void close();
}
