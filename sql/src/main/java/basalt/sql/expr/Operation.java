package basalt.sql.expr;

import basalt.sql.value.SqlType;
import java.util.List;
import java.util.stream.Collectors;

/** What an {@link Expr.Call} does. A region can compute every one. */
public interface Operation {
  /** Returns a name that no other operation has. */
  String name();

  Evaluator compile(Expr.Call call, Evaluator[] operands);

  default Evaluator compile(Expr.Call call, Evaluator[] operands, Environment environment) {
    return compile(call, operands);
  }

  default boolean isVolatile() {
    return false;
  }

  default String print(Expr.Call call) {
    return name() + "(" + Expr.list(call.operands()) + ")";
  }

  default Expr.Call call(SqlType type, Expr... operands) {
    return new Expr.Call(this, List.of(operands), type);
  }

  static String infix(Expr.Call call, String symbol) {
    return call.operands().stream()
        .map(Expr::toString)
        .collect(Collectors.joining(" " + symbol + " ", "(", ")"));
  }
}
