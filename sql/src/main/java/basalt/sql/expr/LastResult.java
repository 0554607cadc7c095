package basalt.sql.expr;

import basalt.sql.value.Value;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps what was made of a pattern or format, which is nearly always the same for every row. */
final class LastResult<T> {
  private final Function<Value[], T> make;
  private Value[] arguments = new Value[0];
  private @Nullable T result;

  LastResult(Function<Value[], T> make) {
    this.make = make;
  }

  /** Returns the result for the values from a position on. */
  T of(Value[] values, int first) {
    return of(values, first, values.length);
  }

  T of(Value[] values, int first, int end) {
    if (result == null || !Arrays.equals(arguments, 0, arguments.length, values, first, end)) {
      Value[] copies = Arrays.stream(values, first, end).map(Value::copy).toArray(Value[]::new);
      result = make.apply(copies);
      arguments = copies;
    }
    return result;
  }
}
