package basalt.storage.file;

import basalt.api.Mutation;
import basalt.storage.cell.KeyHeads;
import basalt.storage.cell.StoredCell;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import java.util.Arrays;

/**
 * Builds a data block, which groups cells by row and leaves out what a cell shares with the last.
 *
 * <pre>
 * block: int row count, above 4 bits of joins | int size of the keys' shared prefix | entries | int end | rows
 * entry: int offset among the rows | int {@link KeyHeads head} of the key
 * row:   key | cells
 * cell:  byte flags | qualifier | timestamp and sequence, as differences | TTL | value
 * </pre>
 *
 * Keys, qualifiers and values have a varint size. A row too large for one block goes on in the
 * next, under its key again; the joins say whether a row or column crosses either edge.
 */
final class BlockBuilder {
  static final int PREFIX_LENGTH = Integer.BYTES;
  static final int ENTRIES = PREFIX_LENGTH + Integer.BYTES;
  static final int ENTRY_BYTES = 2 * Integer.BYTES;

  /**
   * The value is in a page of its own, just before the block, and in its place is that page's size.
   * Such a cell is the block's last.
   */
  static final int OWN_PAGE = 0x01;

  static final int TYPE_MASK = 0x0E;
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
  private final Encoder content = new Encoder();
  private int[] offsets = new int[16];
  private int rowCount;
  private int joinsBefore;
  private long timestamp;
  private long sequence;

  int sizeBytes() {
    return rows.size();
  }

  /** Takes the stored size of the value's own page, or 0 if it has none. */
  void add(StoredCell cell, boolean startsRow, boolean startsColumn, int valuePageBytes) {
    boolean isFirst = startsRow || rows.size() == 0;
    if (isFirst) {
      if (rowCount == offsets.length) {
        offsets = Arrays.copyOf(offsets, 2 * rowCount);
      }
      offsets[rowCount++] = rows.size();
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
            | (hasTtl ? HAS_TTL : 0)
            | (valuePageBytes > 0 ? OWN_PAGE : 0));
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
    if (valuePageBytes > 0) {
      rows.putVarint(cell.valueLength);
      rows.putVarint(valuePageBytes);
    } else {
      rows.putBytes(cell.value, cell.valueOffset, cell.valueLength);
    }
  }

  /** Ends the block, and returns its content, which is valid until the next one ends. */
  Encoder finish(boolean rowGoesOn, boolean columnGoesOn) {
    int joinsAfter = (rowGoesOn ? ROW_GOES_ON : 0) | (columnGoesOn ? COLUMN_GOES_ON : 0);
    byte[] bytes = rows.array();
    Decoder first = new Decoder(bytes, 0, rows.size());
    Decoder key = new Decoder(bytes, offsets[rowCount - 1], rows.size());
    int firstLength = first.getSize();
    int lastLength = key.getSize();
    int prefixLength =
        KeyHeads.sharedLength(
            bytes, first.position(), firstLength, bytes, key.position(), lastLength);
    content.truncate(0);
    content.putInt(rowCount << JOIN_BITS | joinsBefore | joinsAfter);
    content.putInt(prefixLength);
    for (int i = 0; i < rowCount; i++) {
      key.reset(bytes, offsets[i], rows.size());
      int length = key.getSize();
      content.putInt(offsets[i]);
      content.putInt(KeyHeads.shortOf(bytes, key.position(), length, prefixLength));
    }
    content.putInt(rows.size());
    content.putRaw(bytes, 0, rows.size());
    joinsBefore = joinsAfter << 2;
    rows.truncate(0);
    rowCount = 0;
    return content;
  }
}
