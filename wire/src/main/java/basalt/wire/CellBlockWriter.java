package basalt.wire;

import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.CellView;
import basalt.api.FlatSink;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Builds a cell block in the layout of HBase's KeyValueCodec. Each cell, big-endian:
 *
 * <pre>
 * int size of the rest | int key size | int value size
 * key: short row size | row | byte family size | family | qualifier | long timestamp | byte type
 * value
 * </pre>
 */
public final class CellBlockWriter implements FlatSink {
  static final VarHandle SHORT =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
  static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  static final int SIZES_BYTES = 3 * Integer.BYTES;
  static final int KEY_FIXED_BYTES = Short.BYTES + 1 + Long.BYTES + 1;

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final int FIRST_BYTES = 256;

  /** Keys are copied in whole words, which may run this far past a cell. */
  private static final int OVERSHOOT_BYTES = 4 * Long.BYTES;

  /** Every thread keeps one, and a larger array would take a whole region of a small heap. */
  private static final int KEPT_BYTES = 448 << 10;

  private final CellView scratch = new CellView();
  private byte[] bytes = new byte[FIRST_BYTES];
  private int size;

  // The row and family that start the keys of the next puts.
  private int prefixOffset;
  private int prefixBytes;
  private long first;
  private long second;
  private long third;
  private long fourth;

  @Override
  public void add(CellView cell) {
    byte[] family = cell.family.array();
    int keySize = KEY_FIXED_BYTES + cell.rowLength + family.length + cell.qualifierLength;
    int at = size;
    int end = Math.addExact(at, SIZES_BYTES + keySize + cell.valueLength);
    byte[] out = roomUpTo(end);
    putSizes(out, at, keySize, cell.valueLength);
    at = putRowAndFamily(out, at + SIZES_BYTES, cell.row, cell.rowOffset, cell.rowLength, family);
    copyKeyPart(cell.qualifier, cell.qualifierOffset, out, at, cell.qualifierLength);
    at = putTimeAndType(out, at + cell.qualifierLength, cell.timestamp, cell.type);
    System.arraycopy(cell.value, cell.valueOffset, out, at, cell.valueLength);
    size = end;
  }

  /** Writes the prefix where the first cell will have it, and keeps its first four words. */
  @Override
  public void startPuts(CellView key) {
    byte[] family = key.family.array();
    int at = size + SIZES_BYTES;
    byte[] out = roomUpTo(Math.addExact(at, KEY_FIXED_BYTES + key.rowLength + family.length));
    prefixOffset = at;
    prefixBytes = putRowAndFamily(out, at, key.row, key.rowOffset, key.rowLength, family) - at;
    first = (long) WORD.get(out, at);
    second = (long) WORD.get(out, at + Long.BYTES);
    third = (long) WORD.get(out, at + 2 * Long.BYTES);
    fourth = (long) WORD.get(out, at + 3 * Long.BYTES);
  }

  @Override
  public void addPut(
      byte[] fields,
      int qualifierOffset,
      int qualifierLength,
      long timestamp,
      int valueOffset,
      int valueLength) {
    int keySize = prefixBytes + qualifierLength + Long.BYTES + 1;
    int at = size;
    int end = Math.addExact(at, SIZES_BYTES + keySize + valueLength);
    byte[] out = roomUpTo(end);
    size = end;
    putSizes(out, at, keySize, valueLength);
    at += SIZES_BYTES;
    if (prefixBytes <= OVERSHOOT_BYTES) {
      WORD.set(out, at, first);
      WORD.set(out, at + Long.BYTES, second);
      WORD.set(out, at + 2 * Long.BYTES, third);
      WORD.set(out, at + 3 * Long.BYTES, fourth);
    } else {
      System.arraycopy(out, prefixOffset, out, at, prefixBytes);
    }
    at += prefixBytes;
    copyKeyPart(fields, qualifierOffset, out, at, qualifierLength);
    at = putTimeAndType(out, at + qualifierLength, timestamp, CellType.PUT);
    System.arraycopy(fields, valueOffset, out, at, valueLength);
  }

  private byte[] roomUpTo(int end) {
    if (end > bytes.length - OVERSHOOT_BYTES) {
      bytes =
          Arrays.copyOf(bytes, Math.max(end + OVERSHOOT_BYTES, bytes.length + (bytes.length >> 1)));
    }
    return bytes;
  }

  private static void putSizes(byte[] out, int at, int keySize, int valueSize) {
    LONG.set(out, at, (long) (2 * Integer.BYTES + keySize + valueSize) << Integer.SIZE | keySize);
    INT.set(out, at + Long.BYTES, valueSize);
  }

  private static int putRowAndFamily(
      byte[] out, int start, byte[] row, int offset, int length, byte[] family) {
    SHORT.set(out, start, (short) length);
    copyKeyPart(row, offset, out, start + Short.BYTES, length);
    int at = start + Short.BYTES + length;
    out[at++] = (byte) family.length;
    for (byte letter : family) {
      out[at++] = letter;
    }
    return at;
  }

  private static int putTimeAndType(byte[] out, int at, long timestamp, CellType type) {
    LONG.set(out, at, timestamp);
    out[at + Long.BYTES] = (byte) type.code();
    return at + Long.BYTES + 1;
  }

  /** Copies whole words where that is safe, which for a few bytes beats a call. May overshoot. */
  private static void copyKeyPart(byte[] from, int offset, byte[] to, int at, int length) {
    if (length > 3 * Long.BYTES || offset > from.length - 3 * Long.BYTES) {
      System.arraycopy(from, offset, to, at, length);
      return;
    }
    WORD.set(to, at, (long) WORD.get(from, offset));
    if (length > Long.BYTES) {
      WORD.set(to, at + Long.BYTES, (long) WORD.get(from, offset + Long.BYTES));
      WORD.set(to, at + 2 * Long.BYTES, (long) WORD.get(from, offset + 2 * Long.BYTES));
    }
  }

  public void add(Cell cell) {
    scratch.pointAt(cell);
    add(scratch);
  }

  /** Returns the array whose first {@link #size} bytes are the block. */
  public byte[] array() {
    return bytes;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void truncate(int earlierSize) {
    size = earlierSize;
    if (size == 0 && bytes.length > KEPT_BYTES) {
      bytes = new byte[FIRST_BYTES];
    }
  }

  /** Empties the block for reuse, and lets go of an unusually large array. */
  public void clear() {
    truncate(0);
  }

  public CellBlockReader reader(int from) {
    return new CellBlockReader(bytes, from, size);
  }
}
