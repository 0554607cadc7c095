package basalt.sql.expr;

import basalt.sql.value.SqlError;
import basalt.sql.value.Value;
import java.util.List;
import java.util.function.Function;

/** Where the values of {@link Expr.Slot}s are. */
@FunctionalInterface
public interface Environment {
  Environment NONE = index -> Value.NULL;

  Value slot(int index);

  /** Returns what computes a {@link UserCall} from its arguments. */
  default Function<List<Value>, Value> function(Expr.Call call) {
    throw SqlError.UNSUPPORTED.exception(
        "%s is a user-defined function, which is not allowed here.", call);
  }

  /** Counts one row of work. It throws if the work must stop. */
  default void tick() {}
}
