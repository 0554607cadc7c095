package basalt.storage.read;

import basalt.api.Bytes;
import basalt.api.CellView;
import org.jspecify.annotations.Nullable;

/** The source of a get, whose cursors are on the row already. */
public final class SingleRow implements RowSource {
  private @Nullable CellView row;

  /** Takes any of the cursors, or null if there is none. */
  public SingleRow(@Nullable CellView row) {
    this.row = row;
  }

  @Override
  public @Nullable CellView nextRow() {
    CellView next = row;
    row = null;
    return next;
  }

  @Override
  public void skipTo(Bytes key) {}
}
