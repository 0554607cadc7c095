package basalt.sql.exec;

import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Portable;
import basalt.sql.vector.Batch;
import basalt.sql.vector.Selections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The rows for which a condition is true. */
public record FilterPlan(Plan input, Expr condition) implements Plan {
  @Override
  public int width() {
    return input.width();
  }

  @Override
  public Rows open(Execution execution) {
    Evaluator test = condition.compile(execution);
    return new ForwardingRows(execution.rows(input)) {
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
  public boolean isBatched() {
    return input.isBatched();
  }

  @Override
  public Batches openBatches(Execution execution) {
    if (!isBatched()) {
      return Plan.super.openBatches(execution);
    }
    UnaryOperator<Batch> filter = Selections.filter(condition, execution);
    return new ForwardingBatches(execution.batches(input)) {
      @Override
      public @Nullable Batch next() {
        for (Batch batch = input.next(); batch != null; batch = input.next()) {
          execution.tick(batch.size());
          Batch kept = filter.apply(batch);
          if (kept.size() > 0) {
            return kept;
          }
        }
        return null;
      }
    };
  }

  @Override
  public @Nullable Batches openInRegions(RegionWork work, Execution execution) {
    return isBatched() && RegionWork.takes(List.of(condition))
        ? execution.inRegions(
            input, work.after(new RegionWork.Filter(Portable.fold(condition, execution))))
        : null;
  }

  @Override
  public List<Expr.Column> uniqueOrder() {
    return input.uniqueOrder();
  }

  @Override
  public Plan unordered() {
    return new FilterPlan(input.unordered(), condition);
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
