package basalt.api;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/**
 * Composite row keys whose bytes sort as their parts do, left to right. The key of some leading
 * parts is a prefix of every longer key with those parts, so {@link KeyRange#prefix} finds just
 * them.
 */
public final class RowKey {
  // A string ends with 00 01, and a zero byte inside it becomes 00 FF.
  private static final int TERMINATOR = 0x01;
  private static final int ESCAPED_ZERO = 0xFF;

  private final ByteArrayOutputStream key = new ByteArrayOutputStream();

  private RowKey() {}

  public static RowKey builder() {
    return new RowKey();
  }

  /** Reads the parts of a key back, in the order and with the types they were added. */
  public static Reader read(Bytes key) {
    return new Reader(key);
  }

  /** Adds four bytes. Negative numbers sort first. */
  public RowKey int32(int number) {
    key.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(number ^ Integer.MIN_VALUE).array());
    return this;
  }

  /** Adds eight bytes. Negative numbers sort first. */
  public RowKey int64(long number) {
    key.writeBytes(Bytes.of(number ^ Long.MIN_VALUE).array());
    return this;
  }

  /** Adds eight bytes, in the order of {@link Double#compare}. */
  public RowKey float64(double number) {
    return int64(flipIfNegative(Double.doubleToLongBits(number)));
  }

  /** Adds eight bytes, with which later times sort first. */
  public RowKey newestFirst(long timestamp) {
    return int64(~timestamp);
  }

  /** Adds text, which sorts by code point. */
  public RowKey text(String text) {
    return bytes(Bytes.of(text));
  }

  /** Adds bytes of any length and content. */
  public RowKey bytes(Bytes bytes) {
    for (byte value : bytes.array()) {
      key.write(value);
      if (value == 0) {
        key.write(ESCAPED_ZERO);
      }
    }
    key.write(0);
    key.write(TERMINATOR);
    return this;
  }

  public Bytes build() {
    return Bytes.wrap(key.toByteArray());
  }

  private static long flipIfNegative(long bits) {
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }

  /** Takes a key apart. Asking for a part that it does not have is an INVALID_ARGUMENT. */
  public static final class Reader {
    private final Bytes key;
    private final ByteBuffer rest;

    private Reader(Bytes key) {
      this.key = key;
      this.rest = ByteBuffer.wrap(key.array());
    }

    public int int32() {
      return require(Integer.BYTES).getInt() ^ Integer.MIN_VALUE;
    }

    public long int64() {
      return require(Long.BYTES).getLong() ^ Long.MIN_VALUE;
    }

    public double float64() {
      return Double.longBitsToDouble(flipIfNegative(int64()));
    }

    public long newestFirst() {
      return ~int64();
    }

    public String text() {
      return bytes().toText();
    }

    public Bytes bytes() {
      ByteArrayOutputStream part = new ByteArrayOutputStream();
      while (true) {
        byte value = require(2).get();
        int escape = value == 0 ? Byte.toUnsignedInt(rest.get()) : ESCAPED_ZERO;
        if (escape == TERMINATOR) {
          return Bytes.wrap(part.toByteArray());
        }
        if (escape != ESCAPED_ZERO) {
          throw mismatch();
        }
        part.write(value);
      }
    }

    private ByteBuffer require(int count) {
      if (rest.remaining() < count) {
        throw mismatch();
      }
      return rest;
    }

    private BasaltException mismatch() {
      return ErrorCode.INVALID_ARGUMENT.exception(
          "Key '%s' has no such part at byte %d.", key.brief(), rest.position());
    }
  }
}
