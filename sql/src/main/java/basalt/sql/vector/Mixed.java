package basalt.sql.vector;

import basalt.sql.value.Value;
import java.util.Arrays;

/** Values that have no form in common, such as decimals of many digits. */
final class Mixed implements Vector {
  static final int VALUE_BYTES = 128;

  private final Value[] values;

  Mixed(Value[] values) {
    this.values = values;
  }

  @Override
  public int size() {
    return values.length;
  }

  @Override
  public Value get(int row, Value register) {
    return values[row];
  }

  @Override
  public Vector pick(int[] rows) {
    return new Mixed(Arrays.stream(rows).mapToObj(row -> values[row]).toArray(Value[]::new));
  }

  @Override
  public long memoryBytes() {
    return Arrays.stream(values).mapToLong(value -> VALUE_BYTES + value.length).sum();
  }
}
