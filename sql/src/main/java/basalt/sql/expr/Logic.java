package basalt.sql.expr;

import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.List;

/** The operators that give a NULL operand a meaning of their own. */
public enum Logic implements Operation {
  AND,
  OR,
  NOT,
  IS_NULL,
  IS_NOT_NULL,
  /** Conditions and their results by turns, and last the result if none holds. */
  CASE,
  COALESCE;

  /** Returns the condition that all of these hold. */
  public static Expr all(List<Expr> conditions) {
    return conditions.isEmpty() ? Expr.Constant.TRUE : AND.join(conditions);
  }

  /** Applies AND or OR to one or more conditions. */
  public Expr join(List<Expr> conditions) {
    List<Expr> flat = new ArrayList<>();
    conditions.forEach(condition -> flat.addAll(split(condition)));
    return flat.size() == 1
        ? flat.get(0)
        : flat.isEmpty() ? Expr.Constant.TRUE : new Expr.Call(this, flat, SqlType.BOOLEAN);
  }

  /** Returns the conditions that AND or OR joins to this one. */
  public List<Expr> split(Expr condition) {
    if (this == AND && condition.equals(Expr.Constant.TRUE)) {
      return List.of();
    }
    return condition.is(this) ? condition.operands() : List.of(condition);
  }

  public Expr test(Expr operand) {
    return call(SqlType.BOOLEAN, operand);
  }

  /** Returns the opposite condition, with NOT as far inside as it goes, where keys can use it. */
  public static Expr not(Expr condition) {
    if (condition.is(AND) || condition.is(OR)) {
      return (condition.is(AND) ? OR : AND)
          .join(condition.operands().stream().map(Logic::not).toList());
    }
    if (condition.is(IS_NULL) || condition.is(IS_NOT_NULL)) {
      return (condition.is(IS_NULL) ? IS_NOT_NULL : IS_NULL).test(condition.operands().get(0));
    }
    if (condition instanceof Expr.Call call && call.operation() instanceof Comparing comparing) {
      return comparing.negated().of(call.operand(0), call.operand(1));
    }
    return condition.is(NOT) ? condition.operands().get(0) : NOT.test(condition);
  }

  @Override
  public Evaluator compile(Expr.Call call, Evaluator[] operands) {
    Evaluator first = operands[0];
    return switch (this) {
      case AND -> row -> decide(operands, row, false);
      case OR -> row -> decide(operands, row, true);
      case NOT ->
          row -> {
            Value truth = first.evaluate(row);
            return truth.isNull() ? truth : Value.of(truth.isFalse());
          };
      case IS_NULL -> row -> Value.of(first.evaluate(row).isNull());
      case IS_NOT_NULL -> row -> Value.of(!first.evaluate(row).isNull());
      case CASE ->
          row -> {
            int branch = 0;
            while (branch + 1 < operands.length && !operands[branch].evaluate(row).isTrue()) {
              branch += 2;
            }
            return operands[Math.min(branch + 1, operands.length - 1)].evaluate(row);
          };
      case COALESCE ->
          row -> {
            Value value = Value.NULL;
            for (int i = 0; i < operands.length && value.isNull(); i++) {
              value = operands[i].evaluate(row);
            }
            return value;
          };
    };
  }

  /** One operand with the decisive truth settles it. Failing that, one NULL makes it unknown. */
  private static Value decide(Evaluator[] operands, Columns row, boolean decisive) {
    boolean isKnown = true;
    for (Evaluator operand : operands) {
      Value truth = operand.evaluate(row);
      if (truth.isNull()) {
        isKnown = false;
      } else if (truth.isTrue() == decisive) {
        return truth;
      }
    }
    return isKnown ? Value.of(!decisive) : Value.NULL;
  }

  @Override
  public String print(Expr.Call call) {
    return switch (this) {
      case AND, OR -> Operation.infix(call, name());
      case IS_NULL, IS_NOT_NULL -> call.operand(0) + " " + name().replace('_', ' ');
      default -> Operation.super.print(call);
    };
  }
}
