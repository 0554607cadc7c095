package basalt.wire.rpc;

import static basalt.wire.CellBlockWriter.KEY_FIXED_BYTES;
import static basalt.wire.CellBlockWriter.SIZES_BYTES;
import static io.netty.util.internal.PlatformDependent.BIG_ENDIAN_NATIVE_ORDER;
import static io.netty.util.internal.PlatformDependent.copyMemory;
import static io.netty.util.internal.PlatformDependent.getLong;
import static io.netty.util.internal.PlatformDependent.putByte;
import static io.netty.util.internal.PlatformDependent.putInt;
import static io.netty.util.internal.PlatformDependent.putLong;
import static io.netty.util.internal.PlatformDependent.putShort;
import static java.util.Objects.requireNonNull;

import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.CellView;
import basalt.api.FlatSink;
import basalt.wire.CellBlockReader;
import basalt.wire.CellBlockWriter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The cell block of one reply, laid out as {@link CellBlockWriter} says. It is written into the
 * very buffers that the socket takes, each of which holds whole cells. One thread at a time.
 *
 * <p>It writes by address, so its own checks are the only ones: {@link #reserve} before a cell, and
 * {@link #copy} for each source.
 */
public final class ReplyCells implements FlatSink {
  /** Left free before the first cell, for the start of the frame. Enough for a page of 256 rows. */
  private static final int HEAD_ROOM_BYTES = 1280;

  private static final int FIRST_PIECE_BYTES = 4 << 10;

  /** Short fields are copied in steps of this size, the last of which may run past the cell. */
  private static final int STRIDE_BYTES = 4 * Long.BYTES;

  /** Beyond this, a call of the JVM's own copying pays. */
  private static final int MAX_SHORT_BYTES = 4 * STRIDE_BYTES;

  private final ByteBufAllocator pool;
  private final boolean usesThreadBuffers;
  private final Pieces full;

  // The last piece. Without one, the addresses are 0.
  private @Nullable ByteBuf open;
  private long start;
  private long next;
  private long limit;

  // The row and family that start the keys of the next puts, and their address once in this piece.
  private @Nullable CellView prefix;
  private int prefixBytes;
  private long prefixAt;

  ReplyCells(ByteBufAllocator pool, boolean usesThreadBuffers) {
    this.pool = pool;
    this.usesThreadBuffers = usesThreadBuffers;
    this.full = new Pieces(pool);
  }

  @Override
  public void add(CellView cell) {
    long keySize =
        (long) KEY_FIXED_BYTES + cell.rowLength + cell.family.length() + cell.qualifierLength;
    checkSizes(cell.rowLength | cell.qualifierLength | cell.valueLength);
    long at =
        putSizes(reserve(SIZES_BYTES + keySize + cell.valueLength), keySize, cell.valueLength);
    at = copyName(cell.qualifier, cell.qualifierOffset, cell.qualifierLength, putPrefix(at, cell));
    at = putTimeAndType(at, cell.timestamp, cell.type);
    next = copy(cell.value, cell.valueOffset, cell.valueLength, at);
  }

  @Override
  public void startPuts(CellView key) {
    checkSizes(key.rowLength);
    prefix = key;
    prefixBytes = prefixBytesOf(key);
    prefixAt = 0;
  }

  private static int prefixBytesOf(CellView key) {
    return Math.addExact(Short.BYTES + 1 + key.family.length(), key.rowLength);
  }

  @Override
  public void addPut(
      byte[] fields,
      int qualifierOffset,
      int qualifierLength,
      long timestamp,
      int valueOffset,
      int valueLength) {
    checkSizes(qualifierLength | valueLength);
    long keySize = (long) prefixBytes + qualifierLength + Long.BYTES + 1;
    long at = putSizes(reserve(SIZES_BYTES + keySize + valueLength), keySize, valueLength);
    if (prefixAt == 0) {
      CellView key = requireNonNull(prefix);
      checkSizes(key.rowLength | (prefixBytes - prefixBytesOf(key)));
      putPrefix(at, key);
      prefixAt = at;
    } else {
      repeatPrefix(at);
    }
    at = copyName(fields, qualifierOffset, qualifierLength, at + prefixBytes);
    next = copy(fields, valueOffset, valueLength, putTimeAndType(at, timestamp, CellType.PUT));
  }

  private void repeatPrefix(long to) {
    long from = prefixAt;
    if (prefixBytes > STRIDE_BYTES) {
      copyMemory(from, to, prefixBytes);
      return;
    }
    long first = getLong(from);
    long second = getLong(from + Long.BYTES);
    long third = getLong(from + 2 * Long.BYTES);
    long fourth = getLong(from + 3 * Long.BYTES);
    putWords(to, first, second, third, fourth);
  }

  private static void putWords(long at, long first, long second, long third, long fourth) {
    putLong(at, first);
    putLong(at + Long.BYTES, second);
    putLong(at + 2 * Long.BYTES, third);
    putLong(at + 3 * Long.BYTES, fourth);
  }

  private static void checkSizes(int sizes) {
    if (sizes < 0) {
      throw new IndexOutOfBoundsException("A part of a cell has a negative size.");
    }
  }

  /** Returns the address of the next cell, at which so many bytes and a stride are free. */
  private long reserve(long bytes) {
    if (bytes > limit - next) {
      startPiece(bytes);
    }
    return next;
  }

  /** Pieces double in size, so that a reply which waits holds little more than it needs. */
  private void startPiece(long cellBytes) {
    closePiece();
    int headRoom = full.size() == 0 ? HEAD_ROOM_BYTES : 0;
    int needed = Math.toIntExact(full.size() + cellBytes + headRoom + STRIDE_BYTES) - full.size();
    int wanted =
        Math.max(needed, Math.min(ThreadBuffers.BYTES, Math.max(FIRST_PIECE_BYTES, full.size())));
    ByteBuf piece =
        usesThreadBuffers ? ThreadBuffers.take(pool, needed) : pool.directBuffer(wanted, wanted);
    open = piece.setIndex(headRoom, headRoom);
    start = piece.memoryAddress() + headRoom;
    next = start;
    limit = start + piece.writableBytes() - STRIDE_BYTES;
  }

  private void closePiece() {
    if (open != null) {
      full.add(open.writerIndex(open.readerIndex() + (int) (next - start)));
      open = null;
      start = 0;
      next = 0;
      limit = 0;
      prefixAt = 0;
    }
  }

  private static long putSizes(long at, long keySize, int valueSize) {
    putBigEndian(at, (2 * Integer.BYTES + keySize + valueSize) << Integer.SIZE | keySize);
    putInt(at + Long.BYTES, BIG_ENDIAN_NATIVE_ORDER ? valueSize : Integer.reverseBytes(valueSize));
    return at + SIZES_BYTES;
  }

  private static long putPrefix(long from, CellView key) {
    short rowSize = (short) key.rowLength;
    putShort(from, BIG_ENDIAN_NATIVE_ORDER ? rowSize : Short.reverseBytes(rowSize));
    long at = copy(key.row, key.rowOffset, key.rowLength, from + Short.BYTES);
    byte[] family = key.family.array();
    putByte(at++, (byte) family.length);
    for (byte letter : family) {
      putByte(at++, letter);
    }
    return at;
  }

  private static long putTimeAndType(long at, long timestamp, CellType type) {
    putBigEndian(at, timestamp);
    putByte(at + Long.BYTES, (byte) type.code());
    return at + Long.BYTES + 1;
  }

  private static void putBigEndian(long at, long value) {
    putLong(at, BIG_ENDIAN_NATIVE_ORDER ? value : Long.reverseBytes(value));
  }

  /** Most qualifiers fit in a word. */
  private static long copyName(byte[] from, int offset, int length, long to) {
    if (length > Long.BYTES || offset < 0 || offset > from.length - Long.BYTES) {
      return copy(from, offset, length, to);
    }
    putLong(to, getLong(from, offset));
    return to + length;
  }

  /** Takes a length that is not negative, and returns the address after the copy. */
  private static long copy(byte[] from, int offset, int length, long to) {
    long end = to + length;
    if (length > MAX_SHORT_BYTES || offset < 0 || offset > from.length - length - STRIDE_BYTES) {
      copyMemory(from, Objects.checkFromIndexSize(offset, length, from.length), to, length);
      return end;
    }
    copyStride(from, offset, to);
    if (length > STRIDE_BYTES) {
      copyStride(from, offset + STRIDE_BYTES, to + STRIDE_BYTES);
      if (length > 2 * STRIDE_BYTES) {
        copyStride(from, offset + 2 * STRIDE_BYTES, to + 2 * STRIDE_BYTES);
        if (length > 3 * STRIDE_BYTES) {
          copyStride(from, offset + 3 * STRIDE_BYTES, to + 3 * STRIDE_BYTES);
        }
      }
    }
    return end;
  }

  private static void copyStride(byte[] from, int offset, long to) {
    putWords(
        to,
        getLong(from, offset),
        getLong(from, offset + Long.BYTES),
        getLong(from, offset + 2 * Long.BYTES),
        getLong(from, offset + 3 * Long.BYTES));
  }

  @Override
  public int size() {
    return full.size() + (int) (next - start);
  }

  /** At 0, it holds no memory. */
  @Override
  public void truncate(int earlierSize) {
    Objects.checkFromIndexSize(0, earlierSize, size());
    if (earlierSize > 0 && earlierSize >= full.size()) {
      next = start + earlierSize - full.size();
      prefixAt = 0;
    } else {
      closePiece();
      full.truncate(earlierSize);
    }
  }

  /** Takes all cells back out, in order. */
  public void drain(Consumer<Cell> taker) {
    for (byte[] piece : copies()) {
      new CellBlockReader(piece, 0, piece.length).toList().forEach(taker);
    }
    truncate(0);
  }

  /** Returns a copy of each piece in turn. */
  Iterable<byte[]> copies() {
    closePiece();
    return full.copies();
  }

  /** Gives up its buffers to whoever sends them. The first has room before its reader index. */
  List<ByteBuf> takeBuffers() {
    closePiece();
    return full.takeBuffers();
  }
}
