package basalt.sql.bind;

import basalt.sql.expr.Arithmetic;
import basalt.sql.expr.Environment;
import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Functions;
import basalt.sql.expr.Typing;
import basalt.sql.syntax.Interval;
import basalt.sql.value.DataType;
import basalt.sql.value.Decimals;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;

/**
 * Intervals and EXTRACT. In this dialect the difference of two times is a number of days, and so is
 * an interval of days or less. One of months has no such length, and can only move a time.
 */
final class Times {
  private static final BigDecimal DAY_SECONDS = BigDecimal.valueOf(86_400);

  private static final Map<String, String> FIELDS =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry("YEAR", "YEAR"),
              Map.entry("QUARTER", "QUARTER"),
              Map.entry("MONTH", "MONTH"),
              Map.entry("WEEK", "WEEK"),
              Map.entry("DAY", "DAYOFMONTH"),
              Map.entry("DOY", "DAYOFYEAR"),
              Map.entry("DOW", "$DAY_FROM_SUNDAY"),
              Map.entry("ISODOW", "DAYOFWEEK"),
              Map.entry("HOUR", "HOUR"),
              Map.entry("MINUTE", "MINUTE"),
              Map.entry("SECOND", "$EXACT_SECOND"),
              Map.entry("EPOCH", "$EPOCH")));

  /** An interval with months, until it is added to a time. */
  record Months(Expr months, Expr days) implements Expr {
    @Override
    public SqlType type() {
      throw misplaced();
    }

    @Override
    public Evaluator compile(Environment environment) {
      throw misplaced();
    }

    Months times(Expr factor) {
      return new Months(
          Typing.compute(Arithmetic.MULTIPLY, months, Windows.whole(factor)),
          Typing.compute(Arithmetic.MULTIPLY, days, factor));
    }

    Expr after(Expr time) {
      return Typing.compute(
          Arithmetic.ADD, Functions.call("ADD_MONTHS", List.of(time, months)), days);
    }
  }

  private Times() {}

  private static SqlFailure misplaced() {
    return SqlError.TYPE_MISMATCH.exception(
        "An interval of months or years can only be added to a time, taken from one, or multiplied"
            + " by a whole number.");
  }

  static Expr of(Interval interval) {
    Expr days =
        new Expr.Constant(
            new Value().setDecimal(interval.seconds().divide(DAY_SECONDS, Decimals.CONTEXT)),
            SqlType.DECIMAL);
    return interval.months() == 0 ? days : new Months(Expr.of(interval.months()), days);
  }

  /** Works as {@link Typing#compute} does, and takes {@link Months} too. */
  static Expr compute(Arithmetic arithmetic, Expr left, Expr right) {
    if (arithmetic == Arithmetic.SUBTRACT && right instanceof Months taken) {
      return compute(Arithmetic.ADD, left, taken.times(Expr.of(-1)));
    }
    Expr other = left instanceof Months ? right : left;
    if (!((left instanceof Months ? left : right) instanceof Months interval)) {
      return Typing.compute(arithmetic, left, right);
    }
    return switch (arithmetic) {
      case ADD ->
          other instanceof Months more
              ? new Months(
                  Typing.compute(arithmetic, interval.months, more.months),
                  Typing.compute(arithmetic, interval.days, more.days))
              : interval.after(other);
      case MULTIPLY -> interval.times(other);
      default -> throw misplaced();
    };
  }

  /** The parser has made its FROM a comma. */
  static Expr extract(SqlCall call, ExprBinder binder) {
    String function =
        call.operandCount() == 2 && call.operand(0) instanceof SqlIdentifier field
            ? FIELDS.get(field.toString())
            : null;
    if (function == null) {
      throw SqlError.SYNTAX.exception(
          "EXTRACT takes one of %s, and then FROM and a time.", Expr.list(FIELDS.keySet()));
    }
    Expr time = binder.bind(call.operand(1));
    if (!time.type().isNull() && time.type().family() != DataType.Family.MOMENT) {
      throw SqlError.TYPE_MISMATCH.exception(
          "EXTRACT takes a time, and %s is %s.", time, time.type());
    }
    return Functions.call(function, List.of(time));
  }
}
