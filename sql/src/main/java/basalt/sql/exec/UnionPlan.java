package basalt.sql.exec;

import basalt.sql.value.Value;
import basalt.sql.vector.Batch;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of each input in turn. */
public record UnionPlan(int width, List<Plan> inputs) implements Plan {
  @Override
  public Rows open(Execution execution) {
    Iterator<Plan> remaining = inputs.iterator();
    return new Rows() {
      private Rows current = execution.rows(remaining.next());

      @Override
      public boolean next() {
        while (!current.next()) {
          if (!remaining.hasNext()) {
            return false;
          }
          current.close();
          current = execution.rows(remaining.next());
        }
        return true;
      }

      @Override
      public Value get(int index) {
        return current.get(index);
      }

      @Override
      public void close() {
        current.close();
      }
    };
  }

  @Override
  public boolean isBatched() {
    return true;
  }

  @Override
  public Batches openBatches(Execution execution) {
    Iterator<Plan> remaining = inputs.iterator();
    return new Batches() {
      private Batches current = execution.batches(remaining.next());

      @Override
      public @Nullable Batch next() {
        Batch batch = current.next();
        while (batch == null && remaining.hasNext()) {
          current.close();
          current = execution.batches(remaining.next());
          batch = current.next();
        }
        return batch;
      }

      @Override
      public void close() {
        current.close();
      }
    };
  }

  @Override
  public Plan unordered() {
    return new UnionPlan(width, inputs.stream().map(Plan::unordered).toList());
  }

  @Override
  public Plan wanting(int column, WantedValues wanted) {
    return new UnionPlan(
        width, inputs.stream().map(input -> input.wanting(column, wanted)).toList());
  }

  @Override
  public void explain(Explanation explanation) {
    explanation.add("UNION ALL", List.of(), inputs.toArray(Plan[]::new));
  }
}
