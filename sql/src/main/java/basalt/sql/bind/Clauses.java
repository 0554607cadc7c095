package basalt.sql.bind;

import basalt.sql.exec.WindowCall;
import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Columns;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Environment;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.sequence.SequenceValue;
import basalt.sql.value.Refusal;
import basalt.sql.value.SqlError;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;

/** Rules that several clauses share. */
final class Clauses {
  private Clauses() {}

  /** Refuses aggregates and window functions, and unless they are allowed, sequences. */
  static Expr requirePlain(Expr expression, String clause, boolean allowsSequences) {
    if (expression.contains(
        node -> node instanceof Aggregate || node instanceof GroupingSets.Absence)) {
      throw Refusal.MISPLACED_AGGREGATE.exception("An aggregate is not allowed in %s.", clause);
    }
    return allowsSequences
        ? refuseWindows(expression, clause)
        : refuseSequences(refuseWindows(expression, clause));
  }

  static Expr refuseWindows(Expr expression, String clause) {
    if (expression.contains(WindowCall.class::isInstance)) {
      throw SqlError.GROUPING.exception("A window function is not allowed in %s.", clause);
    }
    return expression;
  }

  static Expr refuseSequences(Expr expression) {
    if (expression.contains(SequenceValue.class::isInstance)) {
      throw Refusal.MISPLACED_SEQUENCE.exception(
          "A sequence gives values only to VALUES and to the outermost select list, and not to be"
              + " sorted, grouped or compared.");
    }
    return expression;
  }

  /** Returns the output that a whole number stands for, if the node is one. */
  static Optional<Expr> byPosition(SqlNode node, List<Expr> outputs) {
    if (!(node instanceof SqlNumericLiteral number && number.isExact() && number.isInteger())) {
      return Optional.empty();
    }
    double position = number.getValueAs(BigDecimal.class).doubleValue();
    if (position < 1 || position > outputs.size()) {
      throw SqlError.NO_COLUMN.exception(
          "There is no column %s: the query has %d.", number.toValue(), outputs.size());
    }
    return Optional.of(outputs.get((int) position - 1));
  }

  /**
   * Refuses a condition that compares with a constant which has no value, whether or not there are
   * rows.
   */
  static Expr checkConstants(Expr condition) {
    Logic.AND.split(condition).stream()
        .filter(part -> part instanceof Expr.Call call && call.operation() instanceof Comparing)
        .flatMap(part -> part.operands().stream())
        .filter(Expr::isConstant)
        .forEach(constant -> constant.compile(Environment.NONE).evaluate(Columns.NONE));
    return condition;
  }
}
