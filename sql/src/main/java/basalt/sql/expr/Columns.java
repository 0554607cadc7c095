package basalt.sql.expr;

import basalt.sql.value.Value;

/** The row at hand. Its values are valid until it moves on. */
@FunctionalInterface
public interface Columns {
  Columns NONE = index -> Value.NULL;

  Value get(int index);
}
