package basalt.sql.expr;

import basalt.sql.value.DataType;
import basalt.sql.value.Decimals;
import basalt.sql.value.SqlError;
import basalt.sql.value.Value;

/** Arithmetic in the type of the call: BIGINT, DECIMAL or DOUBLE. Overflow is an error. */
public enum Arithmetic implements Operation {
  ADD("+"),
  SUBTRACT("-"),
  MULTIPLY("*"),
  DIVIDE("/"),
  REMAINDER("%");

  private final String symbol;

  Arithmetic(String symbol) {
    this.symbol = symbol;
  }

  @Override
  public Evaluator compile(Expr.Call call, Evaluator[] operands) {
    Evaluator first = operands[0];
    Evaluator second = operands[1];
    DataType.Family family = call.type().family();
    Value result = new Value();
    return row -> {
      Value left = first.evaluate(row);
      Value right = second.evaluate(row);
      if (left.isNull() || right.isNull()) {
        return Value.NULL;
      }
      if ((this == DIVIDE || this == REMAINDER) && right.toDouble() == 0) {
        throw SqlError.DIVISION_BY_ZERO.exception("%s %s 0 divides by zero.", left, symbol);
      }
      try {
        return family == DataType.Family.INTEGER
            ? result.setLong(onIntegers(left.number, right.number))
            : family == DataType.Family.REAL
                ? result.setReal(onReals(left.toDouble(), right.toDouble()))
                : onDecimals(left, right, result);
      } catch (ArithmeticException e) {
        throw SqlError.OUT_OF_RANGE.exception(
            "%s %s %s does not fit in %s.", left, symbol, right, call.type());
      }
    };
  }

  private long onIntegers(long left, long right) {
    return switch (this) {
      case ADD -> Math.addExact(left, right);
      case SUBTRACT -> Math.subtractExact(left, right);
      case MULTIPLY -> Math.multiplyExact(left, right);
      case DIVIDE -> right == -1 ? Math.negateExact(left) : left / right;
      case REMAINDER -> left % right;
    };
  }

  private double onReals(double left, double right) {
    double result =
        switch (this) {
          case ADD -> left + right;
          case SUBTRACT -> left - right;
          case MULTIPLY -> left * right;
          case DIVIDE -> left / right;
          case REMAINDER -> left % right;
        };
    if (Double.isInfinite(result) && Double.isFinite(left) && Double.isFinite(right)) {
      throw new ArithmeticException();
    }
    return result;
  }

  private Value onDecimals(Value left, Value right, Value result) {
    return switch (this) {
      case ADD -> Decimals.add(left, right, result);
      case SUBTRACT -> Decimals.add(left, Decimals.negate(right, result), result);
      case MULTIPLY -> Decimals.multiply(left, right, result);
      case DIVIDE ->
          result.setDecimal(left.toDecimal().divide(right.toDecimal(), Decimals.CONTEXT));
      case REMAINDER -> result.setDecimal(left.toDecimal().remainder(right.toDecimal()));
    };
  }

  @Override
  public String print(Expr.Call call) {
    return Operation.infix(call, symbol);
  }
}
