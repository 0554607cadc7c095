package basalt.sql.bind;

import static java.util.Objects.requireNonNull;

import basalt.sql.exec.WindowCall;
import basalt.sql.expr.Expr;
import basalt.sql.plan.Algebra;
import basalt.sql.value.SqlError;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Adds a column for each window function of some expressions. Those of one window share a sort. */
final class Windowing {
  private static final int MAX_WINDOWS = 64;

  private final Map<WindowCall, Expr> columns = new HashMap<>();
  private Algebra rows;

  Windowing(Algebra input, List<Expr> expressions) {
    Map<WindowCall.Window, Set<WindowCall>> byWindow = new LinkedHashMap<>();
    expressions.forEach(expression -> collect(expression, byWindow));
    if (byWindow.size() > MAX_WINDOWS) {
      throw SqlError.LIMIT.exception(
          "One SELECT may have at most %d different windows.", MAX_WINDOWS);
    }
    rows = input;
    for (Set<WindowCall> functions : byWindow.values()) {
      int position = rows.width();
      rows = rows.window(List.copyOf(functions));
      for (WindowCall function : functions) {
        columns.put(function, rows.columns().get(position++));
      }
    }
  }

  private static void collect(Expr expression, Map<WindowCall.Window, Set<WindowCall>> byWindow) {
    if (expression instanceof WindowCall over) {
      byWindow.computeIfAbsent(over.window(), window -> new LinkedHashSet<>()).add(over);
    } else {
      expression.operands().forEach(operand -> collect(operand, byWindow));
    }
  }

  Algebra rows() {
    return rows;
  }

  Expr rewrite(Expr expression) {
    if (columns.isEmpty()) {
      return expression;
    }
    return expression instanceof WindowCall over
        ? requireNonNull(columns.get(over))
        : expression.mapOperands(this::rewrite);
  }
}
