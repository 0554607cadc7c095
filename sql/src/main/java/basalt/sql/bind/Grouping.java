package basalt.sql.bind;

import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Expr;
import basalt.sql.plan.Algebra;
import basalt.sql.value.SqlError;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** GROUP BY: first it rewrites what is computed from the groups, and then it makes them. */
final class Grouping {
  /** Makes the groups of one set of keys. */
  interface Step {
    Algebra apply(Algebra input, List<Expr> keys, List<Aggregate> aggregates);
  }

  private final GroupingSets sets;
  private final List<GroupingSets.Absence> calls = new ArrayList<>();
  private final List<Aggregate> aggregates = new ArrayList<>();
  private final Map<Expr, Integer> positions = new HashMap<>();

  /** Takes all that will be rewritten. */
  Grouping(GroupingSets sets, List<Expr> results) {
    this.sets = sets;
    sets.keys().forEach(key -> positions.put(key, positions.size()));
    for (Expr result : sets.areSeveral() ? results : List.<Expr>of()) {
      result.contains(
          node -> {
            if (node instanceof GroupingSets.Absence call
                && positions.putIfAbsent(call, positions.size()) == null) {
              calls.add(call);
            }
            return false;
          });
    }
  }

  /** Returns an expression of the input's rows as one of the groups. */
  Expr rewrite(Expr expression) {
    if (expression instanceof Aggregate aggregate && !positions.containsKey(aggregate)) {
      positions.put(aggregate, positions.size());
      aggregates.add(aggregate);
    }
    Integer position = positions.get(expression);
    if (position != null && (!expression.isInvariant() || sets.isLackedBySome(expression))) {
      return Algebra.columnFor(expression, position);
    }
    if (expression instanceof GroupingSets.Absence call) {
      return sets.valueOf(call, sets.sets().get(0));
    }
    if (expression instanceof Expr.Column) {
      throw SqlError.GROUPING.exception(
          "%s is neither in GROUP BY nor within an aggregate.", expression);
    }
    return expression.mapOperands(this::rewrite);
  }

  /** Takes what the statement has spent on the input. */
  Algebra apply(Algebra input, Compilation compilation, long inputCost) {
    Step step =
        (rows, keys, functions) ->
            new DistinctAggregates(keys, functions).apply(rows, compilation, inputCost);
    return sets.areSeveral()
        ? SeveralGroupings.apply(input, sets, calls, aggregates, compilation, step)
        : step.apply(input, sets.keys(), aggregates);
  }
}
