package basalt.sql.exec;

import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Ordering;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An immutable recipe for rows. Many executions may use one at once. */
public interface Plan {
  int width();

  /** May do much of the work at once. */
  Rows open(Execution execution);

  /** Gives the same rows as {@link #open}. */
  default Batches openBatches(Execution execution) {
    return new BatchesOfRows(open(execution), width());
  }

  /** Whether it has batches without making them of rows. */
  default boolean isBatched() {
    return false;
  }

  /** Returns the partial groups that regions make of its rows, or null if they cannot. */
  default @Nullable Batches openInRegions(RegionWork work, Execution execution) {
    return null;
  }

  void explain(Explanation explanation);

  /** Returns a plan that may give the rows in any order. */
  default Plan unordered() {
    return this;
  }

  /** Returns the rows for which the condition holds. */
  default Plan filter(Expr condition) {
    return condition.equals(Expr.Constant.TRUE) ? this : new FilterPlan(this, condition);
  }

  default Plan project(List<Expr> outputs) {
    return ProjectPlan.isIdentity(outputs, width()) ? this : new ProjectPlan(this, outputs);
  }

  /** Returns a row for each group, in order: its keys, then its aggregates. */
  default Plan group(List<Expr> keys, List<Aggregate> aggregates) {
    return GroupPlan.of(this, keys, aggregates);
  }

  /** Sorts, if there is an order, and then cuts. */
  default Plan sort(List<Ordering> order, RowLimit cut) {
    if (order.isEmpty()) {
      return cut.apply(this);
    }
    // Ties keep the order that the rows had. As more terms, it costs a sort only of those that
    // stay.
    List<Ordering> ties =
        uniqueOrder().stream()
            .filter(
                key ->
                    order.stream()
                        .noneMatch(
                            term ->
                                term.key() instanceof Expr.Column column
                                    && column.index() == key.index()))
            .map(Ordering::ascending)
            .toList();
    return cut.apply(
        new SortPlan(
            uniqueOrder().isEmpty() ? this : unordered(),
            Stream.concat(order.stream(), ties.stream()).toList(),
            cut,
            true));
  }

  /** Returns the columns by which it takes the trouble to sort its rows, if no two agree in all. */
  default List<Expr.Column> uniqueOrder() {
    return List.of();
  }

  /** Returns a plan that may leave out rows whose column has none of the wanted values. */
  default Plan wanting(int column, WantedValues wanted) {
    return this;
  }
}
