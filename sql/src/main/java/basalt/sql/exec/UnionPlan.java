package basalt.sql.exec;

import basalt.sql.value.Value;
import java.util.Iterator;
import java.util.List;

/** The rows of each input in turn. */
public record UnionPlan(int width, List<Plan> inputs) implements Plan {
  @Override
  public Rows open(Execution execution) {
    Iterator<Plan> remaining = inputs.iterator();
    return new Rows() {
      private Rows current = remaining.next().open(execution);

      @Override
      public boolean next() {
        while (!current.next()) {
          if (!remaining.hasNext()) {
            return false;
          }
          current.close();
          current = remaining.next().open(execution);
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
  public void explain(Explanation explanation) {
    explanation.add("UNION ALL", List.of(), inputs.toArray(Plan[]::new));
  }
}
