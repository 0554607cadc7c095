package basalt.storage.cell;

import basalt.api.CellSink;
import basalt.api.CellView;
import basalt.api.FlatRow;

/** Passes the cells of a reply on, and counts them. One thread at a time. */
public final class CellTally {
  /** What HBase counts for a cell besides its fields. It is about what one costs the client. */
  private static final int CELL_OVERHEAD_BYTES = 52;

  private final CellSink sink;
  private long bytes;
  private int cells;

  public CellTally(CellSink sink) {
    this.sink = sink;
  }

  public static long sizeOf(CellView cell) {
    return (long) CELL_OVERHEAD_BYTES
        + cell.rowLength
        + cell.family.length()
        + cell.qualifierLength
        + cell.valueLength;
  }

  public static long sizeOf(FlatRow row) {
    return (long) row.count * (CELL_OVERHEAD_BYTES + row.rowLength + row.family.length())
        + row.fieldBytes;
  }

  public void add(FlatRow row) {
    if (row.count > 0) {
      bytes += sizeOf(row);
      cells += row.count;
      sink.addAll(row);
    }
  }

  public void add(CellView cell) {
    bytes += sizeOf(cell);
    cells++;
    sink.add(cell);
  }

  public long bytes() {
    return bytes;
  }

  public int cells() {
    return cells;
  }
}
