package basalt.sql.vector;

import basalt.sql.value.Decimals;
import basalt.sql.value.Packer;
import basalt.sql.value.SortKeys;
import basalt.sql.value.Value;
import java.util.function.ToLongFunction;

/**
 * Gives each value a long, so that hash tables and filters need compare nothing else. Whole
 * numbers, times and short strings are their own codes. The rest get theirs by their sort keys.
 */
final class KeyCodes {
  static final long NULL = Long.MIN_VALUE;

  /** No value's own code is further from zero. */
  private static final long OWN_LIMIT = 1L << 61;

  private final ToLongFunction<Packer> numbering;
  private final Packer key = new Packer();
  private final Value register = new Value();

  /** Takes what gives a sort key a number, from -1 up to 2 to the 60th. */
  KeyCodes(ToLongFunction<Packer> numbering) {
    this.numbering = numbering;
  }

  /** The result must not be changed. */
  long[] of(Vector vector) {
    if (vector instanceof Numbers numbers
        && numbers.scale == 0
        && numbers.kind != Value.Kind.REAL
        && areOwn(numbers.values)) {
      return numbers.nulls == null ? numbers.values : withNulls(numbers.values, numbers.nulls);
    }
    long[] codes = new long[vector.size()];
    if (vector instanceof Picked picked && picked.repeats()) {
      // No string's code is 0.
      long[] known = new long[picked.source.size()];
      for (int i = 0; i < codes.length; i++) {
        int position = picked.rows[i];
        if (known[position] == 0) {
          known[position] = codeOf(picked.source.get(position, register));
        }
        codes[i] = known[position];
      }
    } else {
      for (int i = 0; i < codes.length; i++) {
        codes[i] = codeOf(vector.get(i, register));
      }
    }
    return codes;
  }

  private static boolean areOwn(long[] values) {
    long bits = 0;
    for (long value : values) {
      bits |= Numbers.magnitude(value);
    }
    return bits < OWN_LIMIT;
  }

  private static long[] withNulls(long[] values, boolean[] nulls) {
    long[] codes = new long[values.length];
    for (int i = 0; i < codes.length; i++) {
      codes[i] = nulls[i] ? NULL : values[i];
    }
    return codes;
  }

  private long codeOf(Value value) {
    if (value.isNull()) {
      return NULL;
    }
    if (value.kind == Value.Kind.BYTES && value.length < Long.BYTES) {
      long code = value.length;
      for (int i = 0; i < value.length; i++) {
        code = (code << Byte.SIZE) | (value.bytes[value.offset + i] & 0xFF);
      }
      return code;
    }
    long unit =
        switch (value.kind) {
          case EXACT -> Decimals.powerOfTen(value.scale);
          case BOOLEAN -> 1;
          case MOMENT -> value.scale == 0 ? 1 : 0;
          default -> 0;
        };
    if (unit != 0
        && value.number % unit == 0
        && Numbers.magnitude(value.number / unit) < OWN_LIMIT) {
      return value.number / unit;
    }
    SortKeys.append(value, key.clear());
    return OWN_LIMIT + 1 + numbering.applyAsLong(key);
  }
}
