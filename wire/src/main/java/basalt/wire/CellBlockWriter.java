package basalt.wire;

import basalt.api.Cell;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Builds a cell block in the layout of HBase's KeyValueCodecWithTags. Each cell, big-endian:
 *
 * <pre>
 * int size of the rest | int key size | int value size
 * key: short row size | row | byte family size | family | qualifier | long timestamp | byte type
 * value | {@link CellTags}, if there are any
 * </pre>
 */
public final class CellBlockWriter {
  public static final int SIZES_BYTES = 3 * Integer.BYTES;
  public static final int KEY_FIXED_BYTES = Short.BYTES + 1 + Long.BYTES + 1;

  private static final int FIRST_BYTES = 256;

  private byte[] bytes;
  private int size;

  public CellBlockWriter() {
    this(FIRST_BYTES);
  }

  /** Starts with room for so many bytes. */
  public CellBlockWriter(int capacity) {
    bytes = new byte[capacity];
  }

  /** Returns the size of a cell that has no tags. */
  public static int sizeOf(Cell cell) {
    return SIZES_BYTES
        + KEY_FIXED_BYTES
        + cell.row().length()
        + cell.family().length()
        + cell.qualifier().length()
        + cell.value().length();
  }

  public void add(Cell cell) {
    int valueSize = cell.value().length();
    int keySize = sizeOf(cell) - SIZES_BYTES - valueSize;
    byte[] tags = CellTags.of(cell.ttlMillis());
    int end = Math.addExact(size, SIZES_BYTES + keySize + valueSize + tags.length);
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(end, bytes.length + (bytes.length >> 1)));
    }
    ByteBuffer.wrap(bytes, size, end - size)
        .putInt(2 * Integer.BYTES + keySize + valueSize + tags.length)
        .putInt(keySize)
        .putInt(valueSize)
        .putShort((short) cell.row().length())
        .put(cell.row().array())
        .put((byte) cell.family().length())
        .put(cell.family().array())
        .put(cell.qualifier().array())
        .putLong(cell.timestamp())
        .put((byte) cell.type().code())
        .put(cell.value().array())
        .put(tags);
    size = end;
  }

  /** Returns the array whose first {@link #size} bytes are the block. */
  public byte[] array() {
    return bytes;
  }

  public int size() {
    return size;
  }

  public CellBlockReader reader() {
    return new CellBlockReader(bytes, 0, size);
  }
}
