package basalt.storage.write;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Mutation;
import basalt.storage.cell.StoredCell;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import basalt.storage.layout.WriteNotes;
import basalt.storage.memtable.Memtable;
import basalt.storage.view.RegionView;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One atomic write as the log holds it: results, not deltas. A live write reaches the memtables
 * through this form too, so that replay cannot differ from it.
 *
 * <pre>
 * record: region id | last sequence | stamp | step, if any | parts, one for each sequence number up to the last
 * step:   byte 0xF1 | sequence of its cells | attempt that it ends | intent that it makes
 * part:   byte 0xF0 | row | cells
 * cell:   byte flags | family id | qualifier | timestamp, unless it is the stamp | TTL | value
 * </pre>
 *
 * All numbers are varints, and byte strings have a varint size. The header also counts the parts.
 *
 * @param step what it does for a transaction, if anything
 */
public record LogRecord(
    long regionId, long lastSequence, int parts, long stamp, @Nullable Step step) {
  /**
   * A transaction's part in a record.
   *
   * @param sequence of a {@link basalt.storage.transaction.CommitPoint}, which its users' cells
   *     take in place of their parts'
   * @param endedAttempt whose intent it ends, or 0
   * @param intent that it makes, encoded, or empty
   */
  public record Step(long sequence, long endedAttempt, Bytes intent) {}

  private static final byte STEP = (byte) 0xF1;
  private static final int PART = 0xF0;
  private static final int TYPE_MASK = 0x0F;
  private static final int STAMPED = 0x10;
  private static final int OWN_TIMESTAMP = 0x20;
  private static final int HAS_TTL = 0x40;

  public LogRecord(long regionId, long lastSequence, int parts, long stamp) {
    this(regionId, lastSequence, parts, stamp, null);
  }

  public LogRecord withMoreParts(int count) {
    return new LogRecord(regionId, lastSequence + count, parts + count, stamp, step);
  }

  public void writeHeader(Encoder out) {
    out.putVarint(regionId);
    out.putVarint(lastSequence);
    out.putVarint(parts);
    out.putVarint(stamp);
    if (step != null) {
      out.putByte(STEP);
      out.putVarint(step.sequence);
      out.putLong(step.endedAttempt);
      out.putBytes(step.intent);
    }
  }

  public static LogRecord readHeader(Decoder in) {
    return new LogRecord(
        in.getVarint(), in.getVarint(), in.getSize(), in.getVarint(), readStep(in));
  }

  private static @Nullable Step readStep(Decoder in) {
    if (!in.hasMore() || in.array()[in.position()] != STEP) {
      return null;
    }
    in.skip(1);
    return new Step(in.getVarint(), in.getLong(), in.getBytes());
  }

  static void writePart(Encoder out, Bytes row) {
    out.putByte(PART);
    out.putBytes(row);
  }

  /** Writes a cell under another timestamp than its own, which may be {@link Cell#LATEST}. */
  void writeCell(
      Encoder out, long familyId, Cell cell, long timestamp, boolean stamped, long ttlMillis) {
    boolean hasTtl = ttlMillis != Mutation.FOREVER;
    out.putByte(
        cell.type().code()
            | (stamped ? STAMPED : 0)
            | (timestamp != stamp ? OWN_TIMESTAMP : 0)
            | (hasTtl ? HAS_TTL : 0));
    out.putVarint(familyId);
    out.putBytes(cell.type().isFamilyMarker() ? Bytes.EMPTY : cell.qualifier());
    if (timestamp != stamp) {
      out.putVarint(timestamp);
    }
    if (hasTtl) {
      out.putVarint(ttlMillis);
    }
    out.putBytes(cell.type() == CellType.PUT ? cell.value() : Bytes.EMPTY);
  }

  /** Loads from the active memtables what {@link #apply} will need for the parts that follow. */
  public void prefetch(Decoder in, RegionView view) {
    StoredCell cell = newView(in);
    long lastFamily = -1;
    while (in.hasMore()) {
      int flags = in.getByte();
      if (flags == PART) {
        readPart(in, cell);
        lastFamily = -1;
        continue;
      }
      long familyId = in.getVarint();
      readCell(in, flags, cell);
      if (familyId != lastFamily) {
        lastFamily = familyId;
        view.stores.get(view.layout.indexOf(familyId)).memtables().get(0).expect(cell);
      }
    }
    view.stores.forEach(store -> store.memtables().get(0).prefetchExpected());
  }

  /** Adds the parts that follow the header to the active memtables, and returns their growth. */
  public long apply(Decoder in, RegionView view) {
    StoredCell cell = newView(in);
    long sequence = cell.sequence;
    long growth = 0;
    long openFamily = -1;
    Memtable memtable = null;
    while (in.hasMore()) {
      int flags = in.getByte();
      if (flags == PART) {
        readPart(in, cell);
        sequence++;
        openFamily = -1;
        continue;
      }
      long familyId = in.getVarint();
      readCell(in, flags, cell);
      cell.sequence = sequenceOf(cell, familyId, sequence);
      if (familyId != openFamily) {
        openFamily = familyId;
        growth += closeRow(memtable);
        int index = view.layout.indexOf(familyId);
        memtable = index < 0 ? null : view.stores.get(index).memtables().get(0);
        if (memtable != null) {
          growth -= memtable.sizeBytes();
          memtable.openRow(cell);
        }
      }
      if (memtable != null) {
        memtable.add(cell);
      }
    }
    return growth + closeRow(memtable);
  }

  /** Returns the memtable's size. */
  private static long closeRow(@Nullable Memtable memtable) {
    if (memtable == null) {
      return 0;
    }
    memtable.closeRow();
    return memtable.sizeBytes();
  }

  /** Passes on the cells that follow the header, each with its family's id. */
  public void forEachCell(Decoder in, BiConsumer<Long, StoredCell> out) {
    StoredCell cell = newView(in);
    for (long sequence = cell.sequence; in.hasMore(); ) {
      int flags = in.getByte();
      if (flags == PART) {
        readPart(in, cell);
        sequence++;
      } else {
        long familyId = in.getVarint();
        readCell(in, flags, cell);
        cell.sequence = sequenceOf(cell, familyId, sequence);
        out.accept(familyId, cell);
      }
    }
  }

  private long sequenceOf(StoredCell cell, long familyId, long ofPart) {
    return step == null || familyId <= WriteNotes.FAMILY_ID
        ? ofPart
        : step.sequence + (cell.type == CellType.PUT ? 1 : 0);
  }

  /**
   * Passes on each part that has cells of the user's families, as a cell with its row and sequence.
   * The value is those cells and the note of their origin, which come first in a part.
   */
  void forEachMutation(Decoder in, Consumer<StoredCell> out) {
    StoredCell cell = newView(in);
    StoredCell mutation = newView(in);
    boolean hasPart = in.hasMore() && in.getByte() == PART;
    for (long sequence = cell.sequence + 1; hasPart; sequence++) {
      readPart(in, cell);
      int start = in.position();
      int end = start;
      hasPart = false;
      while (!hasPart && in.hasMore()) {
        int flags = in.getByte();
        hasPart = flags == PART;
        if (!hasPart) {
          long familyId = in.getVarint();
          readCell(in, flags, cell);
          end = familyId > 0 ? in.position() : end;
        }
      }
      if (end > start) {
        mutation.setRow(cell.row, cell.rowOffset, cell.rowLength);
        mutation.setValue(in.array(), start, end - start);
        mutation.sequence = sequence;
        out.accept(mutation);
      }
    }
  }

  private StoredCell newView(Decoder in) {
    StoredCell cell = new StoredCell();
    cell.row = in.array();
    cell.qualifier = in.array();
    cell.value = in.array();
    cell.sequence = lastSequence - parts;
    return cell;
  }

  private static void readPart(Decoder in, StoredCell cell) {

    cell.rowLength = in.getSize();
    cell.rowOffset = in.skip(cell.rowLength);
  }

  private void readCell(Decoder in, int flags, StoredCell cell) {
    cell.type = CellType.ofCode(flags & TYPE_MASK);
    cell.stamped = (flags & STAMPED) != 0;
    cell.qualifierLength = in.getSize();
    cell.qualifierOffset = in.skip(cell.qualifierLength);
    cell.timestamp = (flags & OWN_TIMESTAMP) == 0 ? stamp : in.getVarint();
    cell.ttlMillis = (flags & HAS_TTL) == 0 ? Mutation.FOREVER : in.getVarint();
    cell.valueLength = in.getSize();
    cell.valueOffset = in.skip(cell.valueLength);
  }
}
