package basalt.storage.memtable;

import basalt.api.CellType;
import basalt.api.Mutation;
import basalt.storage.cell.PlainCells;
import basalt.storage.cell.StoredCell;
import basalt.storage.io.Binary;

/**
 * The layout of a version in a memtable, and a search for one.
 *
 * <pre>
 * int next | int value length | long timestamp | long tag | long TTL, if it has one | value
 * tag: 4 bits type | 54 bits sequence | has TTL | stamped
 * </pre>
 */
final class VersionNode implements SkipLists.Probe {
  private static final int VALUE_LENGTH = Integer.BYTES;
  private static final int TIMESTAMP = VALUE_LENGTH + Integer.BYTES;
  private static final int TAG = TIMESTAMP + Long.BYTES;
  static final int BODY = TAG + Long.BYTES;
  private static final int STAMPED = 1;
  private static final int HAS_TTL = 2;
  private static final int FLAG_BITS = 2;
  private static final int SEQUENCE_BITS = 54;

  private long timestamp;
  private long typeAndSequence;

  /** Seeks the first version at or below the timestamp. */
  static VersionNode of(long timestamp) {
    VersionNode probe = new VersionNode();
    probe.timestamp = timestamp;
    probe.typeAndSequence = Long.MAX_VALUE;
    return probe;
  }

  /** Seeks the cell's place. That is before any equal, so the last of a mutation's twins wins. */
  VersionNode set(StoredCell cell) {
    timestamp = cell.timestamp;
    typeAndSequence = (long) cell.type.code() << SEQUENCE_BITS | cell.sequence;
    return this;
  }

  /** Becomes the other unless it is newer itself. Returns whether it did. */
  boolean raiseTo(VersionNode other) {
    if (timestamp != other.timestamp
        ? timestamp > other.timestamp
        : typeAndSequence > other.typeAndSequence) {
      return false;
    }
    timestamp = other.timestamp;
    typeAndSequence = other.typeAndSequence;
    return true;
  }

  @Override
  public boolean isAfter(byte[] chunk, int nodeOffset) {
    long other = Binary.getLong(chunk, nodeOffset + TIMESTAMP);
    return other != timestamp
        ? other > timestamp
        : Binary.getLong(chunk, nodeOffset + TAG) >>> FLAG_BITS > typeAndSequence;
  }

  static int nodeBytes(StoredCell cell) {
    return BODY + (cell.ttlMillis == Mutation.FOREVER ? 0 : Long.BYTES) + cell.valueLength;
  }

  void write(StoredCell cell, byte[] chunk, int nodeOffset) {
    boolean hasTtl = cell.ttlMillis != Mutation.FOREVER;
    Binary.setInt(chunk, nodeOffset + VALUE_LENGTH, cell.valueLength);
    Binary.setLong(chunk, nodeOffset + TIMESTAMP, timestamp);
    Binary.setLong(
        chunk,
        nodeOffset + TAG,
        typeAndSequence << FLAG_BITS | (hasTtl ? HAS_TTL : 0) | (cell.stamped ? STAMPED : 0));
    int at = nodeOffset + BODY;
    if (hasTtl) {
      Binary.setLong(chunk, at, cell.ttlMillis);
      at += Long.BYTES;
    }
    System.arraycopy(cell.value, cell.valueOffset, chunk, at, cell.valueLength);
  }

  static long timestamp(byte[] chunk, int nodeOffset) {
    return Binary.getLong(chunk, nodeOffset + TIMESTAMP);
  }

  static int valueLength(byte[] chunk, int nodeOffset) {
    return Binary.getInt(chunk, nodeOffset + VALUE_LENGTH);
  }

  /** Whether it is plain, and was written by a sequence number. Its value is then its body. */
  static boolean isPlain(byte[] chunk, int nodeOffset, PlainCells plain, long readPoint) {
    long tag = Binary.getLong(chunk, nodeOffset + TAG);
    return (tag & HAS_TTL) == 0
        && typeCodeOf(tag) == CellType.PUT.code()
        && sequenceOf(tag) <= readPoint
        && plain.include(timestamp(chunk, nodeOffset));
  }

  private static long sequenceOf(long tag) {
    return (tag >>> FLAG_BITS) & ((1L << SEQUENCE_BITS) - 1);
  }

  private static int typeCodeOf(long tag) {
    return (int) (tag >>> (FLAG_BITS + SEQUENCE_BITS));
  }

  static void read(byte[] chunk, int nodeOffset, StoredCell into) {
    long tag = Binary.getLong(chunk, nodeOffset + TAG);
    boolean hasTtl = (tag & HAS_TTL) != 0;
    into.timestamp = timestamp(chunk, nodeOffset);
    into.sequence = sequenceOf(tag);
    into.stamped = (tag & STAMPED) != 0;
    into.setType(CellType.ofCode(typeCodeOf(tag)));
    into.ttlMillis = hasTtl ? Binary.getLong(chunk, nodeOffset + BODY) : Mutation.FOREVER;
    into.setValue(
        chunk, nodeOffset + BODY + (hasTtl ? Long.BYTES : 0), valueLength(chunk, nodeOffset));
  }
}
