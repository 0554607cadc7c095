package basalt.sql.bind;

import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.plan.Algebra;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * GROUPING SETS, ROLLUP and CUBE, as one grouping. Each row is repeated for each set, with NULL for
 * the keys that the set lacks. Unless an aggregate is of distinct values, the rows are first
 * grouped by all keys, so that few are repeated.
 */
final class SeveralGroupings {
  private SeveralGroupings() {}

  /** Returns the keys, then the value of each call, then the aggregates. */
  static Algebra apply(
      Algebra input,
      GroupingSets sets,
      List<GroupingSets.Absence> calls,
      List<Aggregate> aggregates,
      Compilation compilation,
      Grouping.Step group) {
    List<Expr> keys = sets.keys();
    compilation.spend((long) sets.sets().size() * (keys.size() + calls.size() + aggregates.size()));
    boolean combines = aggregates.stream().noneMatch(Aggregate::distinct) && !keys.isEmpty();
    List<Expr> arguments = aggregates.stream().map(Aggregate::argument).distinct().toList();
    Algebra rows =
        combines ? input.group(keys, aggregates) : input.project(Algebra.concat(keys, arguments));
    List<Expr.Column> values = rows.columns().subList(keys.size(), rows.width());
    List<List<Expr>> table = sets.table(calls);
    Algebra repeated =
        rows.join(false, compilation.planner.values(table), false, Expr.Constant.TRUE);
    List<Expr.Column> ofSet = repeated.columns().subList(rows.width(), repeated.width());
    int labels = 1 + calls.size();

    List<Expr> outputs = new ArrayList<>(ofSet.subList(0, labels));
    for (int i = 0; i < keys.size(); i++) {
      Expr key = rows.columns().get(i);
      outputs.add(Logic.CASE.call(key.type(), ofSet.get(labels + i), key, nullOf(key)));
    }
    outputs.addAll(values);
    // A set of no keys has its row even if there is no input.
    List<List<Expr>> ofNoKeys =
        IntStream.range(0, table.size())
            .filter(set -> sets.sets().get(set).isEmpty())
            .mapToObj(
                set ->
                    Algebra.concat(
                        table.get(set).subList(0, labels),
                        rows.columns().stream().map(SeveralGroupings::nullOf).toList()))
            .toList();
    Algebra all = repeated.project(outputs);
    if (!ofNoKeys.isEmpty()) {
      all = Algebra.union(List.of(all, compilation.planner.values(ofNoKeys)));
    }

    int keyCount = labels + keys.size();
    List<Aggregate> last = new ArrayList<>();
    for (Aggregate aggregate : aggregates) {
      last.add(
          combines
              ? aggregate.combining(keyCount + last.size())
              : aggregate.withOperands(
                  List.of(all.columns().get(keyCount + arguments.indexOf(aggregate.argument())))));
    }
    Algebra groups = group.apply(all, List.copyOf(all.columns().subList(0, keyCount)), last);
    List<Expr.Column> made = groups.columns();
    return groups.project(
        Stream.of(
                made.subList(labels, keyCount),
                made.subList(1, labels),
                made.subList(keyCount, made.size()))
            .flatMap(List::stream)
            .toList());
  }

  private static Expr nullOf(Expr like) {
    return new Expr.Constant(Value.NULL, like.type());
  }
}
