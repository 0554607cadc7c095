package basalt.sql.value;

import basalt.api.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Values as they lie in cells and row keys. The forms are Phoenix's: they sort as the values do,
 * NULL is no bytes, and the unsigned types and strings are what HBase's {@code Bytes} makes.
 */
public final class StoredValues {
  private static final int DECIMAL_ZERO = 0x80;
  private static final int DECIMAL_EXPONENT_BIAS = 0x80 + 65;
  private static final int POSITIVE_DIGIT_BIAS = 1;
  private static final int NEGATIVE_DIGIT_BIAS = 101;
  private static final int NEGATIVE_END = 102;
  private static final BigInteger HUNDRED = BigInteger.valueOf(100);

  private StoredValues() {}

  /** Takes a value that has been cast to the type. */
  public static Bytes encode(Value value, SqlType type) {
    if (value.isNull()) {
      return Bytes.EMPTY;
    }
    if (value.kind == Value.Kind.BYTES) {
      byte[] bytes = new byte[Math.max(value.length, type.width())];
      System.arraycopy(value.bytes, value.offset, bytes, 0, value.length);
      Arrays.fill(bytes, value.length, bytes.length, (byte) ' ');
      return Bytes.wrap(bytes);
    }
    Packer out = new Packer();
    int width = Math.min(type.width(), Long.BYTES);
    long sign = type.base().isUnsigned() ? 0 : 1L << (Byte.SIZE * width - 1);
    switch (type.family()) {
      case BOOLEAN -> out.flag(value.isTrue());
      case DECIMAL -> encodeDecimal(value.toDecimal(), out);
      case REAL -> {
        long bits =
            width == Float.BYTES
                ? Float.floatToIntBits((float) value.real)
                : Double.doubleToLongBits(value.real);
        out.fixed(sign == 0 ? bits : (bits ^ ((bits >> (Long.SIZE - 1)) | sign)) + 1, width);
      }
      default -> out.fixed(value.number ^ sign, width);
    }
    if (type.width() > Long.BYTES) {
      out.fixed(value.scale, Integer.BYTES);
    }
    return out.toBytes();
  }

  /** Returns null if the bytes are not a value of the type. Strings share them. */
  public static @Nullable Value decode(
      byte[] bytes, int offset, int length, SqlType type, Value result) {
    if (length == 0) {
      return result.setNull();
    }
    DataType base = type.base();
    if (base.width() != 0 && length != base.width()) {
      return null;
    }
    return switch (base.family()) {
      case INTEGER -> {
        long number = decodeInteger(bytes, offset, length, base);
        yield number < 0 && base.isUnsigned() ? null : result.setLong(number);
      }
      case TEXT, BINARY -> {
        result.setBytes(bytes, offset, length);
        yield base == DataType.CHAR ? Texts.trimEnd(result, result) : result;
      }
      case ARRAY ->
          ArrayValues.hasOutline(result.setBytes(bytes, offset, length), type) ? result : null;
      case DECIMAL -> decodeDecimal(bytes, offset, length, result);
      case REAL -> {
        double real = decodeReal(bytes, offset, length, base);
        yield real < 0 && base.isUnsigned() ? null : result.setReal(real);
      }
      case MOMENT -> {
        long millis = decodeInteger(bytes, offset, Long.BYTES, base);
        long nanos = signed(bytes, offset + Long.BYTES, length - Long.BYTES);
        yield (millis < 0 && base.isUnsigned()) || nanos < 0 || nanos >= 1_000_000
            ? null
            : result.setMoment(millis, (int) nanos);
      }
      case BOOLEAN, NULL -> result.setBoolean(bytes[offset] != 0);
    };
  }

  static long signed(byte[] bytes, int offset, int length) {
    if (length == Long.BYTES) {
      return (long) Packer.LONG.get(bytes, offset);
    }
    long number = length == 0 ? 0 : bytes[offset];
    for (int i = 1; i < length; i++) {
      number = (number << Byte.SIZE) | (bytes[offset + i] & 0xFF);
    }
    return number;
  }

  private static long decodeInteger(byte[] bytes, int offset, int length, DataType base) {
    long number = signed(bytes, offset, length);
    return base.isUnsigned() ? number : number ^ (-1L << (Byte.SIZE * length - 1));
  }

  private static double decodeReal(byte[] bytes, int offset, int length, DataType base) {
    long bits = signed(bytes, offset, length);
    if (!base.isUnsigned()) {
      long sign = 1L << (Byte.SIZE * length - 1);
      bits = ((bits - 1) & sign) != 0 ? (bits - 1) ^ sign : ~(bits - 1);
    }
    return length == Float.BYTES ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
  }

  /** A byte for the sign and the power of 100 of the first digit, then digits in base 100. */
  private static void encodeDecimal(BigDecimal decimal, Packer out) {
    if (decimal.signum() == 0) {
      out.octet(DECIMAL_ZERO);
      return;
    }
    boolean negative = decimal.signum() < 0;
    BigDecimal stripped = decimal.abs().stripTrailingZeros();
    BigDecimal even = stripped.setScale(stripped.scale() + (stripped.scale() & 1));
    String digits = (even.precision() % 2 == 0 ? "" : "0") + even.unscaledValue();
    int exponent = DECIMAL_EXPONENT_BIAS + (digits.length() - even.scale()) / 2 - 1;
    out.octet(negative ? ~exponent : exponent);
    for (int i = 0; i < digits.length(); i += 2) {
      int digit = Integer.parseInt(digits, i, i + 2, 10);
      out.octet(negative ? NEGATIVE_DIGIT_BIAS - digit : POSITIVE_DIGIT_BIAS + digit);
    }
    if (negative) {
      out.octet(NEGATIVE_END);
    }
  }

  private static @Nullable Value decodeDecimal(byte[] bytes, int offset, int length, Value result) {
    if (length == 1 || length > Decimals.MAX_DIGITS) {
      return length == 1 && bytes[offset] == (byte) DECIMAL_ZERO ? result.setLong(0) : null;
    }
    boolean negative = bytes[offset] >= 0;
    int digits = length - (negative && bytes[offset + length - 1] == NEGATIVE_END ? 2 : 1);
    int exponent = ((negative ? ~bytes[offset] : bytes[offset]) & 0xFF) - DECIMAL_EXPONENT_BIAS;
    int scale = 2 * (digits - 1 - exponent);
    boolean fits =
        2 * digits + Math.max(0, -scale) <= Decimals.LONG_DIGITS && scale <= Decimals.LONG_DIGITS;
    long small = 0;
    BigInteger large = BigInteger.ZERO;
    for (int i = offset + 1; i <= offset + digits; i++) {
      int digit = negative ? NEGATIVE_DIGIT_BIAS - bytes[i] : bytes[i] - POSITIVE_DIGIT_BIAS;
      if (digit < 0 || digit > 99) {
        return null;
      }
      small = small * 100 + digit;
      large = fits ? large : large.multiply(HUNDRED).add(BigInteger.valueOf(digit));
    }
    return fits
        ? result.setExact(
            (negative ? -small : small) * Decimals.powerOfTen(Math.max(0, -scale)),
            Math.max(0, scale))
        : result.setDecimal(new BigDecimal(negative ? large.negate() : large, scale));
  }
}
