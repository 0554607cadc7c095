package basalt.storage.write;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellView;
import basalt.api.Change;
import basalt.api.ChangeCursor;
import basalt.api.Mutation;
import basalt.api.Origin;
import basalt.storage.cell.StoredCell;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import basalt.storage.layout.RegionLayout;
import basalt.storage.layout.WriteNotes;
import basalt.storage.memtable.Memtable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Changes as the cells of a hidden family, where they lie in the order of {@link ChangeCursor}.
 *
 * <pre>
 * key:       01 | millis | sequence | piece | 00 01 02 | row
 * timestamp: millis
 * value:     the note of its origin if it has one, and the cells, as in a part of a {@link LogRecord}
 * </pre>
 *
 * Each number has a fixed count of bytes, with seven of its bits in each and the top bit set. So
 * the key is also that of an index's entry, and regions share these files as they do a local
 * index's.
 */
public final class ChangeRecords {
  private static final int BITS = 7;
  private static final int MILLIS_BYTES = 7;
  private static final int SEQUENCE_BYTES = 8;
  private static final int PIECE_BYTES = 5;
  private static final int PLACE_BYTES = 1 + MILLIS_BYTES + SEQUENCE_BYTES + PIECE_BYTES;
  private static final byte[] BEFORE_ROW = {0, 1, 2};
  private static final int ROW_OFFSET = PLACE_BYTES + BEFORE_ROW.length;

  private ChangeRecords() {}

  /** Adds a change for each mutation that follows a record's header, and returns the growth. */
  public static long apply(LogRecord record, Decoder in, Memtable changes) {
    long before = changes.sizeBytes();
    record.forEachMutation(
        in,
        mutation -> {
          pointAtChange(mutation, new ChangeCursor(record.stamp(), mutation.sequence, 0));
          changes.openRow(mutation);
          changes.add(mutation);
          changes.closeRow();
        });
    return changes.sizeBytes() - before;
  }

  /** Turns a cell that has a row, and a change's cells as its value, into that change. */
  public static void pointAtChange(StoredCell cell, ChangeCursor place) {
    byte[] key = new byte[ROW_OFFSET + cell.rowLength];
    putPlace(key, place);
    System.arraycopy(BEFORE_ROW, 0, key, PLACE_BYTES, BEFORE_ROW.length);
    System.arraycopy(cell.row, cell.rowOffset, key, ROW_OFFSET, cell.rowLength);
    cell.setRow(key, 0, key.length);
    cell.timestamp = place.millis();
    cell.sequence = place.sequence();
  }

  /** Adds one cell to the value of a change that was committed at a time. */
  public static void write(Encoder out, long millis, long familyId, StoredCell cell) {
    new LogRecord(0, 0, 0, millis)
        .writeCell(
            out, familyId, cell.toCell(Bytes.EMPTY), cell.timestamp, cell.stamped, cell.ttlMillis);
  }

  /** Starts the value of a change with the note of its origin. */
  public static void write(Encoder out, long millis, Cell note) {
    new LogRecord(0, 0, 0, millis)
        .writeCell(out, WriteNotes.FAMILY_ID, note, millis, true, Mutation.FOREVER);
  }

  /** Returns a key before those of all changes at a place, and after those of all earlier ones. */
  public static Bytes keyAt(ChangeCursor place) {
    byte[] key = new byte[PLACE_BYTES];
    putPlace(key, place);
    return Bytes.wrap(key);
  }

  private static void putPlace(byte[] key, ChangeCursor place) {
    key[0] = 1;
    putNumber(key, 1, MILLIS_BYTES, place.millis());
    putNumber(key, 1 + MILLIS_BYTES, SEQUENCE_BYTES, place.sequence());
    putNumber(key, PLACE_BYTES - PIECE_BYTES, PIECE_BYTES, place.piece());
  }

  /** A caller's number may be out of range. It then counts as the nearest that is not. */
  private static void putNumber(byte[] key, int offset, int bytes, long number) {
    long rest = Math.max(0, Math.min(number, (1L << (BITS * bytes)) - 1));
    for (int at = offset + bytes - 1; at >= offset; at--, rest >>>= BITS) {
      key[at] = (byte) (rest | (1 << BITS));
    }
  }

  public static ChangeCursor placeOf(CellView change) {
    return placeOf(change.row, change.rowOffset);
  }

  public static ChangeCursor placeOf(Bytes key) {
    return placeOf(key.array(), 0);
  }

  private static ChangeCursor placeOf(byte[] key, int start) {
    return new ChangeCursor(
        getNumber(key, start + 1, MILLIS_BYTES),
        getNumber(key, start + 1 + MILLIS_BYTES, SEQUENCE_BYTES),
        getNumber(key, start + PLACE_BYTES - PIECE_BYTES, PIECE_BYTES));
  }

  private static long getNumber(byte[] key, int offset, int bytes) {
    long number = 0;
    for (int at = offset; at < offset + bytes; at++) {
      number = (number << BITS) | (key[at] & Byte.MAX_VALUE);
    }
    return number;
  }

  public static Bytes rowOf(CellView change) {
    return Bytes.copyOf(change.row, change.rowOffset + ROW_OFFSET, change.rowLength - ROW_OFFSET);
  }

  /** Returns a change with its cells in the given families, of those that the table still has. */
  public static Change.OfRow read(
      CellView change, ChangeCursor place, Bytes row, RegionLayout layout, Set<Bytes> families) {
    CellCollector collector = new CellCollector(row, layout, families);
    new LogRecord(0, 0, 0, change.timestamp)
        .forEachCell(
            new Decoder(change.value, change.valueOffset, change.valueOffset + change.valueLength),
            collector::add);
    return new Change.OfRow(
        row,
        collector.cells,
        change.timestamp,
        place.piece() > 0,
        collector.noted != null
            ? collector.noted
            : new Origin(List.of(), change.timestamp, place.sequence(), collector.isStamped));
  }

  private static final class CellCollector {
    final List<Cell> cells = new ArrayList<>();
    @Nullable Origin noted;
    boolean isStamped;
    private final Bytes row;
    private final RegionLayout layout;
    private final Set<Bytes> families;

    CellCollector(Bytes row, RegionLayout layout, Set<Bytes> families) {
      this.row = row;
      this.layout = layout;
      this.families = families;
    }

    void add(long familyId, StoredCell cell) {
      int index = layout.indexOf(familyId);
      if (familyId == WriteNotes.FAMILY_ID) {
        noted = Origin.decode(cell.copyValue());
      } else if (index >= 0 && families.contains(layout.families().get(index).name())) {
        cell.family = layout.families().get(index).name();
        cells.add(cell.toCell(row));
        isStamped |= cell.stamped;
      }
    }
  }
}
