package basalt.transfer.backup;

import basalt.api.Bucket;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Change;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Origin;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The body of a file of changes.
 *
 * <pre>
 * file       = chain number completeBefore change ...
 * change     = kind committed (row | truncation)
 * row        = key origin [family qualifier timestamp type value ttl+1]
 * truncation = start end bucket buckets
 * </pre>
 *
 * @param completeBeforeMillis no later file has a change from before this time
 */
record ChangeFile(long chain, long number, long completeBeforeMillis, List<Change> changes) {
  private static final int WRITE = 0;
  private static final int BULK = 1;
  private static final int TRUNCATION = 2;

  /** Writes a whole body around changes that {@link #append} has encoded. */
  static void write(
      Encoder out, long chain, long number, long completeBeforeMillis, Encoder changes) {
    out.putLong(chain);
    out.putVarint(number);
    out.putVarint(completeBeforeMillis);
    out.putRaw(changes.array(), 0, changes.size());
  }

  static void append(Encoder out, Change change) {
    if (change instanceof Change.OfRow row) {
      out.putByte(row.isBulk() ? BULK : WRITE);
      out.putVarint(row.committedMillis());
      out.putBytes(row.row());
      out.putBytes(row.origin().encode());
      out.putList(row.cells(), cell -> append(out, cell));
    } else if (change instanceof Change.Truncation rows) {
      out.putByte(TRUNCATION);
      out.putVarint(rows.committedMillis());
      out.putBytes(rows.range().start());
      out.putBytes(rows.range().end());
      out.putVarint(rows.bucket().index());
      out.putVarint(rows.bucket().count());
    }
  }

  private static void append(Encoder out, Cell cell) {
    out.putBytes(cell.family());
    out.putBytes(cell.qualifier());
    out.putVarint(cell.timestamp());
    out.putByte(cell.type().code());
    out.putBytes(cell.value());
    out.putVarint(cell.ttlMillis() == Mutation.FOREVER ? 0 : cell.ttlMillis() + 1);
  }

  static ChangeFile read(Decoder in) {
    return new ChangeFile(in.getLong(), in.getVarint(), in.getVarint(), readChanges(in));
  }

  private static List<Change> readChanges(Decoder in) {
    List<Change> changes = new ArrayList<>();
    while (in.hasMore()) {
      int kind = Objects.checkIndex(in.getByte(), TRUNCATION + 1);
      long millis = in.getVarint();
      Bytes key = in.getBytes();
      if (kind == TRUNCATION) {
        changes.add(
            new Change.Truncation(
                new KeyRange(key, in.getBytes()), new Bucket(in.getSize(), in.getSize()), millis));
      } else {
        Origin origin = Origin.decode(in.getBytes());
        changes.add(
            new Change.OfRow(
                key, in.getList(() -> readCell(in, key)), millis, kind == BULK, origin));
      }
    }
    return changes;
  }

  private static Cell readCell(Decoder in, Bytes row) {
    return new Cell(
        row,
        in.getBytes(),
        in.getBytes(),
        in.getVarint(),
        CellType.ofCode(in.getByte()),
        in.getBytes(),
        readTtl(in));
  }

  private static long readTtl(Decoder in) {
    long stored = in.getVarint();
    return stored == 0 ? Mutation.FOREVER : stored - 1;
  }
}
