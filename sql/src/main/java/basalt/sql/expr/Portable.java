package basalt.sql.expr;

import basalt.sql.value.DataType;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import basalt.sql.value.Unpacker;

/** Expressions that can be sent to a region: columns, constants and calls. */
public final class Portable {
  /** How deep an expression may be, as it is written or once views and subqueries are merged. */
  public static final int MAX_DEPTH = 400;

  private enum Tag {
    COLUMN,
    CONSTANT,
    CALL
  }

  private Portable() {}

  /** Whether {@link #fold} makes it portable. */
  public static boolean canBe(Expr expression) {
    return canBe(expression, 0);
  }

  private static boolean canBe(Expr expression, int depth) {
    if (expression instanceof Expr.Call && depth < MAX_DEPTH) {
      return expression.operands().stream().allMatch(operand -> canBe(operand, depth + 1));
    }
    return expression instanceof Expr.Column || expression.isInvariant();
  }

  /** Replaces all that is the same for every row by its value. */
  public static Expr fold(Expr expression, Environment environment) {
    if (expression instanceof Expr.Column || expression instanceof Expr.Constant) {
      return expression;
    }
    if (!(expression instanceof Expr.Call)) {
      return expression.isInvariant() ? evaluate(expression, environment) : expression;
    }
    Expr folded = expression.mapOperands(operand -> fold(operand, environment));
    for (Expr operand : folded.operands()) {
      if (!(operand instanceof Expr.Constant)) {
        return folded;
      }
    }
    try {
      return folded.changesByItself() ? folded : evaluate(folded, environment);
    } catch (SqlFailure e) {
      // It fails again if a row gets that far. In a branch that is never taken it must not.
      return folded;
    }
  }

  private static Expr evaluate(Expr expression, Environment environment) {
    return new Expr.Constant(
        expression.compile(environment).evaluate(Columns.NONE), expression.type());
  }

  public static void pack(Expr expression, Packer out) {
    expression.type().pack(out);
    if (expression instanceof Expr.Column column) {
      out.choice(Tag.COLUMN).count(column.index());
    } else if (expression instanceof Expr.Constant constant) {
      out.choice(Tag.CONSTANT).value(constant.value());
    } else {
      out.choice(Tag.CALL).text(((Expr.Call) expression).operation().name());
      out.list(expression.operands(), Portable::pack);
    }
  }

  public static Expr unpack(Unpacker in) {
    return unpack(in, 0);
  }

  private static Expr unpack(Unpacker in, int depth) {
    if (depth > 2 * MAX_DEPTH) {
      throw Unpacker.malformed();
    }
    SqlType type = SqlType.unpack(in);
    return switch (in.choice(Tag.class)) {
      case COLUMN -> new Expr.Column(in.count(), type, "");
      case CONSTANT -> new Expr.Constant(in.value(), type);
      case CALL ->
          new Expr.Call(
              Functions.operation(in.text()), in.list(each -> unpack(each, depth + 1)), type);
    };
  }

  /** Whether this node can take long, or make a large value, for one row. */
  public static boolean mayBeSlow(Expr node) {
    if (!(node instanceof Expr.Call call)) {
      return false;
    }
    if (call.operation() instanceof ScalarFunction || call.operation() instanceof ArrayOperation) {
      return isString(call) || call.operands().stream().anyMatch(Portable::isString);
    }
    return call.operation() instanceof Like
        || call.operation() instanceof UserCall
        || (call.operation() instanceof Conversion
            && isString(call)
            && !call.type().equals(SqlType.VARCHAR));
  }

  private static boolean isString(Expr value) {
    DataType.Family family = value.type().family();
    return family == DataType.Family.TEXT
        || family == DataType.Family.BINARY
        || family == DataType.Family.ARRAY;
  }
}
