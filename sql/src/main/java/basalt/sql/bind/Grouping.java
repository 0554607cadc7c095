package basalt.sql.bind;

import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Expr;
import basalt.sql.plan.Algebra;
import basalt.sql.value.SqlError;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** GROUP BY: first it rewrites what is computed from the groups, and then it makes them. */
final class Grouping {
  private final List<Expr> keys;
  private final List<Aggregate> aggregates = new ArrayList<>();
  private final Map<Expr, Integer> positions = new HashMap<>();

  Grouping(List<Expr> keys) {
    this.keys = keys;
    keys.forEach(key -> positions.put(key, positions.size()));
  }

  /** Returns an expression of the input's rows as one of the groups. */
  Expr rewrite(Expr expression) {
    if (expression instanceof Aggregate aggregate && !positions.containsKey(aggregate)) {
      positions.put(aggregate, positions.size());
      aggregates.add(aggregate);
    }
    Integer position = positions.get(expression);
    if (position != null && !expression.isInvariant()) {
      return Algebra.columnFor(expression, position);
    }
    if (expression instanceof Expr.Column) {
      throw SqlError.GROUPING.exception(
          "%s is neither in GROUP BY nor within an aggregate.", expression);
    }
    return expression.mapOperands(this::rewrite);
  }

  /**
   * An aggregate of distinct values takes two steps: groups by the keys and the value, which
   * regions can make, and then groups of those. The input is read once for each such value.
   *
   * @param inputCost what the statement has spent on the input
   */
  Algebra apply(Algebra input, Compilation compilation, long inputCost) {
    List<Expr> values =
        aggregates.stream()
            .filter(Aggregate::distinct)
            .map(Aggregate::argument)
            .distinct()
            .toList();
    if (values.isEmpty()) {
      return input.group(keys, aggregates);
    }
    compilation.spend(inputCost * (values.size() - 1));
    List<Aggregate> plain = aggregates.stream().filter(aggregate -> !aggregate.distinct()).toList();
    Algebra parts =
        Algebra.union(
            IntStream.range(0, values.size())
                .mapToObj(i -> part(input, values, i, plain))
                .toList());
    int firstPlain = keys.size() + values.size();
    return parts.group(
        parts.columns().subList(0, keys.size()),
        aggregates.stream()
            .map(
                aggregate ->
                    aggregate.distinct()
                        ? Aggregate.of(
                            aggregate.accumulator(),
                            parts.columns().get(keys.size() + values.indexOf(aggregate.argument())))
                        : aggregate.combining(firstPlain + plain.indexOf(aggregate)))
            .toList());
  }

  /** Returns the keys, one of the values among NULLs, and with the first the plain aggregates. */
  private Algebra part(Algebra input, List<Expr> values, int which, List<Aggregate> plain) {
    Algebra groups =
        input.group(
            Algebra.concat(keys, List.of(values.get(which))), which == 0 ? plain : List.of());
    List<Expr> outputs = new ArrayList<>(groups.columns().subList(0, keys.size()));
    for (int i = 0; i < values.size(); i++) {
      outputs.add(
          i == which
              ? groups.columns().get(keys.size())
              : new Expr.Constant(Value.NULL, values.get(i).type()));
    }
    for (int i = 0; i < plain.size(); i++) {
      outputs.add(
          which == 0
              ? groups.columns().get(keys.size() + 1 + i)
              : new Expr.Constant(Value.NULL, plain.get(i).type()));
    }
    return groups.project(outputs);
  }
}
