package basalt.storage.io;

import basalt.api.Bytes;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.Consumer;

/** A growing array that formats are written into. {@link Decoder} reads them back. */
public final class Encoder {
  private static final int MAX_VARINT_BYTES = 10;
  private static final int SLACK_BYTES = 256;
  private static final int MIN_STEP_BYTES = 1 << 20;

  private byte[] bytes;
  private int size;

  public Encoder() {
    this(256);
  }

  public Encoder(int capacity) {
    bytes = new byte[capacity];
  }

  /**
   * Returns the array whose first {@link #size} bytes were written. A later write may replace it.
   */
  public byte[] array() {
    return bytes;
  }

  public int size() {
    return size;
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  /** Adds bytes of any content, to be filled in later, and returns their offset. */
  public int skip(int count) {
    reserve(count);
    size += count;
    return size - count;
  }

  public void putByte(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
  }

  public void putBoolean(boolean value) {
    putByte(value ? 1 : 0);
  }

  public void putInt(int value) {
    int offset = skip(Integer.BYTES);
    Binary.setInt(bytes, offset, value);
  }

  public void putLong(long value) {
    int offset = skip(Long.BYTES);
    Binary.setLong(bytes, offset, value);
  }

  /** Writes seven bits to a byte, lowest first. A negative number takes ten bytes. */
  public void putVarint(long value) {
    reserve(MAX_VARINT_BYTES);
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
  }

  /** Writes a varint that is short for numbers near zero, of either sign. */
  public void putSignedVarint(long value) {
    putVarint(value << 1 ^ value >> 63);
  }

  public void putRaw(byte[] source, int offset, int length) {
    reserve(length);
    System.arraycopy(source, offset, bytes, size, length);
    size += length;
  }

  /** Writes a varint length, then the bytes. */
  public void putBytes(byte[] source, int offset, int length) {
    reserve(MAX_VARINT_BYTES + length);
    putVarint(length);
    putRaw(source, offset, length);
  }

  public void putBytes(Bytes source) {
    putBytes(source.array(), 0, source.length());
  }

  public void putText(String text) {
    putBytes(Bytes.of(text));
  }

  /** Writes a varint count, then each element. */
  public <T> void putList(Collection<T> elements, Consumer<T> writeElement) {
    putVarint(elements.size());
    elements.forEach(writeElement);
  }

  /** Appends the checksum of everything from the offset on. */
  public void putChecksum(int from) {
    putInt(Binary.checksum(bytes, from, size - from));
  }

  private void reserve(int count) {
    if (count > bytes.length - size) {
      // After one large value comes little, as a rule, for which doubling would be dear.
      int needed = Math.addExact(size, count);
      bytes =
          Arrays.copyOf(
              bytes,
              Math.max(
                  Math.addExact(needed, SLACK_BYTES),
                  bytes.length
                      + Math.min(bytes.length, Math.max(bytes.length / 4, MIN_STEP_BYTES))));
    }
  }

  /** Returns what the writer puts. */
  public static Bytes encode(Consumer<Encoder> writer) {
    Encoder out = new Encoder();
    writer.accept(out);
    return Bytes.wrap(out.toArray());
  }
}
