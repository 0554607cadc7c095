package basalt.sql.expr;

import basalt.sql.value.Value;
import java.util.Set;

/** Tells which expressions may be computed for rows that the conditions before them would stop. */
public final class Guards {
  /** These fail for no value, short of an overflow. */
  private static final Set<String> TOTAL_FUNCTIONS =
      Set.of(
          "UPPER LOWER TRIM LTRIM RTRIM SUBSTR SUBSTRING LENGTH ABS ROUND FLOOR CEIL TRUNC YEAR QUARTER MONTH DAYOFMONTH ADD_MONTHS $AVG || + -"
              .split(" "));

  private Guards() {}

  /** Whether it needs no guard: it cannot fail, and gives the same value each time. */
  public static boolean needsNone(Expr expression) {
    if (!(expression instanceof Expr.Call call)) {
      return expression instanceof Expr.Column
          || expression instanceof Expr.Constant
          || expression instanceof Expr.Slot;
    }
    return call.isConstant()
        ? Portable.fold(call, Environment.NONE) instanceof Expr.Constant
        : isTotal(call) && call.operands().stream().allMatch(Guards::needsNone);
  }

  private static boolean isTotal(Expr.Call call) {
    Operation operation = call.operation();
    if (call.is(Arithmetic.DIVIDE) || call.is(Arithmetic.REMAINDER)) {
      return call.operand(1) instanceof Expr.Constant divisor
          && !divisor.value().equals(Value.of(0));
    }
    return operation instanceof ScalarFunction function
        ? TOTAL_FUNCTIONS.contains(function.sqlName())
        : operation instanceof Comparing
            || operation instanceof Logic
            || operation instanceof Arithmetic
            || operation instanceof Membership
            || operation instanceof Like
            || call.is(Conversion.IMPLICIT);
  }
}
