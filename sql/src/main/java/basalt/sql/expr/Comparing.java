package basalt.sql.expr;

import basalt.sql.value.SqlType;
import basalt.sql.value.Value;

/** The comparisons, which are NULL if either side is. */
public enum Comparing implements Operation {
  EQUAL("=", false, true, false),
  NOT_EQUAL("<>", true, false, true),
  LESS("<", true, false, false),
  LESS_OR_EQUAL("<=", true, true, false),
  GREATER(">", false, false, true),
  GREATER_OR_EQUAL(">=", false, true, true);

  final String symbol;
  public final boolean ifLess;
  public final boolean ifEqual;
  public final boolean ifGreater;

  Comparing(String symbol, boolean ifLess, boolean ifEqual, boolean ifGreater) {
    this.symbol = symbol;
    this.ifLess = ifLess;
    this.ifEqual = ifEqual;
    this.ifGreater = ifGreater;
  }

  public static Comparing holding(boolean ifLess, boolean ifEqual, boolean ifGreater) {
    if (ifLess == ifGreater) {
      return ifEqual ? EQUAL : NOT_EQUAL;
    }
    return ifLess ? (ifEqual ? LESS_OR_EQUAL : LESS) : (ifEqual ? GREATER_OR_EQUAL : GREATER);
  }

  public boolean holds(int order) {
    return order < 0 ? ifLess : order > 0 ? ifGreater : ifEqual;
  }

  public Comparing negated() {
    return holding(!ifLess, !ifEqual, !ifGreater);
  }

  /** Returns the comparison that says the same with the sides exchanged. */
  public Comparing mirrored() {
    return holding(/* ifLess= */ ifGreater, ifEqual, /* ifGreater= */ ifLess);
  }

  /** Takes operands whose types compare. */
  public Expr of(Expr left, Expr right) {
    return call(SqlType.BOOLEAN, left, right);
  }

  @Override
  public Evaluator compile(Expr.Call call, Evaluator[] operands) {
    Evaluator first = operands[0];
    Evaluator second = operands[1];
    return row -> {
      Value left = first.evaluate(row);
      Value right = second.evaluate(row);
      if (left.isNull() || right.isNull()) {
        return Value.NULL;
      }
      return Value.of(holds(left.compareTo(right)));
    };
  }

  @Override
  public String print(Expr.Call call) {
    return Operation.infix(call, symbol);
  }
}
