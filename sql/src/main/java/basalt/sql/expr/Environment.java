package basalt.sql.expr;

import basalt.sql.value.Value;

/** Where the values of {@link Expr.Slot}s are. */
@FunctionalInterface
public interface Environment {
  Environment NONE = index -> Value.NULL;

  Value slot(int index);
}
