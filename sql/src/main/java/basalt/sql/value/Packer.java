package basalt.sql.value;

import basalt.api.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** A growing buffer for what {@link Unpacker} reads. */
public final class Packer {
  static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  public static final int MAX_COUNT_BYTES = 10;

  private byte[] array;
  private int size;

  public Packer() {
    this(64);
  }

  public Packer(int capacity) {
    array = new byte[capacity];
  }

  /** Returns the buffer itself, which is valid until the next write. */
  public byte[] array() {
    return array;
  }

  public int size() {
    return size;
  }

  public Packer clear() {
    size = 0;
    return this;
  }

  /** Keeps only the first so many bytes. */
  public void cutTo(int length) {
    size = Math.min(size, length);
  }

  public byte[] toArray() {
    return Arrays.copyOf(array, size);
  }

  public Bytes toBytes() {
    return Bytes.wrap(toArray());
  }

  /** Flips the bits of all bytes from a position on. */
  public void invertFrom(int start) {
    for (int i = start; i < size; i++) {
      array[i] ^= (byte) 0xFF;
    }
  }

  public Packer octet(int value) {
    reserve(1);
    array[size++] = (byte) value;
    return this;
  }

  public Packer flag(boolean flag) {
    return octet(flag ? 1 : 0);
  }

  public Packer choice(Enum<?> choice) {
    @SuppressWarnings("EnumOrdinal") // The enums that are stored say that they only grow.
    int position = choice.ordinal();
    return count(position);
  }

  /** Writes the low bytes of a number, the highest of them first. */
  public Packer fixed(long value, int width) {
    reserve(Long.BYTES);
    LONG.set(array, size, value << (Byte.SIZE * (Long.BYTES - width)));
    size += width;
    return this;
  }

  /** Writes a number that is not negative, in fewer bytes the smaller it is. */
  public Packer count(long value) {
    reserve(MAX_COUNT_BYTES);
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      array[size++] = (byte) (rest | 0x80);
    }
    array[size++] = (byte) rest;
    return this;
  }

  public static int sizeOfCount(int value) {
    return (Integer.SIZE - Integer.numberOfLeadingZeros(value | 1) + 6) / 7;
  }

  public Packer number(long value) {
    return count((value << 1) ^ (value >> (Long.SIZE - 1)));
  }

  /** Writes bytes without their length. */
  public Packer raw(byte[] bytes, int offset, int length) {
    reserve(length);
    System.arraycopy(bytes, offset, array, size, length);
    size += length;
    return this;
  }

  public Packer raw(Bytes bytes) {
    return raw(bytes.array(), 0, bytes.length());
  }

  public Packer bytes(Bytes bytes) {
    return count(bytes.length()).raw(bytes);
  }

  public Packer text(String text) {
    return bytes(Bytes.of(text));
  }

  public <T> Packer list(Collection<T> items, BiConsumer<T, Packer> item) {
    count(items.size());
    items.forEach(each -> item.accept(each, this));
    return this;
  }

  public Packer texts(Map<String, String> texts) {
    return list(
        new TreeMap<>(texts).entrySet(),
        (entry, out) -> out.text(entry.getKey()).text(entry.getValue()));
  }

  public Packer value(Value value) {
    choice(value.kind);
    return switch (value.kind) {
      case NULL -> this;
      case BOOLEAN -> flag(value.isTrue());
      case EXACT, MOMENT -> number(value.number).count(value.scale);
      case BIG ->
          bytes(Bytes.wrap(value.toDecimal().unscaledValue().toByteArray()))
              .count(value.toDecimal().scale());
      case REAL -> fixed(Double.doubleToLongBits(value.real), Long.BYTES);
      case BYTES -> count(value.length).raw(value.bytes, value.offset, value.length);
    };
  }

  private void reserve(int bytes) {
    if (array.length - size < bytes) {
      // With some to spare, or the few bytes that follow a large value would double it.
      array =
          Arrays.copyOf(array, Math.max(Math.addExact(size, bytes + bytes / 16), 2 * array.length));
    }
  }
}
