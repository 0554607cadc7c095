package basalt.sql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.Bytes;
import basalt.api.VarintWord;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Reads what a {@link Packer} wrote. The bytes may come from anywhere, but must not change. */
public final class Unpacker {
  private static final Value.Kind[] KINDS = Value.Kind.values();
  private static final int MAX_BIG_BYTES = 64;

  private byte[] array;
  private int position;
  private int end;

  public Unpacker(byte[] array) {
    this.array = array;
    this.end = array.length;
  }

  public Unpacker() {
    this(Bytes.EMPTY.array());
  }

  public Unpacker pointAt(byte[] array, int offset, int length) {
    this.array = array;
    position = offset;
    end = offset + length;
    return this;
  }

  public byte[] array() {
    return array;
  }

  public int position() {
    return position;
  }

  public int remaining() {
    return end - position;
  }

  /** Passes over bytes, and returns where they start. */
  public int skip(int length) {
    if (length > end - position) {
      throw malformed();
    }
    position += length;
    return position - length;
  }

  public int octet() {
    return array[skip(1)] & 0xFF;
  }

  public boolean flag() {
    return octet() != 0;
  }

  public <E extends Enum<E>> E choice(Class<E> type) {
    E[] choices = type.getEnumConstants();
    return choices[below(choices.length)];
  }

  public long longCount() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = octet();
      value |= (next & 0x7FL) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw malformed();
  }

  public int count() {
    return below(Integer.MAX_VALUE);
  }

  /** Reads a count that must be less than a bound. */
  public int below(int bound) {
    long value = longCount();
    if (value < 0 || value >= bound) {
      throw malformed();
    }
    return (int) value;
  }

  public long number() {
    long folded = longCount();
    return VarintWord.signed(folded);
  }

  public Bytes bytes() {
    int length = count();
    return Bytes.copyOf(array, skip(length), length);
  }

  public String text() {
    int length = count();
    return new String(array, skip(length), length, UTF_8);
  }

  public <T> List<T> list(Function<Unpacker, T> item) {
    List<T> items = new ArrayList<>();
    for (int left = below(remaining()); left > 0; left--) {
      items.add(item.apply(this));
    }
    return items;
  }

  public Map<String, String> texts() {
    Map<String, String> texts = new TreeMap<>();
    for (int left = count(); left > 0; left--) {
      texts.put(text(), text());
    }
    return texts;
  }

  public Value value() {
    return value(new Value());
  }

  /** Reads into a register, which then shares these bytes. */
  public Value value(Value into) {
    return switch (KINDS[below(KINDS.length)]) {
      case NULL -> into.setNull();
      case BOOLEAN -> into.setBoolean(flag());
      case EXACT -> into.setExact(number(), below(Decimals.LONG_DIGITS + 1));
      case MOMENT -> into.setMoment(number(), below(1_000_000));
      case BIG -> {
        int length = below(MAX_BIG_BYTES);
        yield into.setDecimal(new BigDecimal(new BigInteger(array, skip(length), length), count()));
      }
      case REAL ->
          into.setReal(Double.longBitsToDouble((long) Packer.LONG.get(array, skip(Long.BYTES))));
      case BYTES -> {
        int length = count();
        yield into.setBytes(array, skip(length), length);
      }
    };
  }

  public static SqlFailure malformed() {
    return SqlError.CONNECTION.exception("A message is malformed.");
  }
}
