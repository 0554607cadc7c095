package basalt.storage.io;

import basalt.api.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Reads what an {@link Encoder} wrote. Input that makes no sense throws {@link
 * IndexOutOfBoundsException}, which the reader of a file reports as damage.
 */
public final class Decoder {
  private static final VarHandle LITTLE_ENDIAN_LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private byte[] bytes;
  private int position;
  private int end;

  public Decoder(byte[] bytes, int from, int to) {
    this.bytes = bytes;
    this.position = from;
    this.end = to;
  }

  public Decoder(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  public void reset(byte[] newBytes, int from, int to) {
    // Storing a reference costs the collector's barrier, and a cursor comes here for each row.
    if (bytes != newBytes) {
      bytes = newBytes;
    }
    position = from;
    end = to;
  }

  /** Returns one that is at the same place in the same bytes. */
  public Decoder copy() {
    return new Decoder(bytes, position, end);
  }

  public int remaining() {
    return end - position;
  }

  public byte[] array() {
    return bytes;
  }

  public int position() {
    return position;
  }

  public boolean hasMore() {
    return position < end;
  }

  /** Passes over bytes, and returns the offset of the first. */
  public int skip(int count) {
    int offset = position;
    if (count < 0 || count > end - offset) {
      throw new IndexOutOfBoundsException("a field runs past the end");
    }
    position = offset + count;
    return offset;
  }

  public int getByte() {
    return Byte.toUnsignedInt(bytes[skip(1)]);
  }

  public boolean getBoolean() {
    return getByte() != 0;
  }

  public int getInt() {
    return Binary.getInt(bytes, skip(Integer.BYTES));
  }

  public long getLong() {
    return Binary.getLong(bytes, skip(Long.BYTES));
  }

  public long getVarint() {
    if (end - position >= Long.BYTES) {
      long word = (long) LITTLE_ENDIAN_LONG.get(bytes, position);
      long lastBytes = ~word & 0x8080808080808080L;
      if (lastBytes != 0) {
        position += (Long.numberOfTrailingZeros(lastBytes) + 1) / Byte.SIZE;
        return gatherSevenBitGroups(word & (lastBytes ^ (lastBytes - 1)));
      }
    }
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      int next = getByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
  }

  /**
   * Every row of a block starts with a timestamp of six bytes, which a loop would take one by one.
   */
  private static long gatherSevenBitGroups(long word) {
    long pairs = (word & 0x007F007F007F007FL) | (word & 0x7F007F007F007F00L) >>> 1;
    long fours = (pairs & 0x00003FFF00003FFFL) | (pairs & 0x3FFF00003FFF0000L) >>> 2;
    return (fours & 0x000000000FFFFFFFL) | (fours & 0x0FFFFFFF00000000L) >>> 4;
  }

  public long getSignedVarint() {
    long zigzag = getVarint();
    return zigzag >>> 1 ^ -(zigzag & 1);
  }

  /** Reads a varint that is a length or a count. */
  public int getSize() {
    int first = getByte();
    if (first < 0x80) {
      return first;
    }
    position--;
    return (int) Objects.checkIndex(getVarint(), Integer.MAX_VALUE);
  }

  public Bytes getBytes() {
    int length = getSize();
    return Bytes.copyOf(bytes, skip(length), length);
  }

  public String getText() {
    return getBytes().toText();
  }

  public <T> List<T> getList(Supplier<T> readElement) {
    List<T> elements = new ArrayList<>();
    for (int count = getSize(); count > 0; count--) {
      elements.add(readElement.get());
    }
    return List.copyOf(elements);
  }
}
