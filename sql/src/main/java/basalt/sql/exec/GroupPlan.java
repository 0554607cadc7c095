package basalt.sql.exec;

import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Expr;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A row for each group: its keys, then its aggregates. With no keys there is always one.
 *
 * @param partial whether it runs in a region, where it neither spills nor sorts
 */
public record GroupPlan(Plan input, List<Expr> keys, List<Aggregate> aggregates, boolean partial)
    implements Plan {
  /** Returns the plan that combines rows of partial results. */
  public static Plan combining(Plan partials, List<Expr> keys, List<Aggregate> aggregates) {
    return new GroupPlan(
        partials,
        IntStream.range(0, keys.size())
            .<Expr>mapToObj(i -> new Expr.Column(i, keys.get(i).type(), keys.get(i).toString()))
            .toList(),
        IntStream.range(0, aggregates.size())
            .mapToObj(i -> aggregates.get(i).combining(keys.size() + i))
            .toList(),
        false);
  }

  @Override
  public int width() {
    return keys.size() + aggregates.size();
  }

  @Override
  public Rows open(Execution execution) {
    Groups groups = new Groups(this, execution);
    try (Rows rows = input.open(execution)) {
      while (rows.next()) {
        groups.add(rows);
      }
    }
    return groups.finish();
  }

  public static String describe(List<Expr> keys, List<Aggregate> aggregates) {
    return (aggregates.isEmpty() ? "DISTINCT" : "AGGREGATE " + Expr.list(aggregates))
        + (keys.isEmpty() ? "" : " BY " + Expr.list(keys));
  }

  @Override
  public void explain(Explanation explanation) {
    explanation.add(
        describe(keys, aggregates),
        Stream.concat(keys.stream(), aggregates.stream()).toList(),
        input);
  }
}
