package basalt.sql.bind;

import basalt.sql.expr.Accumulator;
import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Arithmetic;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Functions;
import basalt.sql.expr.Typing;
import basalt.sql.value.DataType;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/** Makes SQL's aggregates of the few accumulators, whose partial results combine. */
final class Aggregates {
  /** How often an aggregate repeats its argument, at most. */
  static final int MAX_COPIES = 3;

  /** Here it is exact. */
  static final String COUNT_DISTINCT = "APPROX_COUNT_DISTINCT";

  private static final Set<String> NAMES =
      Set.of(
          "COUNT",
          COUNT_DISTINCT,
          "MIN",
          "MAX",
          "SUM",
          "AVG",
          "VAR_POP",
          "VAR_SAMP",
          "STDDEV_POP",
          "STDDEV_SAMP");

  private Aggregates() {}

  static boolean has(String name) {
    return NAMES.contains(name);
  }

  static Expr requireOfRows(Expr argument) {
    Clauses.requirePlain(argument, "another aggregate", false);
    if (argument.isCorrelated() && argument.isInvariant()) {
      throw SqlError.UNSUPPORTED.exception(
          "An aggregate in a subquery cannot be of the enclosing query's columns alone.");
    }
    return argument;
  }

  static Expr ofGroup(String name, Expr argument, boolean distinct) {
    requireOfRows(argument);
    if (distinct && (name.startsWith("VAR") || name.startsWith("STDDEV"))) {
      throw SqlError.UNSUPPORTED.exception("%s cannot be of DISTINCT values.", name);
    }
    boolean isDistinct =
        name.equals(COUNT_DISTINCT) || (distinct && !name.equals("MIN") && !name.equals("MAX"));
    return compose(
        name,
        argument,
        (accumulator, value) -> new Aggregate(accumulator, value, isDistinct, Optional.empty()));
  }

  /** Takes what applies an accumulator to the rows of a group or a window. */
  static Expr compose(String name, Expr argument, BiFunction<Accumulator, Expr, Expr> over) {
    if (name.equals("COUNT") || name.equals(COUNT_DISTINCT)) {
      return over.apply(Accumulator.COUNT, argument);
    }
    if (name.equals("MIN") || name.equals("MAX")) {
      return over.apply(Accumulator.valueOf(name), argument);
    }
    DataType.Family family = argument.type().family();
    if (!family.isNumber() && !argument.type().isNull()) {
      throw SqlError.TYPE_MISMATCH.exception(
          "%s takes numbers, and %s is %s.", name, argument, argument.type());
    }
    if (name.equals("SUM")) {
      Expr sum = over.apply(Accumulator.SUM, argument);
      return family == DataType.Family.INTEGER ? Typing.convert(sum, SqlType.BIGINT) : sum;
    }
    Expr count = over.apply(Accumulator.COUNT, argument);
    if (name.equals("AVG")) {
      Expr sum = over.apply(Accumulator.SUM, argument);
      return family == DataType.Family.REAL
          ? Typing.compute(Arithmetic.DIVIDE, sum, count)
          : Functions.call("$AVG", List.of(sum, count, Expr.of(argument.type().scale())));
    }
    // Sums of doubles would cancel to noise where the values lie close together.
    Expr exact = Typing.convert(argument, SqlType.DECIMAL);
    Expr squares = over.apply(Accumulator.SUM, Typing.compute(Arithmetic.MULTIPLY, exact, exact));
    Expr variance =
        Functions.call(
            "$VARIANCE",
            List.of(
                over.apply(Accumulator.SUM, exact),
                squares,
                count,
                Expr.of(name.endsWith("SAMP") ? 1 : 0)));
    return name.startsWith("VAR") ? variance : Functions.call("SQRT", List.of(variance));
  }
}
