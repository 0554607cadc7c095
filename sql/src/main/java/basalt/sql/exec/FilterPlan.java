package basalt.sql.exec;

import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Expr;
import java.util.List;

/** The rows for which a condition is true. */
public record FilterPlan(Plan input, Expr condition) implements Plan {
  @Override
  public int width() {
    return input.width();
  }

  @Override
  public Rows open(Execution execution) {
    Evaluator test = condition.compile(execution);
    return new ForwardingRows(input.open(execution)) {
      @Override
      public boolean next() {
        while (input.next()) {
          if (test.evaluate(input).isTrue()) {
            return true;
          }
          execution.tick();
        }
        return false;
      }
    };
  }

  @Override
  public Plan wanting(int column, WantedValues wanted) {
    return new FilterPlan(input.wanting(column, wanted), condition);
  }

  @Override
  public void explain(Explanation explanation) {
    explanation.add("FILTER BY " + condition, List.of(condition), input);
  }
}
