package basalt.storage.cell;

import static java.util.Objects.requireNonNull;

import basalt.api.CellSink;
import basalt.api.CellView;
import basalt.api.FlatSink;
import basalt.api.PutRun;
import org.jspecify.annotations.Nullable;

/** Passes the cells of a reply on, and counts them. One thread at a time. */
public final class CellTally {
  /** What HBase counts for a cell besides its fields. It is about what one costs the client. */
  private static final int CELL_OVERHEAD_BYTES = 52;

  /** Bounds the work that is lost when a row is taken back. */
  private static final int MAX_FLAT_BYTES = 64 << 10;

  private final CellSink sink;
  private final @Nullable FlatSink flat;
  private long bytes;
  private int cells;

  // Of the flat row that is being added.
  private int sizeBefore;
  private long bytesBefore;
  private int cellsBefore;
  private long limitBytes;
  private int keyBytes;

  public CellTally(CellSink sink) {
    this.sink = sink;
    this.flat = sink.flat();
  }

  public static long sizeOf(CellView cell) {
    return (long) CELL_OVERHEAD_BYTES
        + cell.rowLength
        + cell.family.length()
        + cell.qualifierLength
        + cell.valueLength;
  }

  public boolean takesFlatRows() {
    return flat != null;
  }

  /** Starts a row that may be taken back, and that must leave the reply within a size. */
  public void startFlatRow(long maxBytes) {
    sizeBefore = requireNonNull(flat).size();
    bytesBefore = bytes;
    cellsBefore = cells;
    limitBytes = Math.min(maxBytes, bytes + MAX_FLAT_BYTES);
  }

  /** See {@link FlatSink#startPuts}. */
  public void startPuts(CellView key) {
    keyBytes = CELL_OVERHEAD_BYTES + key.rowLength + key.family.length();
    requireNonNull(flat).startPuts(key);
  }

  /** Returns false if the row has become too large. */
  public boolean addPut(
      byte[] fields,
      int qualifierOffset,
      int qualifierLength,
      long timestamp,
      int valueOffset,
      int valueLength) {
    bytes += (long) keyBytes + qualifierLength + valueLength;
    if (bytes > limitBytes) {
      return false;
    }
    cells++;
    requireNonNull(flat)
        .addPut(fields, qualifierOffset, qualifierLength, timestamp, valueOffset, valueLength);
    return true;
  }

  /** See {@link FlatSink#addPuts}. Returns false if the row has become too large. */
  public boolean addPuts(PutRun run) {
    int count = requireNonNull(flat).addPuts(run);
    if (count > 0) {
      cells += count;
      bytes += (long) count * keyBytes + run.takenBytes;
    }
    return bytes <= limitBytes;
  }

  /** Keeps the row if it is whole and has cells, or else takes it back. Returns which it did. */
  public boolean endFlatRow(boolean isWhole) {
    if (isWhole && cells > cellsBefore) {
      return true;
    }
    requireNonNull(flat).truncate(sizeBefore);
    bytes = bytesBefore;
    cells = cellsBefore;
    return false;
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
