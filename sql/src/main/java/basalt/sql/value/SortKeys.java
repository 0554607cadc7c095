package basalt.sql.value;

import basalt.api.Bytes;
import basalt.runtime.Heap;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * Values as bytes that sort as the values do, and are equal just when they are. Sorting, grouping
 * and joining see only these. No key is a prefix of another, so keys can be joined end to end.
 */
public final class SortKeys {
  private static final int NULL_FIRST = 0;
  private static final int HUGE_NEGATIVE = 1;
  private static final int PLAIN = 2;
  private static final int HUGE_POSITIVE = 3;
  private static final int NULL_LAST = 0xFF;

  /** A sort holds about a dozen copies of its longest value at once. */
  private static final long MAX_VALUE_BYTES = Heap.MAX_BYTES / 128;

  private SortKeys() {}

  public static byte[] of(Value value) {
    Packer out = new Packer();
    appendAnySize(value, out);
    return out.toArray();
  }

  public static void append(Value value, boolean descending, boolean nullsLast, Packer out) {
    if (value.isNull()) {
      out.octet(nullsLast ? NULL_LAST : NULL_FIRST);
      return;
    }
    int start = out.size();
    append(value, out);
    if (descending) {
      out.invertFrom(start);
    }
  }

  /** Appends in ascending order, with NULL first. */
  public static void append(Value value, Packer out) {
    if (value.kind == Value.Kind.BYTES && value.length > MAX_VALUE_BYTES) {
      throw SqlError.LIMIT.exception(
          "A value of %d bytes is too large to sort, group or join by. The limit is %d, a 128th of"
              + " the heap. Use a part of it, or a larger heap.",
          value.length, MAX_VALUE_BYTES);
    }
    appendAnySize(value, out);
  }

  /** The same, for a key that is only compared with a statement's own values. */
  public static void appendAnySize(Value value, Packer out) {
    switch (value.kind) {
      case NULL -> out.octet(NULL_FIRST);
      case BOOLEAN -> out.octet(PLAIN).flag(value.isTrue());
      case EXACT -> appendExact(value.number, value.scale, out);
      case BIG -> appendBig(value.toDecimal(), out);
      case REAL -> {
        long bits = Double.doubleToLongBits(value.real);
        out.octet(PLAIN).fixed(bits ^ ((bits >> (Long.SIZE - 1)) | Long.MIN_VALUE), Long.BYTES);
      }
      case MOMENT -> whole(value.number, out).fixed(value.scale, 3);
      case BYTES -> appendBytes(value, out);
    }
  }

  private static Packer whole(long number, Packer out) {
    return out.octet(PLAIN).fixed(number ^ Long.MIN_VALUE, Long.BYTES);
  }

  /** The floor; then 1 and the first 18 places if there is a fraction; any more places; and 0. */
  private static void appendExact(long unscaled, int scale, Packer out) {
    if (scale == 0) {
      whole(unscaled, out).octet(0);
      return;
    }
    long unit = Decimals.powerOfTen(scale);
    long floor = Math.floorDiv(unscaled, unit);
    long fraction = unscaled - floor * unit;
    whole(floor, out);
    if (fraction != 0) {
      out.octet(1).fixed(fraction * Decimals.powerOfTen(Decimals.LONG_DIGITS - scale), Long.BYTES);
    }
    out.octet(0);
  }

  private static void appendBig(BigDecimal decimal, Packer out) {
    BigInteger floor = decimal.setScale(0, RoundingMode.FLOOR).toBigInteger();
    if (floor.bitLength() >= Long.SIZE) {
      int start = out.octet(decimal.signum() < 0 ? HUGE_NEGATIVE : HUGE_POSITIVE).size();
      out.octet(decimal.precision() - decimal.scale());
      out.raw(Bytes.of(decimal.abs().stripTrailingZeros().unscaledValue().toString())).octet(0);
      if (decimal.signum() < 0) {
        out.invertFrom(start);
      }
      return;
    }
    whole(floor.longValue(), out);
    BigDecimal places =
        decimal.subtract(new BigDecimal(floor)).movePointRight(Decimals.LONG_DIGITS);
    if (places.signum() != 0) {
      out.octet(1).fixed(places.longValue(), Long.BYTES);
      String rest = places.remainder(BigDecimal.ONE).stripTrailingZeros().toPlainString();
      out.raw(Bytes.of(rest.substring(1)));
    }
    out.octet(0);
  }

  /** A zero byte becomes 00 FF, and 00 01 ends the string. */
  private static void appendBytes(Value value, Packer out) {
    out.octet(PLAIN);
    int start = value.offset;
    int end = start + value.length;
    for (int i = start; i < end; i++) {
      if (value.bytes[i] == 0) {
        out.raw(value.bytes, start, i + 1 - start).octet(0xFF);
        start = i + 1;
      }
    }
    out.raw(value.bytes, start, end - start).fixed(1, 2);
  }
}
