package basalt.storage.io;

import basalt.api.Bytes;
import basalt.api.VarintWord;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Reads what an {@link Encoder} wrote. Input that makes no sense throws {@link
 * IndexOutOfBoundsException}, which the reader of a file reports as damage.
 */
public final class Decoder {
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
      long word = VarintWord.at(bytes, position);
      if (VarintWord.sizeOf(word) <= Long.BYTES) {
        position += VarintWord.sizeOf(word);
        return VarintWord.valueOf(word);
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

  public long getSignedVarint() {
    return VarintWord.signed(getVarint());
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
