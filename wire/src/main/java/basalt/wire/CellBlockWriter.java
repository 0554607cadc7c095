package basalt.wire;

import basalt.api.Cell;
import basalt.api.CellSink;
import basalt.api.CellView;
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
public final class CellBlockWriter implements CellSink {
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

  /** Every thread keeps one, and a larger array would take a whole region of a small heap. */
  private static final int KEPT_BYTES = 448 << 10;

  private final CellView scratch = new CellView();
  private byte[] bytes = new byte[FIRST_BYTES];
  private int size;

  @Override
  public void add(CellView cell) {
    byte[] family = cell.family.array();
    int keySize = KEY_FIXED_BYTES + cell.rowLength + family.length + cell.qualifierLength;
    int at = size;
    int end = Math.addExact(at, SIZES_BYTES + keySize + cell.valueLength);
    if (end > bytes.length - Long.BYTES) {
      bytes = Arrays.copyOf(bytes, Math.max(end + Long.BYTES, bytes.length + (bytes.length >> 1)));
    }
    byte[] out = bytes;
    INT.set(out, at, end - at - Integer.BYTES);
    INT.set(out, at + 4, keySize);
    INT.set(out, at + 8, cell.valueLength);
    SHORT.set(out, at + SIZES_BYTES, (short) cell.rowLength);
    at += SIZES_BYTES + Short.BYTES;
    copyKeyPart(cell.row, cell.rowOffset, out, at, cell.rowLength);
    at += cell.rowLength;
    out[at++] = (byte) family.length;
    for (byte letter : family) {
      out[at++] = letter;
    }
    copyKeyPart(cell.qualifier, cell.qualifierOffset, out, at, cell.qualifierLength);
    at += cell.qualifierLength;
    LONG.set(out, at, cell.timestamp);
    out[at + Long.BYTES] = (byte) cell.type.code();
    System.arraycopy(cell.value, cell.valueOffset, out, at + Long.BYTES + 1, cell.valueLength);
    size = end;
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

  public int size() {
    return size;
  }

  /** Drops the cells added since the block had this size. */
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
