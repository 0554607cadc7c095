package basalt.sql.exec;

import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Expr;
import basalt.sql.value.Value;
import basalt.sql.vector.Batch;
import basalt.sql.vector.Projection;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Expressions of each row. Of a single row, each is computed when it is first asked for. */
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
    return new ForwardingRows(execution.rows(input)) {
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
  public boolean isBatched() {
    return input.isBatched();
  }

  @Override
  public Batches openBatches(Execution execution) {
    if (!isBatched()) {
      return Plan.super.openBatches(execution);
    }
    Projection projection = new Projection(outputs, execution);
    return new ForwardingBatches(execution.batches(input)) {
      private @Nullable Batch batch;
      private int position;
      private int maxRows = projection.maxRows(0);

      @Override
      public @Nullable Batch next() {
        if (batch == null || position == batch.size()) {
          batch = input.next();
          position = 0;
        }
        while (batch != null) {
          int end = Math.min(batch.size(), position + maxRows);
          try {
            Batch projected = projection.apply(batch.slice(position, end));
            position = end;
            return projected;
          } catch (Projection.TooLarge e) {
            maxRows = Projection.fewerThan(end - position);
          }
        }
        return null;
      }
    };
  }

  @Override
  public @Nullable Batches openInRegions(RegionWork work, Execution execution) {
    return isBatched() && RegionWork.takes(outputs)
        ? execution.inRegions(
            input, work.after(new RegionWork.Project(RegionWork.fold(outputs, execution))))
        : null;
  }

  @Override
  public List<Expr.Column> uniqueOrder() {
    List<Integer> sources =
        outputs.stream()
            .map(output -> output instanceof Expr.Column column ? column.index() : -1)
            .toList();
    List<Expr.Column> order = input.uniqueOrder();
    return order.stream().allMatch(column -> sources.contains(column.index()))
        ? order.stream().map(column -> column.at(sources.indexOf(column.index()))).toList()
        : List.of();
  }

  @Override
  public Plan unordered() {
    return new ProjectPlan(input.unordered(), outputs);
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
      explanation.add(input);
    } else {
      explanation.add("COMPUTE " + Expr.list(outputs), outputs, input);
    }
  }
}
