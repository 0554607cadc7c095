package basalt.sql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.Bytes;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A register that holds one value of any type, so that a query makes no object per cell. Its owner
 * overwrites it for each row, and others only read it: to keep one, {@link #copy} it.
 */
public final class Value implements Comparable<Value> {
  /** The most bytes of a string that a query may make. */
  public static final int MAX_BYTES = 16 << 20;

  public static final Value NULL = new Value();
  public static final Value TRUE = new Value().setBoolean(true);
  public static final Value FALSE = new Value().setBoolean(false);

  /** How the fields are to be read. */
  public enum Kind {
    NULL,
    /** {@link #number} is 0 or 1. */
    BOOLEAN,
    /** {@link #number} with {@link #scale} decimal places, which are 18 at most. */
    EXACT,
    /** A decimal that does not fit the former. */
    BIG,
    REAL,
    /** A slice of one byte or more, which for text is UTF-8. */
    BYTES,
    /** {@link #number} milliseconds since 1970, and {@link #scale} nanoseconds more. */
    MOMENT
  }

  public Kind kind = Kind.NULL;
  public long number;
  public int scale;
  public double real;
  public byte[] bytes = Bytes.EMPTY.array();
  public int offset;
  public int length;
  private BigDecimal big = BigDecimal.ZERO;

  public static Value of(long number) {
    return new Value().setLong(number);
  }

  public static Value of(String text) {
    return new Value().setText(text);
  }

  public static Value of(boolean truth) {
    return truth ? TRUE : FALSE;
  }

  public boolean isNull() {
    return kind == Kind.NULL;
  }

  public boolean isTrue() {
    return kind == Kind.BOOLEAN && number != 0;
  }

  public boolean isFalse() {
    return kind == Kind.BOOLEAN && number == 0;
  }

  public Value setNull() {
    kind = Kind.NULL;
    return this;
  }

  public Value setBoolean(boolean truth) {
    kind = Kind.BOOLEAN;
    number = truth ? 1 : 0;
    return this;
  }

  public Value setLong(long number) {
    return setExact(number, 0);
  }

  public Value setExact(long unscaled, int scale) {
    kind = Kind.EXACT;
    this.number = unscaled;
    this.scale = scale;
    return this;
  }

  /** Rounds to the digits that a DECIMAL has, and refuses a number that is out of its range. */
  public Value setDecimal(BigDecimal decimal) {
    BigDecimal rounded = Decimals.fit(decimal);
    if (rounded.scale() <= Decimals.LONG_DIGITS
        && rounded.unscaledValue().bitLength() < Long.SIZE) {
      return setExact(rounded.unscaledValue().longValue(), rounded.scale());
    }
    kind = Kind.BIG;
    big = rounded;
    return this;
  }

  /** There is only one zero. */
  public Value setReal(double real) {
    kind = Kind.REAL;
    this.real = real + 0.0;
    return this;
  }

  /** Points at bytes that do not change. No bytes are NULL. */
  public Value setBytes(byte[] bytes, int offset, int length) {
    kind = length == 0 ? Kind.NULL : Kind.BYTES;
    this.bytes = bytes;
    this.offset = offset;
    this.length = length;
    return this;
  }

  public Value setBytes(byte[] bytes) {
    checkLength(bytes.length);
    return setBytes(bytes, 0, bytes.length);
  }

  public Value setText(String text) {
    return setBytes(text.getBytes(UTF_8));
  }

  public Value setMoment(long millis, int nanos) {
    kind = Kind.MOMENT;
    number = millis;
    scale = nanos;
    return this;
  }

  public Value setInstant(Instant instant) {
    try {
      return setMoment(instant.toEpochMilli(), instant.get(ChronoField.NANO_OF_SECOND) % 1_000_000);
    } catch (ArithmeticException e) {
      throw SqlError.OUT_OF_RANGE.exception("The time %s is out of range.", instant);
    }
  }

  /** Takes the other's value, sharing its bytes. */
  public Value set(Value other) {
    kind = other.kind;
    number = other.number;
    scale = other.scale;
    real = other.real;
    if (kind == Kind.BYTES) {
      setBytes(other.bytes, other.offset, other.length);
    } else if (kind == Kind.BIG) {
      big = other.big;
    }
    return this;
  }

  /** Takes the other's value, with bytes of its own. */
  public Value keep(Value other) {
    return other.kind == Kind.BYTES ? setBytes(other.toBytes(), 0, other.length) : set(other);
  }

  public Value copy() {
    return new Value().keep(this);
  }

  /** Refuses to make a string of this many bytes, if they are too many. */
  public static void checkLength(long bytes) {
    if (bytes > MAX_BYTES) {
      throw SqlError.LIMIT.exception(
          "A string of %d bytes is over the limit of %d.", bytes, MAX_BYTES);
    }
  }

  public double toDouble() {
    if (kind == Kind.REAL) {
      return real;
    }
    if (kind == Kind.EXACT && scale == 0) {
      return (double) number;
    }
    // Both are exact as doubles then, so their quotient is correctly rounded.
    return kind == Kind.EXACT && number > -(1L << 53) && number < 1L << 53
        ? number / (double) Decimals.powerOfTen(scale)
        : toDecimal().doubleValue();
  }

  public BigDecimal toDecimal() {
    if (kind == Kind.REAL && !Double.isFinite(real)) {
      throw SqlError.OUT_OF_RANGE.exception("%s has no exact value.", real);
    }
    return switch (kind) {
      case BIG -> big;
      case REAL -> BigDecimal.valueOf(real);
      default -> BigDecimal.valueOf(number, scale);
    };
  }

  public byte[] toBytes() {
    return Arrays.copyOfRange(bytes, offset, offset + length);
  }

  public String toText() {
    return new String(bytes, offset, length, UTF_8);
  }

  public Instant toInstant() {
    return Instant.ofEpochMilli(number).plusNanos(scale);
  }

  /** Orders two values that are not NULL, and are both numbers or of one kind. */
  @Override
  public int compareTo(Value other) {
    if (kind == Kind.BYTES) {
      return Bytes.compare(bytes, offset, length, other.bytes, other.offset, other.length);
    }
    if (kind == Kind.EXACT && other.kind == Kind.EXACT) {
      return Decimals.compare(number, scale, other.number, other.scale);
    }
    if (kind == Kind.REAL || other.kind == Kind.REAL) {
      return Double.compare(toDouble(), other.toDouble());
    }
    if (kind == Kind.BIG || other.kind == Kind.BIG) {
      return toDecimal().compareTo(other.toDecimal());
    }
    int order = Long.compare(number, other.number);
    return order != 0 || kind == Kind.BOOLEAN ? order : Integer.compare(scale, other.scale);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Value value
        && kind == value.kind
        && (kind == Kind.NULL || compareTo(value) == 0);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(SortKeys.of(this));
  }

  /** Returns it as a literal, cut to a length that suits a message. */
  @Override
  public String toString() {
    return switch (kind) {
      case NULL -> "NULL";
      case BOOLEAN -> isTrue() ? "TRUE" : "FALSE";
      case EXACT, BIG -> toDecimal().toPlainString();
      case REAL -> Double.toString(real);
      case BYTES -> "'" + Bytes.copyOf(bytes, offset, length).brief() + "'";
      case MOMENT -> "'" + Moments.format(this) + "'";
    };
  }
}
