package basalt.sql.value;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.stream.LongStream;

/** Exact arithmetic, in a long where the result fits one. Operands are not NULL. */
public final class Decimals {
  public static final int MAX_DIGITS = 38;
  public static final MathContext CONTEXT = new MathContext(MAX_DIGITS, RoundingMode.HALF_UP);
  public static final int LONG_DIGITS = 18;

  /** The stored form has one byte for the exponent. */
  public static final int MAX_EXPONENT = 120;

  private static final long[] POWERS =
      LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();

  private Decimals() {}

  public static long powerOfTen(int exponent) {
    return POWERS[exponent];
  }

  /** Returns the nearest DECIMAL, with a scale that is not negative. */
  static BigDecimal fit(BigDecimal decimal) {
    long exponent = (long) decimal.precision() - decimal.scale();
    if (decimal.signum() == 0 || exponent < -MAX_EXPONENT) {
      return BigDecimal.ZERO;
    }
    if (exponent > MAX_EXPONENT) {
      throw SqlError.OUT_OF_RANGE.exception(
          "A number of %d digits is too large: a DECIMAL has at most %d.", exponent, MAX_EXPONENT);
    }
    BigDecimal rounded = decimal.round(CONTEXT);
    if (rounded.precision() > LONG_DIGITS || rounded.scale() > LONG_DIGITS) {
      rounded = rounded.stripTrailingZeros();
    }
    return rounded.scale() < 0 ? rounded.setScale(0) : rounded;
  }

  /**
   * Returns it with no more places than it needs. Those that a value has depend on its neighbours.
   */
  public static BigDecimal plain(BigDecimal decimal) {
    BigDecimal stripped = decimal.stripTrailingZeros();
    return stripped.setScale(Math.max(0, stripped.scale()));
  }

  static int compare(long left, int leftScale, long right, int rightScale) {
    if (leftScale == rightScale) {
      return Long.compare(left, right);
    }
    if (leftScale > rightScale) {
      return -compare(right, rightScale, left, leftScale);
    }
    long factor = POWERS[rightScale - leftScale];
    return fits(left, factor) ? Long.compare(left * factor, right) : Long.signum(left);
  }

  /** The result may be one of the operands. */
  public static Value add(Value left, Value right, Value result) {
    if (left.kind == Value.Kind.EXACT && right.kind == Value.Kind.EXACT) {
      int scale = Math.max(left.scale, right.scale);
      long leftFactor = POWERS[scale - left.scale];
      long rightFactor = POWERS[scale - right.scale];
      if (left.scale == right.scale
          || (fits(left.number, leftFactor) && fits(right.number, rightFactor))) {
        long first = left.number * leftFactor;
        long second = right.number * rightFactor;
        long sum = first + second;
        if (((first ^ sum) & (second ^ sum)) >= 0) {
          return result.setExact(sum, scale);
        }
      }
    }
    return result.setDecimal(left.toDecimal().add(right.toDecimal()));
  }

  public static Value negate(Value value, Value result) {
    return value.kind == Value.Kind.EXACT && value.number != Long.MIN_VALUE
        ? result.setExact(-value.number, value.scale)
        : result.setDecimal(value.toDecimal().negate());
  }

  public static Value multiply(Value left, Value right, Value result) {
    return left.kind == Value.Kind.EXACT
            && right.kind == Value.Kind.EXACT
            && left.scale + right.scale <= LONG_DIGITS
            && fits(left.number, right.number)
        ? result.setExact(left.number * right.number, left.scale + right.scale)
        : result.setDecimal(left.toDecimal().multiply(right.toDecimal()));
  }

  private static boolean fits(long left, long right) {
    return Math.multiplyHigh(left, right) == (left * right) >> (Long.SIZE - 1);
  }
}
