package basalt.sql.vector;

import basalt.sql.expr.Arithmetic;
import basalt.sql.expr.Comparing;
import basalt.sql.value.Decimals;
import basalt.sql.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Arithmetic and comparisons on {@link Numbers}. Each returns null for what it has no loop for. */
final class NumberLoops {
  private static final BigDecimal LEAST = BigDecimal.valueOf(Long.MIN_VALUE + 1);
  private static final BigDecimal GREATEST = BigDecimal.valueOf(Long.MAX_VALUE - 1);

  private NumberLoops() {}

  static @Nullable Numbers compute(Arithmetic arithmetic, Numbers left, Numbers right) {
    if (left.kind == Value.Kind.REAL || right.kind == Value.Kind.REAL) {
      return arithmetic == Arithmetic.REMAINDER ? null : onReals(arithmetic, left, right);
    }
    if (left.kind != Value.Kind.EXACT || right.kind != Value.Kind.EXACT) {
      return null;
    }
    return switch (arithmetic) {
      case ADD -> add(left, right, 1);
      case SUBTRACT -> add(left, right, -1);
      case MULTIPLY -> multiply(left, right);
      case DIVIDE, REMAINDER -> null;
    };
  }

  private static @Nullable Numbers add(Numbers left, Numbers right, long sign) {
    int scale = Math.max(left.scale, right.scale);
    long leftFactor = Decimals.powerOfTen(scale - left.scale);
    long rightFactor = Decimals.powerOfTen(scale - right.scale);
    long signedFactor = sign * rightFactor;
    long[] first = left.values;
    long[] second = right.values;
    long[] sums = new long[first.length];
    long firstBits = 0;
    long secondBits = 0;
    for (int i = 0; i < sums.length; i++) {
      firstBits |= Numbers.magnitude(first[i]);
      secondBits |= Numbers.magnitude(second[i]);
      sums[i] = first[i] * leftFactor + second[i] * signedFactor;
    }
    return Numbers.productFits(firstBits, 2 * leftFactor)
            && Numbers.productFits(secondBits, 2 * rightFactor)
        ? new Numbers(Value.Kind.EXACT, scale, sums, left.nullsWith(right))
        : null;
  }

  private static @Nullable Numbers multiply(Numbers left, Numbers right) {
    long[] first = left.values;
    long[] second = right.values;
    long[] products = new long[first.length];
    long firstBits = 0;
    long secondBits = 0;
    for (int i = 0; i < products.length; i++) {
      firstBits |= Numbers.magnitude(first[i]);
      secondBits |= Numbers.magnitude(second[i]);
      products[i] = first[i] * second[i];
    }
    int scale = left.scale + right.scale;
    return scale <= Decimals.LONG_DIGITS && Numbers.productFits(firstBits, secondBits)
        ? new Numbers(Value.Kind.EXACT, scale, products, left.nullsWith(right))
        : null;
  }

  private static @Nullable Numbers onReals(Arithmetic arithmetic, Numbers left, Numbers right) {
    long[] results = new long[left.size()];
    boolean[] nulls = left.nullsWith(right);
    Value register = new Value();
    for (int i = 0; i < results.length; i++) {
      if (nulls == null || !nulls[i]) {
        double first = left.get(i, register).toDouble();
        double second = right.get(i, register).toDouble();
        double result =
            arithmetic == Arithmetic.ADD
                ? first + second
                : arithmetic == Arithmetic.SUBTRACT
                    ? first - second
                    : arithmetic == Arithmetic.MULTIPLY ? first * second : first / second;
        if (!Double.isFinite(result)) {
          return null;
        }
        results[i] = Double.doubleToRawLongBits(result + 0.0);
      }
    }
    return new Numbers(Value.Kind.REAL, 0, results, nulls);
  }

  /** Returns the positions of the numbers that compare so with a value. */
  static int @Nullable [] select(Numbers numbers, Comparing comparing, Value other) {
    if (numbers.kind != other.kind || other.kind == Value.Kind.REAL || other.isNull()) {
      return null;
    }
    BigDecimal bound =
        other.kind == Value.Kind.EXACT
            ? BigDecimal.valueOf(other.number, other.scale - numbers.scale)
            : BigDecimal.valueOf(other.number)
                .add(BigDecimal.valueOf(other.kind == Value.Kind.MOMENT ? other.scale : 0, 6));
    if (bound.compareTo(LEAST) < 0 || bound.compareTo(GREATEST) > 0) {
      return null;
    }
    long floor = bound.setScale(0, RoundingMode.FLOOR).longValue();
    long ceiling = bound.setScale(0, RoundingMode.CEILING).longValue();
    // Counted from the least that passes, and round the end of the longs for NOT_EQUAL.
    long least =
        comparing == Comparing.NOT_EQUAL || comparing == Comparing.GREATER
            ? floor + 1
            : comparing.ifLess ? Long.MIN_VALUE : ceiling;
    long greatest =
        comparing == Comparing.NOT_EQUAL || comparing == Comparing.LESS
            ? ceiling - 1
            : comparing.ifGreater ? Long.MAX_VALUE : floor;
    if (comparing == Comparing.EQUAL && floor != ceiling) {
      return Positions.NONE;
    }
    long[] values = numbers.values;
    int[] rows = new int[values.length];
    int count = 0;
    long shift = Long.MIN_VALUE - least;
    long limit = greatest + shift;
    for (int i = 0; i < values.length; i++) {
      rows[count] = i;
      count += values[i] + shift <= limit ? 1 : 0;
    }
    return withoutNulls(rows, count, numbers.nulls);
  }

  static int @Nullable [] select(Numbers left, Comparing comparing, Numbers right) {
    if (left.kind != right.kind || left.kind == Value.Kind.REAL) {
      return null;
    }
    Numbers first = left.withScale(Math.max(left.scale, right.scale));
    Numbers second = right.withScale(Math.max(left.scale, right.scale));
    if (first == null || second == null) {
      return null;
    }
    int ifLess = comparing.ifLess ? 1 : 0;
    int ifEqual = comparing.ifEqual ? 1 : 0;
    int ifGreater = comparing.ifGreater ? 1 : 0;
    long[] ones = first.values;
    long[] others = second.values;
    int[] rows = new int[ones.length];
    int count = 0;
    for (int i = 0; i < ones.length; i++) {
      rows[count] = i;
      int unlessLess = ones[i] == others[i] ? ifEqual : ifGreater;
      count += ones[i] < others[i] ? ifLess : unlessLess;
    }
    return withoutNulls(rows, count, left.nullsWith(right));
  }

  static int[] selectTrue(Numbers truths) {
    long[] values = truths.values;
    int[] rows = new int[values.length];
    int count = 0;
    for (int i = 0; i < values.length; i++) {
      rows[count] = i;
      count += (int) values[i] & 1;
    }
    return withoutNulls(rows, count, truths.nulls);
  }

  private static int[] withoutNulls(int[] rows, int count, boolean @Nullable [] nulls) {
    if (nulls == null) {
      return Positions.first(rows, count);
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += nulls[row] ? 0 : 1;
    }
    return Positions.first(rows, kept);
  }
}
