package basalt.sql.vector;

import basalt.sql.value.Decimals;
import basalt.sql.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * Values that each fit a long: truths, exact numbers of one scale, times in whole milliseconds, or
 * the bits of doubles. The kind is NULL if all are.
 */
public final class Numbers implements Vector {
  final Value.Kind kind;
  final int scale;
  final long[] values;
  final boolean @Nullable [] nulls;

  Numbers(Value.Kind kind, int scale, long[] values, boolean @Nullable [] nulls) {
    this.kind = kind;
    this.scale = scale;
    this.values = values;
    this.nulls = nulls;
  }

  @Override
  public int size() {
    return values.length;
  }

  @Override
  public Value get(int row, Value register) {
    return nulls != null && nulls[row] ? Value.NULL : valueOf(kind, scale, values[row], register);
  }

  static Value valueOf(Value.Kind kind, int scale, long number, Value register) {
    if (kind == Value.Kind.REAL) {
      return register.setReal(Double.longBitsToDouble(number));
    }
    register.kind = kind;
    register.number = number;
    register.scale = scale;
    return register;
  }

  @Override
  public Numbers pick(int[] rows) {
    long[] picked = new long[rows.length];
    for (int i = 0; i < rows.length; i++) {
      picked[i] = values[rows[i]];
    }
    return new Numbers(kind, scale, picked, pick(nulls, rows));
  }

  static boolean @Nullable [] pick(boolean @Nullable [] flags, int[] rows) {
    if (flags == null) {
      return null;
    }
    boolean[] picked = new boolean[rows.length];
    for (int i = 0; i < rows.length; i++) {
      picked[i] = flags[rows[i]];
    }
    return picked;
  }

  /** Returns it with as many places or more, or null if a value might then not fit. */
  @Nullable Numbers withScale(int places) {
    if (places == scale || kind == Value.Kind.NULL) {
      return this;
    }
    long factor = Decimals.powerOfTen(places - scale);
    long[] scaled = new long[values.length];
    long bits = 0;
    for (int i = 0; i < scaled.length; i++) {
      bits |= magnitude(values[i]);
      scaled[i] = values[i] * factor;
    }
    return productFits(bits, factor) ? new Numbers(kind, places, scaled, nulls) : null;
  }

  /** Returns a number with the same count of significant bits. */
  static long magnitude(long number) {
    return number ^ (number >> (Long.SIZE - 1));
  }

  static boolean productFits(long leftMagnitude, long rightMagnitude) {
    return Long.numberOfLeadingZeros(leftMagnitude) + Long.numberOfLeadingZeros(rightMagnitude)
        > Long.SIZE + 1;
  }

  /** Returns where either has a NULL. */
  boolean @Nullable [] nullsWith(Numbers other) {
    if (nulls == null || other.nulls == null) {
      return nulls == null ? other.nulls : nulls;
    }
    boolean[] either = new boolean[nulls.length];
    for (int i = 0; i < either.length; i++) {
      either[i] = nulls[i] || other.nulls[i];
    }
    return either;
  }

  @Override
  public long memoryBytes() {
    return (Long.BYTES + (nulls == null ? 0L : 1L)) * values.length;
  }
}
