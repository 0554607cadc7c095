package basalt.storage.view;

import basalt.api.CellView;
import basalt.storage.Engine;
import basalt.storage.cell.ReadContext;
import basalt.storage.read.RowReader;
import org.jspecify.annotations.Nullable;

/** A get or scan that sees its region as it was when it began. Close it to let go of that state. */
public final class RegionRead implements AutoCloseable {
  private final RowReader reader;
  private final ReadContext context;
  private final RegionView view;
  private final boolean isScan;
  private final long readPoint;
  private boolean closed;

  public RegionRead(
      RowReader reader, ReadContext context, RegionView view, boolean isScan, long readPoint) {
    this.readPoint = readPoint;
    this.isScan = isScan;
    this.reader = reader;
    this.context = context;
    this.view = view;
  }

  public RowReader reader() {
    return reader;
  }

  /** Returns a view of the next cell, or null at the end. Only for a read that may block. */
  public @Nullable CellView nextCell() {
    return reader.nextCell();
  }

  /** Returns what a {@link Resumption} takes, to see what this read sees. */
  public long readPoint() {
    return readPoint;
  }

  /** Lifts the ban on waiting that the read may have begun under. */
  public void allowBlocking() {
    context.allowBlocking();
  }

  /** Whether this read is a reason for {@link Engine#pinnedBytes}. Any thread. */
  public boolean pinsFlushedMemory() {
    return view.stores.stream()
        .flatMap(store -> store.memtables().stream())
        .anyMatch(memtable -> memtable.isRetired() && !memtable.isEmpty());
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      if (isScan) {
        view.mergedColumns.add(reader.mergedColumns());
        view.passedMarkers.add(reader.markers());
      }
      context.end();
      view.release();
    }
  }
}
