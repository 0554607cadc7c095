package basalt.sql.bind;

import basalt.sql.expr.Arithmetic;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Functions;
import basalt.sql.value.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;

/**
 * Arithmetic and {@code ||}. In Phoenix that binds least, and in Calcite's parse as {@code *} does.
 */
final class Infix {
  private static final Map<String, Arithmetic> ARITHMETIC =
      Map.of(
          "+",
          Arithmetic.ADD,
          "-",
          Arithmetic.SUBTRACT,
          "*",
          Arithmetic.MULTIPLY,
          "/",
          Arithmetic.DIVIDE,
          "%",
          Arithmetic.REMAINDER);
  private static final List<Set<String>> LEVELS =
      List.of(Set.of("||"), Set.of("+", "-"), Set.of("*", "/", "%"));

  private final List<Expr> operands = new ArrayList<>();
  private final List<String> operators = new ArrayList<>();
  private final ExprBinder binder;
  private int position;

  private Infix(ExprBinder binder) {
    this.binder = binder;
  }

  static boolean isArithmetic(SqlCall call) {
    String name = call.getOperator().getName();
    return call.operandCount() == 2
        && call.getOperator() instanceof SqlBinaryOperator
        && (name.equals("||") || ARITHMETIC.containsKey(name));
  }

  static Expr bind(SqlCall call, ExprBinder binder) {
    Infix infix = new Infix(binder);
    infix.flatten(call);
    return infix.parse(0);
  }

  private void flatten(SqlCall call) {
    add(call.operand(0));
    operators.add(call.getOperator().getName());
    add(call.operand(1));
  }

  private void add(SqlNode operand) {
    if (operand instanceof SqlCall inner
        && isArithmetic(inner)
        && !binder.context().phrase().isParenthesized(inner)) {
      binder
          .compilation()
          .nested(
              1,
              () -> {
                flatten(inner);
                return inner;
              });
    } else {
      operands.add(binder.bind(operand));
    }
  }

  private Expr parse(int level) {
    if (level == LEVELS.size()) {
      return operands.get(position);
    }
    Expr left = parse(level + 1);
    while (position < operators.size() && LEVELS.get(level).contains(operators.get(position))) {
      String symbol = operators.get(position++);
      Expr right = parse(level + 1);
      Arithmetic arithmetic = ARITHMETIC.get(symbol);
      left =
          arithmetic == null
              ? Functions.call(joinerOf(left.type(), right.type()), List.of(left, right))
              : Times.compute(arithmetic, left, right);
    }
    return left;
  }

  private static String joinerOf(SqlType left, SqlType right) {
    if (left.isArray()) {
      return right.isArray() ? "ARRAY_CAT" : "ARRAY_APPEND";
    }
    return right.isArray() ? "ARRAY_PREPEND" : "||";
  }
}
