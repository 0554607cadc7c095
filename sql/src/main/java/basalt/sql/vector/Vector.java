package basalt.sql.vector;

import basalt.sql.value.Value;

/** The values that one column has in some rows. Immutable. */
public sealed interface Vector permits Numbers, Strings, Mixed, Picked, Narrow, Coded, Prefixed {
  int size();

  /** Returns a value, in the register or else in one that does not change. */
  Value get(int row, Value register);

  /** Returns the values at these positions, which may repeat. */
  Vector pick(int[] rows);

  /** Counts what it shares with others too. */
  long memoryBytes();

  /** Returns it in the form that loops work on. */
  default Vector expanded() {
    return this;
  }

  /** Returns it so that it keeps no more memory alive than its values take. */
  default Vector compact() {
    return this;
  }

  static Vector repeat(Value value, int times) {
    return new VectorBuilder().add(value).build().pick(new int[times]);
  }
}
