package basalt.sql.vector;

import basalt.sql.value.Value;
import org.jspecify.annotations.Nullable;

/** {@link Numbers} in little memory: each is the least of them plus a count of equal steps. */
final class Narrow implements Vector {
  private final Value.Kind kind;
  private final int scale;
  private final boolean @Nullable [] nulls;
  private final int size;
  private final long least;
  private final long step;

  // Only one of these is used.
  private final byte[] ones;
  private final char[] twos;
  private final int[] fours;

  private Narrow(Numbers numbers, long least, long step, long steps) {
    kind = numbers.kind;
    scale = numbers.scale;
    nulls = numbers.nulls;
    size = numbers.size();
    this.least = least;
    this.step = step;
    ones = new byte[steps <= 0xFF ? size : 0];
    twos = new char[steps > 0xFF && steps <= Character.MAX_VALUE ? size : 0];
    fours = new int[steps > Character.MAX_VALUE ? size : 0];
    for (int i = 0; i < size; i++) {
      long distance = nulls != null && nulls[i] ? 0 : numbers.values[i] - least;
      int count = (int) (step == 1 ? distance : distance / step);
      if (ones.length > 0) {
        ones[i] = (byte) count;
      } else if (twos.length > 0) {
        twos[i] = (char) count;
      } else {
        fours[i] = count;
      }
    }
  }

  /** Returns the numbers themselves if they lie too far apart. */
  static Vector of(Numbers numbers) {
    long[] values = numbers.values;
    boolean[] nulls = numbers.nulls;
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int i = 0; i < values.length; i++) {
      if (nulls == null || !nulls[i]) {
        least = Math.min(least, values[i]);
        greatest = Math.max(greatest, values[i]);
      }
    }
    if (least > greatest) {
      return new Narrow(numbers, 0, 1, 0);
    }
    if (greatest - least < 0) {
      return numbers;
    }
    long step = greatest - least <= 0xFF ? 1 : greatest - least;
    for (int i = 0; i < values.length && step > 1; i++) {
      if (nulls == null || !nulls[i]) {
        step = commonDivisor(values[i] - least, step);
      }
    }
    long steps = (greatest - least) / step;
    return steps > Integer.MAX_VALUE ? numbers : new Narrow(numbers, least, step, steps);
  }

  private static long commonDivisor(long first, long second) {
    return second == 0 ? first : commonDivisor(second, first % second);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Value get(int row, Value register) {
    return nulls != null && nulls[row]
        ? Value.NULL
        : Numbers.valueOf(kind, scale, least + step * stepsAt(row), register);
  }

  private int stepsAt(int row) {
    return ones.length > 0 ? ones[row] & 0xFF : twos.length > 0 ? twos[row] : fours[row];
  }

  @Override
  public Vector expanded() {
    long[] values = new long[size];
    for (int i = 0; i < ones.length; i++) {
      values[i] = least + step * (ones[i] & 0xFF);
    }
    for (int i = 0; i < twos.length; i++) {
      values[i] = least + step * twos[i];
    }
    for (int i = 0; i < fours.length; i++) {
      values[i] = least + step * fours[i];
    }
    return new Numbers(kind, scale, values, nulls);
  }

  @Override
  public Vector pick(int[] rows) {
    long[] values = new long[rows.length];
    if (ones.length > 0) {
      for (int i = 0; i < rows.length; i++) {
        values[i] = least + step * (ones[rows[i]] & 0xFF);
      }
    } else if (twos.length > 0) {
      for (int i = 0; i < rows.length; i++) {
        values[i] = least + step * twos[rows[i]];
      }
    } else {
      for (int i = 0; i < rows.length; i++) {
        values[i] = least + step * fours[rows[i]];
      }
    }
    return new Numbers(kind, scale, values, Numbers.pick(nulls, rows));
  }

  @Override
  public long memoryBytes() {
    return ones.length + 2L * twos.length + 4L * fours.length + (nulls == null ? 0 : size);
  }
}
