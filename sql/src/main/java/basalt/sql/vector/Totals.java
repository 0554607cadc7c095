package basalt.sql.vector;

import basalt.sql.expr.Accumulator;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of one aggregate for each of many groups. It is an array of longs for as long as the
 * inputs are {@link Numbers} and the results fit, and after that a value for each group.
 */
public final class Totals {
  private final Accumulator accumulator;
  private final boolean counts;
  private Value.Kind kind = Value.Kind.NULL;
  private int scale;
  private long[] numbers = new long[0];
  private boolean[] hasValue = new boolean[0];
  private @Nullable List<Value> states;
  private long stateBytes;

  public Totals(Accumulator accumulator) {
    this.accumulator = accumulator;
    counts = accumulator.combiner() == Accumulator.TOTAL;
  }

  public long memoryBytes() {
    return (Long.BYTES + 1L) * numbers.length + stateBytes;
  }

  /** Takes the group of each value, and how many groups there are by now. */
  public void add(int[] groups, Vector input, int groupCount) {
    makeRoom(groupCount);
    int row = 0;
    if (accumulator == Accumulator.COUNT) {
      count(groups, input);
      return;
    }
    if (states == null && input instanceof Numbers given) {
      if (given.kind == Value.Kind.NULL) {
        return;
      }
      Numbers alike = takeFormOf(given);
      row =
          alike == null
              ? 0
              : accumulator == Accumulator.MIN || accumulator == Accumulator.MAX
                  ? keepExtremes(groups, alike)
                  : kind == Value.Kind.REAL ? addReals(groups, alike) : addExact(groups, alike);
    }
    if (row < groups.length) {
      addValues(groups, input, row, groupCount);
    }
  }

  private void makeRoom(int groupCount) {
    if (states != null) {
      while (states.size() < groupCount) {
        states.add(accumulator.reset(new Value()));
        stateBytes += Mixed.VALUE_BYTES;
      }
    } else if (numbers.length < groupCount) {
      numbers = Arrays.copyOf(numbers, Math.max(groupCount, 2 * numbers.length));
      hasValue = Arrays.copyOf(hasValue, numbers.length);
    }
  }

  private void count(int[] groups, Vector input) {
    long[] totals = numbers;
    if (input instanceof Numbers given && given.nulls == null) {
      for (int group : groups) {
        totals[group]++;
      }
      return;
    }
    Value register = new Value();
    for (int row = 0; row < groups.length; row++) {
      totals[groups[row]] += input.get(row, register).isNull() ? 0 : 1;
    }
  }

  /** Gives the totals and the input one scale, or returns null if they can have none. */
  private @Nullable Numbers takeFormOf(Numbers input) {
    kind = kind == Value.Kind.NULL ? input.kind : kind;
    if (input.kind != kind) {
      return null;
    }
    if (input.scale > scale) {
      Numbers scaled = new Numbers(kind, scale, numbers, null).withScale(input.scale);
      if (scaled == null) {
        return null;
      }
      numbers = scaled.values;
      scale = input.scale;
    }
    return input.withScale(scale);
  }

  /** Returns the row at which a sum would overflow, or else the end. */
  private int addExact(int[] groups, Numbers input) {
    long[] totals = numbers;
    boolean[] seen = hasValue;
    long[] values = input.values;
    boolean[] nulls = input.nulls;
    for (int row = 0; row < groups.length; row++) {
      if (nulls == null || !nulls[row]) {
        int group = groups[row];
        long sum = totals[group] + values[row];
        if (((totals[group] ^ sum) & (values[row] ^ sum)) < 0) {
          return row;
        }
        totals[group] = sum;
        seen[group] = true;
      }
    }
    return groups.length;
  }

  private int addReals(int[] groups, Numbers input) {
    for (int row = 0; row < groups.length; row++) {
      if (input.nulls == null || !input.nulls[row]) {
        int group = groups[row];
        double sum =
            Double.longBitsToDouble(numbers[group]) + Double.longBitsToDouble(input.values[row]);
        if (Double.isInfinite(sum)) {
          return row;
        }
        numbers[group] = Double.doubleToRawLongBits(sum);
        hasValue[group] = true;
      }
    }
    return groups.length;
  }

  private int keepExtremes(int[] groups, Numbers input) {
    int sign = accumulator == Accumulator.MIN ? -1 : 1;
    for (int row = 0; row < groups.length; row++) {
      if (input.nulls == null || !input.nulls[row]) {
        int group = groups[row];
        long value = input.values[row];
        int order =
            kind == Value.Kind.REAL
                ? Double.compare(
                    Double.longBitsToDouble(value), Double.longBitsToDouble(numbers[group]))
                : Long.compare(value, numbers[group]);
        if (!hasValue[group] || order == sign) {
          numbers[group] = value;
          hasValue[group] = true;
        }
      }
    }
    return groups.length;
  }

  private void addValues(int[] groups, Vector input, int firstRow, int groupCount) {
    if (states == null) {
      Vector earlier = results(groupCount);
      states = new ArrayList<>();
      for (int group = 0; group < groupCount; group++) {
        states.add(earlier.get(group, new Value()).copy());
      }
      stateBytes = (long) Mixed.VALUE_BYTES * groupCount;
      numbers = new long[0];
      hasValue = new boolean[0];
    }
    Value register = new Value();
    for (int row = firstRow; row < groups.length; row++) {
      Value state = states.get(groups[row]);
      int before = state.length;
      accumulator.add(state, input.get(row, register));
      stateBytes += state.length - before;
    }
  }

  public Vector results(int groupCount) {
    makeRoom(groupCount);
    if (states != null) {
      return new Mixed(states.toArray(Value[]::new));
    }
    boolean[] nulls = null;
    for (int group = 0; group < groupCount && !counts; group++) {
      if (!hasValue[group]) {
        nulls = nulls == null ? new boolean[groupCount] : nulls;
        nulls[group] = true;
      }
    }
    return new Numbers(
        counts ? Value.Kind.EXACT : kind, scale, Arrays.copyOf(numbers, groupCount), nulls);
  }
}
