package basalt.sql.expr;

import basalt.sql.value.Casts;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;

/** Gives a value the type of the call. */
public enum Conversion implements Operation {
  CAST,
  /** One that the statement does not spell out. */
  IMPLICIT;

  @Override
  public Evaluator compile(Expr.Call call, Evaluator[] operands) {
    Evaluator operand = operands[0];
    SqlType from = call.operand(0).type();
    SqlType to = call.type();
    Value result = new Value();
    return row -> Casts.cast(operand.evaluate(row), from, to, result);
  }

  @Override
  public String print(Expr.Call call) {
    return this == CAST
        ? "CAST(" + call.operand(0) + " AS " + call.type() + ")"
        : call.operand(0).toString();
  }
}
