package basalt.storage.file;

import basalt.api.Mutation;
import basalt.storage.cell.StoredCell;
import basalt.storage.io.Encoder;

/**
 * Builds a data block, which groups cells by row and leaves out what a cell shares with the last.
 *
 * <pre>
 * block: rows | int offset of each row, and of their end | int row count, above 4 bits of joins
 * row:   key | cells
 * cell:  byte flags | qualifier | timestamp and sequence, as differences | TTL | value
 * </pre>
 *
 * Keys, qualifiers and values have a varint size. A row too large for one block goes on in the
 * next, under its key again; the joins say whether a row or column crosses either edge.
 */
final class BlockBuilder {
  static final int TYPE_MASK = 0x0F;
  static final int STAMPED = 0x10;

  /** The cell has no qualifier of its own. */
  static final int SAME_COLUMN = 0x20;

  /** The cell has no timestamp or sequence of its own. */
  static final int SAME_WRITE = 0x40;

  static final int HAS_TTL = 0x80;

  static final int ROW_GOES_ON = 1;
  static final int COLUMN_GOES_ON = 2;
  static final int ROW_WENT_BEFORE = ROW_GOES_ON << 2;
  static final int COLUMN_WENT_BEFORE = COLUMN_GOES_ON << 2;
  static final int JOIN_BITS = 4;

  private final Encoder rows = new Encoder();
  private final Encoder offsets = new Encoder();
  private int joinsBefore;
  private long timestamp;
  private long sequence;

  int sizeBytes() {
    return rows.size();
  }

  void add(StoredCell cell, boolean startsRow, boolean startsColumn) {
    boolean isFirst = startsRow || rows.size() == 0;
    if (isFirst) {
      offsets.putInt(rows.size());
      rows.putBytes(cell.row, cell.rowOffset, cell.rowLength);
      timestamp = 0;
      sequence = 0;
    }
    boolean sameColumn = !isFirst && !startsColumn;
    boolean sameWrite = cell.timestamp == timestamp && cell.sequence == sequence;
    boolean hasTtl = cell.ttlMillis != Mutation.FOREVER;
    rows.putByte(
        cell.type.code()
            | (cell.stamped ? STAMPED : 0)
            | (sameColumn ? SAME_COLUMN : 0)
            | (sameWrite ? SAME_WRITE : 0)
            | (hasTtl ? HAS_TTL : 0));
    if (!sameColumn) {
      rows.putBytes(cell.qualifier, cell.qualifierOffset, cell.qualifierLength);
    }
    if (!sameWrite) {
      rows.putSignedVarint(cell.timestamp - timestamp);
      rows.putSignedVarint(cell.sequence - sequence);
      timestamp = cell.timestamp;
      sequence = cell.sequence;
    }
    if (hasTtl) {
      rows.putVarint(cell.ttlMillis);
    }
    rows.putBytes(cell.value, cell.valueOffset, cell.valueLength);
  }

  /** Returns the block's content, which is valid until {@link #reset}. */
  Encoder finish(boolean rowGoesOn, boolean columnGoesOn) {
    int joinsAfter = (rowGoesOn ? ROW_GOES_ON : 0) | (columnGoesOn ? COLUMN_GOES_ON : 0);
    int rowCount = offsets.size() / Integer.BYTES;
    offsets.putInt(rows.size());
    rows.putRaw(offsets.array(), 0, offsets.size());
    rows.putInt(rowCount << JOIN_BITS | joinsBefore | joinsAfter);
    joinsBefore = joinsAfter << 2;
    return rows;
  }

  void reset() {
    rows.truncate(0);
    offsets.truncate(0);
  }
}
