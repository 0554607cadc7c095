package basalt.api.changes;

import basalt.api.Bucket;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Change;
import basalt.api.ChangeCursor;
import basalt.api.KeyRange;
import basalt.api.Origin;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Some changes of one region, in order, as a client gets them from {@link #SERVICE}.
 *
 * @param stream the identity of the stream
 * @param region the id of the region
 * @param next where to go on. No later change of these rows will come before it.
 * @param hasMore whether the region had more already
 */
public record ChangePage(
    long stream, long region, List<Change> changes, ChangeCursor next, boolean hasMore) {
  /** The built-in endpoint that reads change streams. */
  public static final String SERVICE = "BasaltChanges";

  /** The method that answers a {@link Request} with a page. */
  public static final String READ = "Read";

  /** The method that answers with an empty page, which ends at the present. */
  public static final String LOCATE = "Locate";

  private static final int CURSOR_BYTES = 3 * Long.BYTES;
  private static final int CHANGE_BYTES = 1 + Long.BYTES + 4 * Integer.BYTES;
  private static final int CELL_BYTES = 1 + 2 * Long.BYTES + 3 * Integer.BYTES;
  private static final byte WRITE = 0;
  private static final byte BULK = 1;
  private static final byte TRUNCATION = 2;

  /** Asks for the changes of a stream from a place on. */
  public record Request(long stream, ChangeCursor from) {
    public Bytes encode() {
      return Bytes.wrap(
          put(ByteBuffer.allocate(Long.BYTES + CURSOR_BYTES).putLong(stream), from).array());
    }

    public static Request decode(Bytes encoded) {
      ByteBuffer in = ByteBuffer.wrap(encoded.array());
      return new Request(in.getLong(), getCursor(in));
    }
  }

  public Bytes encode() {
    int size = 2 * Long.BYTES + CURSOR_BYTES + 1;
    for (Change change : changes) {
      size = Math.addExact(size, sizeOf(change));
    }
    ByteBuffer out = ByteBuffer.allocate(size).putLong(stream).putLong(region);
    put(out, next).put((byte) (hasMore ? 1 : 0));
    for (Change change : changes) {
      if (change instanceof Change.OfRow row) {
        put(out.put(row.isBulk() ? BULK : WRITE).putLong(row.committedMillis()), row.row());
        put(out, row.origin().encode()).putInt(row.cells().size());
        row.cells().forEach(cell -> put(out, cell));
      } else if (change instanceof Change.Truncation rows) {
        put(out.put(TRUNCATION).putLong(rows.committedMillis()), rows.range().start());
        put(out, rows.range().end()).putInt(rows.bucket().index()).putInt(rows.bucket().count());
      }
    }
    return Bytes.wrap(out.array());
  }

  private static int sizeOf(Change change) {
    if (change instanceof Change.OfRow row) {
      int size = CHANGE_BYTES - Integer.BYTES + row.row().length() + row.origin().sizeBytes();
      for (Cell cell : row.cells()) {
        size += CELL_BYTES + cell.family().length() + cell.qualifier().length();
        size = Math.addExact(size, cell.value().length());
      }
      return size;
    }
    KeyRange range = ((Change.Truncation) change).range();
    return CHANGE_BYTES + range.start().length() + range.end().length();
  }

  public static ChangePage decode(Bytes encoded) {
    ByteBuffer in = ByteBuffer.wrap(encoded.array());
    long stream = in.getLong();
    long region = in.getLong();
    ChangeCursor next = getCursor(in);
    boolean hasMore = in.get() != 0;
    List<Change> changes = new ArrayList<>();
    while (in.hasRemaining()) {
      changes.add(getChange(in));
    }
    return new ChangePage(stream, region, changes, next, hasMore);
  }

  private static Change getChange(ByteBuffer in) {
    byte kind = in.get();
    long millis = in.getLong();
    Bytes row = get(in);
    if (kind == TRUNCATION) {
      return new Change.Truncation(
          new KeyRange(row, get(in)), new Bucket(in.getInt(), in.getInt()), millis);
    }
    Origin origin = Origin.decode(get(in));
    List<Cell> cells = new ArrayList<>();
    for (int count = in.getInt(); count > 0; count--) {
      cells.add(
          new Cell(
              row,
              get(in),
              get(in),
              in.getLong(),
              CellType.ofCode(in.get()),
              get(in),
              in.getLong()));
    }
    return new Change.OfRow(row, cells, millis, kind == BULK, origin);
  }

  private static void put(ByteBuffer out, Cell cell) {
    put(put(out, cell.family()), cell.qualifier())
        .putLong(cell.timestamp())
        .put((byte) cell.type().code());
    put(out, cell.value()).putLong(cell.ttlMillis());
  }

  private static ByteBuffer put(ByteBuffer out, ChangeCursor cursor) {
    return out.putLong(cursor.millis()).putLong(cursor.sequence()).putLong(cursor.piece());
  }

  private static ByteBuffer put(ByteBuffer out, Bytes bytes) {
    return out.putInt(bytes.length()).put(bytes.array());
  }

  private static ChangeCursor getCursor(ByteBuffer in) {
    return new ChangeCursor(in.getLong(), in.getLong(), in.getLong());
  }

  private static Bytes get(ByteBuffer in) {
    byte[] bytes = new byte[Objects.checkIndex(in.getInt(), in.remaining() + 1)];
    in.get(bytes);
    return Bytes.wrap(bytes);
  }
}
