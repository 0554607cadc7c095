package basalt.wire.rpc;

import static basalt.wire.CellBlockWriter.KEY_FIXED_BYTES;
import static basalt.wire.CellBlockWriter.SIZES_BYTES;
import static io.netty.util.internal.PlatformDependent.BIG_ENDIAN_NATIVE_ORDER;
import static io.netty.util.internal.PlatformDependent.copyMemory;
import static io.netty.util.internal.PlatformDependent.putByte;
import static io.netty.util.internal.PlatformDependent.putInt;
import static io.netty.util.internal.PlatformDependent.putLong;
import static io.netty.util.internal.PlatformDependent.putShort;
import static java.util.Objects.requireNonNull;

import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.CellView;
import basalt.api.FlatSink;
import basalt.api.Mutation;
import basalt.api.PutRun;
import basalt.api.VarintWord;
import basalt.runtime.WouldBlock;
import basalt.wire.CellBlockReader;
import basalt.wire.CellBlockWriter;
import basalt.wire.CellTags;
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
 * {@link WordCopies#copy} for each source.
 */
public final class ReplyCells implements FlatSink {
  /** Left free before the first cell, for the start of the frame. Enough for a page of 256 rows. */
  private static final int HEAD_ROOM_BYTES = 1280;

  private static final int FIRST_PIECE_BYTES = 4 << 10;

  /** A reply up to this size is made however many others are unread. */
  private static final int SMALL_REPLY_BYTES = 16 << 10;

  private static final int TIME_AND_TYPE_BYTES = Long.BYTES + 1;

  /** A longer row and family are copied by a call. */
  private static final int MAX_SHORT_PREFIX_BYTES = 2 * WordCopies.BYTES;

  /** The most that a put from a run takes besides its prefix. In the run it takes less. */
  private static final int MAX_RUN_PUT_BYTES =
      SIZES_BYTES + WordCopies.BYTES + TIME_AND_TYPE_BYTES + WordCopies.MAX_SHORT_BYTES;

  private static final int PUT = CellType.PUT.code();

  /** The memory of the replies that clients have yet to read. */
  interface Room {
    /** Returns false if it is full and this is a network thread. Others wait, or are refused. */
    boolean findsRoom(boolean mayWait);
  }

  private final ByteBufAllocator pool;
  private final Room room;
  private final boolean usesThreadBuffers;
  private final boolean sendsTags;
  private final ReplyBuffers full;
  private boolean mayWait = true;

  // The last piece. Without one, the addresses are 0.
  private @Nullable ByteBuf open;
  private long start;
  private long next;
  private long limit;

  // The row and family that start the keys of the next puts, and their address once in this piece.
  private @Nullable CellView prefix;
  private int prefixBytes;
  private long prefixAt;

  ReplyCells(ByteBufAllocator pool, Room room, boolean usesThreadBuffers, boolean sendsTags) {
    this.room = room;
    this.sendsTags = sendsTags;
    this.pool = pool;
    this.usesThreadBuffers = usesThreadBuffers;
    this.full = new ReplyBuffers(pool);
  }

  /** For a read whose cells no budget counts while they wait on the heap. */
  public void refuseInsteadOfWaiting() {
    mayWait = false;
  }

  @Override
  public void add(CellView cell) {
    if (cell.ttlMillis != Mutation.FOREVER && sendsTags) {
      addWithTags(cell);
    } else {
      add(cell, 0);
    }
  }

  private void addWithTags(CellView cell) {
    byte[] tags = CellTags.of(cell.ttlMillis);
    add(cell, tags.length);
    next = WordCopies.copy(tags, 0, tags.length, next);
  }

  /** Leaves room for tags, which the cell's size counts. */
  private void add(CellView cell, int tagBytes) {
    long keySize =
        (long) KEY_FIXED_BYTES + cell.rowLength + cell.family.length() + cell.qualifierLength;
    checkSizes(cell.rowLength | cell.qualifierLength | cell.valueLength);
    long at =
        putSizes(
            reserve(SIZES_BYTES + keySize + cell.valueLength + tagBytes),
            keySize,
            cell.valueLength,
            tagBytes);
    at =
        WordCopies.copy(
            cell.qualifier, cell.qualifierOffset, cell.qualifierLength, putPrefix(at, cell));
    at = putTimeAndType(at, cell.timestamp, cell.type.code());
    next = WordCopies.copy(cell.value, cell.valueOffset, cell.valueLength, at);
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
    long keySize = (long) prefixBytes + qualifierLength + TIME_AND_TYPE_BYTES;
    long at = putSizes(reserve(SIZES_BYTES + keySize + valueLength), keySize, valueLength, 0);
    if (prefixAt == 0) {
      prefixAt = putFirstPrefix(at);
    } else if (prefixBytes > MAX_SHORT_PREFIX_BYTES) {
      copyMemory(prefixAt, at, prefixBytes);
    } else {
      WordCopies.repeat(prefixAt, prefixBytes, at);
    }
    at = WordCopies.copy(fields, qualifierOffset, qualifierLength, at + prefixBytes);
    next = WordCopies.copy(fields, valueOffset, valueLength, putTimeAndType(at, timestamp, PUT));
  }

  /** Returns the address that it is given. */
  private long putFirstPrefix(long at) {
    CellView key = requireNonNull(prefix);
    checkSizes(key.rowLength | (prefixBytes - prefixBytesOf(key)));
    putPrefix(at, key);
    return at;
  }

  @Override
  public int addPuts(PutRun run) {
    long first = next;
    long last = limit - prefixBytes - MAX_RUN_PUT_BYTES;
    if (first > last || prefixBytes > MAX_SHORT_PREFIX_BYTES) {
      return 0;
    }
    long prefixFrom = prefixAt == 0 ? putFirstPrefix(first + SIZES_BYTES) : prefixAt;
    int count = copyPuts(run, prefixFrom, last);
    if (count > 0) {
      prefixAt = prefixFrom;
      run.takenBytes =
          (int) (next - first) - count * (SIZES_BYTES + prefixBytes + TIME_AND_TYPE_BYTES);
    }
    return count;
  }

  /**
   * The innermost loop of most reads. It stops at any put that would need a call, since even a rare
   * one makes the compiler move the loop's variables out of registers.
   */
  private int copyPuts(PutRun run, long prefixFrom, long last) {
    int prefixLength = prefixBytes;
    byte[] puts = run.array;
    long timestamp = run.timestamp;
    int from = run.position;
    int end = Math.min(run.end, WordCopies.endOfShortIn(puts) - MAX_RUN_PUT_BYTES);
    long at = next;
    int count = 0;
    for (; from < end && at <= last; count++) {
      int flags = puts[from] & ~PutRun.STAMPED;
      int nameLength = puts[from + 1];
      if ((flags & ~PutRun.SAME_WRITE) != PUT || nameLength < 0 || nameLength > WordCopies.BYTES) {
        break;
      }
      int size = from + 2 + nameLength;
      long time = timestamp;
      if (flags == PUT) {
        long word = VarintWord.at(puts, size);
        int timeBytes = VarintWord.sizeOf(word);
        int sequenceBytes = VarintWord.sizeOf(VarintWord.at(puts, size + timeBytes));
        if (timeBytes > Long.BYTES || sequenceBytes > Long.BYTES) {
          break;
        }
        time += VarintWord.signed(VarintWord.valueOf(word));
        size += timeBytes + sequenceBytes;
      }
      int valueLength = puts[size];
      if (valueLength < 0 || time < run.fromTime || time >= run.toTime) {
        break;
      }
      timestamp = time;
      at = putSizes(at, (long) prefixLength + nameLength + TIME_AND_TYPE_BYTES, valueLength, 0);
      at = WordCopies.repeat(prefixFrom, prefixLength, at);
      at = WordCopies.copyName(puts, from + 2, nameLength, at);
      at = WordCopies.copyShort(puts, size + 1, valueLength, putTimeAndType(at, time, PUT));
      from = size + 1 + valueLength;
    }
    next = at;
    run.position = from;
    run.timestamp = timestamp;
    return count;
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
    if (full.size() + cellBytes > SMALL_REPLY_BYTES && !room.findsRoom(mayWait)) {
      throw WouldBlock.SIGNAL;
    }
    int headRoom = full.size() == 0 ? HEAD_ROOM_BYTES : 0;
    int needed =
        Math.toIntExact(full.size() + cellBytes + headRoom + WordCopies.BYTES) - full.size();
    int wanted =
        Math.max(
            needed, Math.min(ThreadBuffers.REPLY_BYTES, Math.max(FIRST_PIECE_BYTES, full.size())));
    ByteBuf piece =
        usesThreadBuffers
            ? ThreadBuffers.REPLIES.take(pool, needed)
            : pool.directBuffer(wanted, wanted);
    open = piece.setIndex(headRoom, headRoom);
    start = piece.memoryAddress() + headRoom;
    next = start;
    limit = start + piece.writableBytes() - WordCopies.BYTES;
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

  private static long putSizes(long at, long keySize, int valueSize, int tagBytes) {
    putBigEndian(
        at, (2 * Integer.BYTES + keySize + valueSize + tagBytes) << Integer.SIZE | keySize);
    putInt(at + Long.BYTES, BIG_ENDIAN_NATIVE_ORDER ? valueSize : Integer.reverseBytes(valueSize));
    return at + SIZES_BYTES;
  }

  private static long putPrefix(long from, CellView key) {
    short rowSize = (short) key.rowLength;
    putShort(from, BIG_ENDIAN_NATIVE_ORDER ? rowSize : Short.reverseBytes(rowSize));
    long at = WordCopies.copy(key.row, key.rowOffset, key.rowLength, from + Short.BYTES);
    byte[] family = key.family.array();
    putByte(at++, (byte) family.length);
    for (byte letter : family) {
      putByte(at++, letter);
    }
    return at;
  }

  private static long putTimeAndType(long at, long timestamp, int type) {
    putBigEndian(at, timestamp);
    putByte(at + Long.BYTES, (byte) type);
    return at + TIME_AND_TYPE_BYTES;
  }

  private static void putBigEndian(long at, long value) {
    putLong(at, BIG_ENDIAN_NATIVE_ORDER ? value : Long.reverseBytes(value));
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
