package basalt.sql.bind;

import basalt.sql.exec.WindowCall;
import basalt.sql.expr.Accumulator;
import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Ordering;
import basalt.sql.plan.Algebra;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes groups whose aggregates may be of distinct values. */
record DistinctAggregates(List<Expr> keys, List<Aggregate> aggregates) {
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
    Algebra parts =
        Algebra.union(
            values.stream().map(value -> part(input, value, value.equals(values.get(0)))).toList());
    return parts.group(
        parts.columns().subList(0, keys.size()),
        IntStream.range(0, aggregates.size())
            .mapToObj(
                i ->
                    aggregates.get(i).distinct()
                        ? Aggregate.of(
                            aggregates.get(i).accumulator(), parts.columns().get(keys.size() + i))
                        : aggregates.get(i).combining(keys.size() + i))
            .toList());
  }

  /**
   * Returns the keys, and a column for each aggregate: what it takes of this part, or else NULL.
   */
  private Algebra part(Algebra input, Expr value, boolean hasPlain) {
    List<Aggregate> partial =
        new ArrayList<>(
            aggregates.stream().filter(aggregate -> hasPlain && !aggregate.distinct()).toList());
    boolean hasRanks =
        aggregates.stream()
            .anyMatch(
                aggregate -> aggregate.rank().isPresent() && aggregate.argument().equals(value));
    if (hasRanks) {
      partial.add(Aggregate.of(Accumulator.COUNT, value));
    }
    Algebra groups = input.group(Algebra.concat(keys, List.of(value)), partial);
    Algebra rows = hasRanks ? withRunningCounts(groups) : groups;
    List<Expr> outputs = new ArrayList<>(rows.columns().subList(0, keys.size()));
    Expr distinct = rows.columns().get(keys.size());
    for (Aggregate aggregate : aggregates) {
      if (aggregate.distinct() && aggregate.argument().equals(value)) {
        outputs.add(aggregate.rank().map(rank -> fromRank(rank, distinct, rows)).orElse(distinct));
      } else if (!aggregate.distinct() && hasPlain) {
        outputs.add(rows.columns().get(keys.size() + 1 + partial.indexOf(aggregate)));
      } else {
        outputs.add(
            new Expr.Constant(
                Value.NULL, (aggregate.distinct() ? aggregate.argument() : aggregate).type()));
      }
    }
    return rows.project(outputs);
  }

  /** Takes groups that end in a count. Adds how many values there are up to each, and in all. */
  private Algebra withRunningCounts(Algebra groups) {
    WindowCall.Window window =
        new WindowCall.Window(
            List.copyOf(groups.columns().subList(0, keys.size())),
            List.of(Ordering.ascending(groups.columns().get(keys.size()))));
    List<Expr> count = List.of(groups.columns().get(groups.width() - 1));
    return groups.window(
        Stream.of(Value.of(0), Value.NULL)
            .map(
                end ->
                    new WindowCall(
                        WindowCall.Kind.AGGREGATE,
                        Accumulator.TOTAL,
                        count,
                        window,
                        new WindowCall.Frame(true, Value.NULL, end),
                        SqlType.BIGINT))
            .toList());
  }

  private static Expr fromRank(Expr rank, Expr value, Algebra counted) {
    Expr running = counted.columns().get(counted.width() - 2);
    Expr total = counted.columns().get(counted.width() - 1);
    return Conditionals.choice(
        List.of(Comparing.GREATER_OR_EQUAL.of(running, rank.mapColumns(count -> total))),
        List.of(value, Expr.Constant.NULL));
  }
}
