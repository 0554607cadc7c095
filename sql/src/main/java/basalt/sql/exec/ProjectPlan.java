package basalt.sql.exec;

import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Expr;
import basalt.sql.value.Value;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Expressions of each row. Each is computed when it is first asked for, and only once. */
public record ProjectPlan(Plan input, List<Expr> outputs) implements Plan {
  static boolean isIdentity(List<Expr> outputs, int width) {
    for (int i = 0; i < outputs.size(); i++) {
      if (!(outputs.get(i) instanceof Expr.Column column && column.index() == i)) {
        return false;
      }
    }
    return outputs.size() == width;
  }

  /** Below a choice of columns, the input may do better with a condition. */
  @Override
  public Plan filter(Expr condition) {
    return outputs.stream().allMatch(Expr.Column.class::isInstance)
        ? new ProjectPlan(
            input.filter(condition.mapColumns(column -> outputs.get(column.index()))), outputs)
        : Plan.super.filter(condition);
  }

  @Override
  public int width() {
    return outputs.size();
  }

  @Override
  public Rows open(Execution execution) {
    Evaluator[] evaluators = Evaluator.compile(outputs, execution);
    @Nullable Value[] values = new Value[evaluators.length];
    return new ForwardingRows(input.open(execution)) {
      @Override
      public boolean next() {
        Arrays.fill(values, null);
        return input.next();
      }

      @Override
      public Value get(int index) {
        Value value = values[index];
        if (value == null) {
          value = evaluators[index].evaluate(input);
          values[index] = value;
        }
        return value;
      }
    };
  }

  @Override
  public Plan wanting(int column, WantedValues wanted) {
    return outputs.get(column) instanceof Expr.Column source
        ? new ProjectPlan(input.wanting(source.index(), wanted), outputs)
        : this;
  }

  @Override
  public void explain(Explanation explanation) {
    if (outputs.stream().allMatch(Expr.Column.class::isInstance)) {
      input.explain(explanation);
    } else {
      explanation.add("COMPUTE " + Expr.list(outputs), outputs, input);
    }
  }
}
