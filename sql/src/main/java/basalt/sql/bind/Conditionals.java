package basalt.sql.bind;

import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.expr.Typing;
import basalt.sql.value.SqlType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.fun.SqlCase;

/** CASE and its short forms. */
final class Conditionals {
  private Conditionals() {}

  /** The parser has made a CASE with a subject into one with conditions. */
  static Expr choice(SqlCase node, ExprBinder binder) {
    List<Expr> results = new ArrayList<>(binder.all(node.getThenOperands()));
    results.add(
        node.getElseOperand() == null ? Expr.Constant.NULL : binder.bind(node.getElseOperand()));
    return choice(node.getWhenOperands().stream().map(binder::condition).toList(), results);
  }

  /** Takes one more result than conditions. */
  static Expr choice(List<Expr> conditions, List<Expr> results) {
    SqlType type = Typing.common(results);
    List<Expr> operands = new ArrayList<>();
    for (int i = 0; i < results.size(); i++) {
      if (i < conditions.size()) {
        operands.add(conditions.get(i));
      }
      operands.add(Typing.convert(results.get(i), type));
    }
    return new Expr.Call(Logic.CASE, operands, type);
  }

  static Expr coalesce(List<Expr> values) {
    SqlType type = Typing.common(values);
    return new Expr.Call(
        Logic.COALESCE, values.stream().map(value -> Typing.convert(value, type)).toList(), type);
  }
}
