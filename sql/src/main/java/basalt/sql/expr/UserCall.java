package basalt.sql.expr;

import basalt.api.extension.SqlFunction;
import basalt.sql.value.ArrayValues;
import basalt.sql.value.Casts;
import basalt.sql.value.Decimals;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls a user's function. The operands are its name, jar and class, and then its arguments. */
public enum UserCall implements Operation {
  USER_CALL;

  private static final int FIRST_ARGUMENT = 3;

  public static Expr.Call of(
      String name, String jar, String className, List<Expr> arguments, SqlType result) {
    return new Expr.Call(
        USER_CALL,
        Stream.concat(Stream.of(name, jar, className).map(Expr::of), arguments.stream()).toList(),
        result);
  }

  @Override
  public Evaluator compile(Expr.Call call, Evaluator[] operands) {
    return compile(call, operands, Environment.NONE);
  }

  @Override
  public Evaluator compile(Expr.Call call, Evaluator[] operands, Environment environment) {
    Function<List<Value>, Value> function = environment.function(call);
    List<Evaluator> arguments = List.of(operands).subList(FIRST_ARGUMENT, operands.length);
    return row -> {
      List<Value> values = new ArrayList<>(arguments.size());
      arguments.forEach(argument -> values.add(argument.evaluate(row)));
      return function.apply(values);
    };
  }

  /** Returns a call with values in the place of its arguments. */
  public static Expr withValues(Expr.Call call, List<Value> values) {
    List<Expr> operands = new ArrayList<>(call.operands().subList(0, FIRST_ARGUMENT));
    values.forEach(
        value -> operands.add(new Expr.Constant(value, call.operand(operands.size()).type())));
    return call.withOperands(operands);
  }

  public static List<Value> valuesOf(Expr.Call withValues) {
    return withValues.operands().stream()
        .skip(FIRST_ARGUMENT)
        .map(operand -> ((Expr.Constant) operand).value())
        .toList();
  }

  /** Returns what runs the function in this process. */
  public static Function<List<Value>, Value> load(Expr.Call call, SqlFunction.Loader loader) {
    SqlFunction function = loader.load(text(call, 1), text(call, 2));
    return values -> {
      List<@Nullable Object> arguments = new ArrayList<>(values.size());
      values.forEach(
          value ->
              arguments.add(toJava(value, call.operand(FIRST_ARGUMENT + arguments.size()).type())));
      try {
        return toValue(function.apply(arguments), call.type());
      } catch (RuntimeException | LinkageError e) {
        throw SqlError.BAD_VALUE.exception(
            "%s(%s) fails: %.1000s",
            text(call, 0), Expr.list(values), e instanceof SqlFailure ? e.getMessage() : e);
      }
    };
  }

  private static String text(Expr.Call call, int position) {
    return ((Expr.Constant) call.operand(position)).value().toText();
  }

  private static @Nullable Object toJava(Value value, SqlType type) {
    return value.isNull()
        ? null
        : switch (type.family()) {
          case BOOLEAN, NULL -> value.isTrue();
          case INTEGER -> value.number;
          case DECIMAL -> Decimals.plain(value.toDecimal());
          case REAL -> value.real;
          case TEXT -> value.toText();
          case BINARY -> value.toBytes();
          case MOMENT -> value.toInstant();
          case ARRAY -> {
            List<@Nullable Object> elements = new ArrayList<>();
            ArrayValues.elements(value, type)
                .forEach(element -> elements.add(toJava(element, type.element())));
            yield elements;
          }
        };
  }

  private static Value toValue(@Nullable Object result, SqlType type) {
    if (result == null) {
      return Value.NULL;
    }
    if (result instanceof List<?> elements && type.isArray()) {
      return ArrayValues.of(
          elements.stream().map(element -> toValue(element, type.element())).toList(),
          type,
          new Value());
    }
    Expr.Constant given = constantOf(result);
    if (!Casts.isAssignable(given.type(), type)) {
      throw SqlError.TYPE_MISMATCH.exception(
          "it returned a %s for %s", result.getClass().getName(), type);
    }
    return Casts.assign(given.value(), given.type(), type);
  }

  private static Expr.Constant constantOf(Object result) {
    if (result instanceof Long || result instanceof Integer) {
      return new Expr.Constant(Value.of(((Number) result).longValue()), SqlType.BIGINT);
    }
    if (result instanceof String text) {
      return new Expr.Constant(Value.of(text), SqlType.VARCHAR);
    }
    if (result instanceof Boolean truth) {
      return new Expr.Constant(Value.of(truth), SqlType.BOOLEAN);
    }
    if (result instanceof Double real) {
      return new Expr.Constant(new Value().setReal(real), SqlType.DOUBLE);
    }
    if (result instanceof BigDecimal decimal) {
      return new Expr.Constant(new Value().setDecimal(decimal), SqlType.DECIMAL);
    }
    if (result instanceof Instant time) {
      return new Expr.Constant(new Value().setInstant(time), SqlType.TIMESTAMP);
    }
    if (result instanceof byte[] bytes) {
      return new Expr.Constant(new Value().setBytes(bytes.clone()), SqlType.VARBINARY);
    }
    throw SqlError.TYPE_MISMATCH.exception(
        "it returned a %s, which is no value of SQL's", result.getClass().getName());
  }

  @Override
  public String print(Expr.Call call) {
    return text(call, 0)
        + "("
        + Expr.list(call.operands().subList(FIRST_ARGUMENT, call.operands().size()))
        + ")";
  }
}
