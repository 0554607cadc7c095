package basalt.sql.exec;

import java.util.function.Function;

/** Rows that come from outside the plan. */
public record GivenRows(int width, Function<Execution, Rows> source) implements Plan {
  @Override
  public Rows open(Execution execution) {
    return source.apply(execution);
  }

  @Override
  public void explain(Explanation explanation) {}
}
