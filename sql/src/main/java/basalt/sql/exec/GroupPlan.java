package basalt.sql.exec;

import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Expr;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A row for each group: its keys, then its aggregates. With no keys there is always one.
 *
 * @param isOrdered whether they must come in the order of their keys
 */
public record GroupPlan(Plan input, List<Expr> keys, List<Aggregate> aggregates, boolean isOrdered)
    implements BatchPlan {
  static Plan of(Plan input, List<Expr> keys, List<Aggregate> aggregates) {
    return new GroupPlan(input.unordered(), keys, aggregates, true);
  }

  /** Returns the plan that combines rows of partial results. */
  public static Plan combining(Plan partials, List<Expr> keys, List<Aggregate> aggregates) {
    return of(
        partials,
        List.copyOf(columnsOf(keys)),
        IntStream.range(0, aggregates.size())
            .mapToObj(i -> aggregates.get(i).combining(keys.size() + i))
            .toList());
  }

  /** Returns the keys, and then the argument of each aggregate. */
  public static List<Expr> inputsOf(List<Expr> keys, List<Aggregate> aggregates) {
    return Stream.concat(keys.stream(), aggregates.stream().map(Aggregate::argument)).toList();
  }

  @Override
  public int width() {
    return keys.size() + aggregates.size();
  }

  @Override
  public Batches openBatches(Execution execution) {
    Plan arguments = new ProjectPlan(input, inputsOf(keys, aggregates));
    RegionWork work = RegionWork.grouping(keys.size(), aggregates);
    Batches partials = arguments.openInRegions(work, execution);
    return Groups.whole(
        partials == null ? arguments.openBatches(execution) : partials,
        keys.size(),
        work.accumulators().stream()
            .map(each -> partials == null ? each : each.combiner())
            .toList(),
        isOrdered,
        execution);
  }

  @Override
  public List<Expr.Column> uniqueOrder() {
    return isOrdered ? columnsOf(keys) : List.of();
  }

  /** Returns the columns in which groups have their keys. */
  public static List<Expr.Column> columnsOf(List<Expr> keys) {
    return IntStream.range(0, keys.size())
        .mapToObj(i -> new Expr.Column(i, keys.get(i).type(), keys.get(i).toString()))
        .toList();
  }

  @Override
  public Plan unordered() {
    return new GroupPlan(input, keys, aggregates, false);
  }

  @Override
  public Plan wanting(int column, WantedValues wanted) {
    return column < keys.size() && keys.get(column) instanceof Expr.Column key
        ? new GroupPlan(input.wanting(key.index(), wanted), keys, aggregates, isOrdered)
        : this;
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
