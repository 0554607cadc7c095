package basalt.wire;

import static basalt.wire.CellBlockWriter.KEY_FIXED_BYTES;
import static basalt.wire.CellBlockWriter.SIZES_BYTES;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Reads what {@link CellBlockWriter} describes, trusting none of its sizes. */
public final class CellBlockReader {
  private static final VarHandle SHORT =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private final byte[] bytes;
  private final int end;
  private final boolean isReply;
  private int position;
  private Bytes row = Bytes.EMPTY;
  private Bytes family = Bytes.EMPTY;

  public CellBlockReader(byte[] bytes, int from, int to) {
    this(bytes, from, to, false);
  }

  /** A server's reply may have tags that a request may not. */
  public CellBlockReader(byte[] bytes, int from, int to, boolean isReply) {
    this.isReply = isReply;
    this.bytes = bytes;
    this.position = from;
    this.end = to;
  }

  /** Returns a reader of the remaining cells that takes them as a server's, though in a request. */
  public CellBlockReader fromServer() {
    return new CellBlockReader(bytes, position, end, true);
  }

  public boolean hasNext() {
    return position < end;
  }

  public int remainingBytes() {
    return end - position;
  }

  /** Passes over cells, and returns a reader of just those. */
  public CellBlockReader take(int count) {
    int from = position;
    for (int i = 0; i < count; i++) {
      position = endOfCell();
    }
    return new CellBlockReader(bytes, from, position, isReply);
  }

  /** Returns the remaining cells, without using them up. */
  public List<Cell> toList() {
    return toList(Bytes.EMPTY);
  }

  /** The same, where cells of this row share its key. */
  public List<Cell> toList(Bytes likelyRow) {
    CellBlockReader rest = new CellBlockReader(bytes, position, end, isReply);
    rest.row = likelyRow;
    List<Cell> cells = new ArrayList<>();
    while (rest.hasNext()) {
      cells.add(rest.next());
    }
    return cells;
  }

  public Cell next() {
    int cellEnd = endOfCell();
    int key = position + SIZES_BYTES;
    int keySize = (int) INT.get(bytes, position + 4);
    int valueSize = (int) INT.get(bytes, position + 8);
    require(
        keySize >= KEY_FIXED_BYTES
            && valueSize >= 0
            && (long) keySize + valueSize <= cellEnd - key);
    int value = key + keySize;
    int tags = value + valueSize;
    long ttlMillis =
        tags + Short.BYTES < cellEnd
            ? CellTags.ttlIn(ByteBuffer.wrap(bytes, tags, cellEnd - tags), isReply)
            : Mutation.FOREVER;
    int rowSize = Short.toUnsignedInt((short) SHORT.get(bytes, key));
    require(rowSize <= keySize - KEY_FIXED_BYTES);
    int familyAt = key + Short.BYTES + rowSize + 1;
    int familySize = Byte.toUnsignedInt(bytes[familyAt - 1]);
    int qualifierSize = keySize - KEY_FIXED_BYTES - rowSize - familySize;
    require(qualifierSize >= 0);
    row = reuse(row, key + Short.BYTES, rowSize);
    family = reuse(family, familyAt, familySize);
    position = cellEnd;
    return new Cell(
        row,
        family,
        Bytes.copyOf(bytes, familyAt + familySize, qualifierSize),
        (long) LONG.get(bytes, value - 1 - Long.BYTES),
        CellType.ofCode(bytes[value - 1]),
        Bytes.copyOf(bytes, value, valueSize),
        ttlMillis);
  }

  private int endOfCell() {
    require(end - position >= SIZES_BYTES);
    int size = (int) INT.get(bytes, position);
    require(size >= SIZES_BYTES - Integer.BYTES && size <= end - position - Integer.BYTES);
    return position + Integer.BYTES + size;
  }

  private Bytes reuse(Bytes previous, int offset, int length) {
    return Bytes.compare(previous.array(), 0, previous.length(), bytes, offset, length) == 0
        ? previous
        : Bytes.copyOf(bytes, offset, length);
  }

  static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "The cell block is malformed or has too few cells.");
    }
  }
}
