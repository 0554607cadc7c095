package basalt.sql.exec;

import java.util.function.Supplier;

/** Batches that come from outside the plan. */
public record GivenBatches(int width, Supplier<Batches> source) implements BatchPlan {
  @Override
  public Batches openBatches(Execution execution) {
    return source.get();
  }

  @Override
  public void explain(Explanation explanation) {}
}
