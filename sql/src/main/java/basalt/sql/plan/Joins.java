package basalt.sql.plan;

import basalt.sql.exec.JoinPlan;
import basalt.sql.exec.Plan;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;

/**
 * Orders joins. It starts from the input with the fewest rows, and adds whichever other leaves the
 * fewest. The smaller side of each join is the one held in memory.
 */
final class Joins {

  private final List<RelNode> inputs = new ArrayList<>();
  private final List<Expr> conditions = new ArrayList<>();
  private final BitSet needed;

  private final boolean keepsOrder;

  private Joins(BitSet needed, boolean keepsOrder) {
    this.needed = needed;
    this.keepsOrder = keepsOrder;
  }

  static Lowered lower(LogicalJoin join, BitSet needed, Lowering lowering) {
    Joins joins = new Joins(needed, lowering.keepsOrder());
    joins.collect(join, 0);
    BitSet used = Lowering.with(needed, joins.conditions);
    List<Lowered> parts = new ArrayList<>();
    int offset = 0;
    for (RelNode input : joins.inputs) {
      parts.add(lowering.lower(input, used.get(offset, offset + width(input))).shifted(offset));
      offset += width(input);
    }
    JoinRelType type = join.getJoinType();
    return type == JoinRelType.INNER
        ? joins.order(parts)
        : joins.pair(
            parts.get(0),
            type.generatesNullsOnRight(),
            parts.get(1),
            type.generatesNullsOnLeft(),
            List.copyOf(joins.conditions));
  }

  private static int width(RelNode node) {
    return node.getRowType().getFieldCount();
  }

  /** Inner joins within each other count as one, whose inputs can be taken in any order. */
  private void collect(LogicalJoin join, int offset) {
    conditions.addAll(
        Logic.AND.split(
            Rexes.toExpr(join.getCondition())
                .mapColumns(column -> column.at(column.index() + offset))));
    int start = offset;
    for (RelNode input : join.getInputs()) {
      if (input instanceof LogicalJoin inner
          && inner.getJoinType() == JoinRelType.INNER
          && join.getJoinType() == JoinRelType.INNER) {
        collect(inner, start);
      } else {
        inputs.add(input);
      }
      start += width(input);
    }
  }

  private Lowered order(List<Lowered> parts) {
    Lowered joined = takeLeast(parts, part -> keepsOrder ? 0 : part.rows());
    while (!parts.isEmpty()) {
      Lowered left = joined;
      boolean canMatch =
          parts.stream().anyMatch(part -> !Keys.of(left, part, conditions).left().isEmpty());
      Lowered right =
          takeLeast(
              parts,
              part -> {
                Keys keys = Keys.of(left, part, conditions);
                return canMatch && keys.left().isEmpty()
                    ? Double.POSITIVE_INFINITY
                    : keys.rows(left, part);
              });
      List<Expr> ready =
          conditions.stream()
              .filter(
                  condition ->
                      Expr.columnsOf(List.of(condition)).stream()
                          .allMatch(
                              i -> left.fields().containsKey(i) || right.fields().containsKey(i)))
              .toList();
      joined = pair(left, false, right, false, ready);
    }
    return joined;
  }

  private static Lowered takeLeast(List<Lowered> parts, ToDoubleFunction<Lowered> cost) {
    double[] costs = parts.stream().mapToDouble(cost).toArray();
    int least = 0;
    for (int i = 1; i < costs.length; i++) {
      least = costs[i] < costs[least] ? i : least;
    }
    return parts.remove(least);
  }

  /** Joins two inputs by some of the conditions, and drops the columns that only those needed. */
  private Lowered pair(
      Lowered probe, boolean keepsProbe, Lowered build, boolean keepsBuild, List<Expr> applied) {
    if (!keepsOrder && probe.rows() < build.rows()) {
      return pair(build, keepsBuild, probe, keepsProbe, applied);
    }
    conditions.removeAll(new HashSet<>(applied));
    Keys keys = Keys.of(probe, build, applied);
    Map<Integer, Lowered.Field> fields = new HashMap<>(probe.fields());
    build
        .fields()
        .forEach(
            (position, field) ->
                fields.put(position, field.at(probe.plan().width() + field.column().index())));
    double rows =
        Math.max(
            keys.rows(probe, build), keepsProbe ? probe.rows() : keepsBuild ? build.rows() : 1);
    Lowered both =
        new Lowered(probe.plan(), fields, rows, probe.correlated() || build.correlated());
    Plan plan =
        JoinPlan.of(
            new JoinPlan.Side(probe.plan(), probe.localize(keys.left()), keepsProbe),
            new JoinPlan.Side(build.plan(), build.localize(keys.right()), keepsBuild),
            Logic.all(both.localize(keys.rest())));
    BitSet kept = Lowering.with(needed, conditions);
    kept.stream()
        .filter(position -> !fields.containsKey(position))
        .boxed()
        .toList()
        .forEach(kept::clear);
    return Lowering.unsearchable(both.with(plan, rows, applied)).narrow(kept);
  }

  /** The equalities between two inputs, side by side, and the other conditions. */
  private record Keys(List<Expr> left, List<Expr> right, List<Expr> rest) {
    static Keys of(Lowered left, Lowered right, List<Expr> conditions) {
      Keys keys = new Keys(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
      for (Expr condition : conditions) {
        List<Expr> sides = condition.operands();
        int ofLeft = condition.is(Comparing.EQUAL) && left.supplies(sides.get(1)) ? 1 : 0;
        if (condition.is(Comparing.EQUAL)
            && right.supplies(sides.get(1 - ofLeft))
            && left.supplies(sides.get(ofLeft))) {
          keys.left.add(sides.get(ofLeft));
          keys.right.add(sides.get(1 - ofLeft));
        } else {
          keys.rest.add(condition);
        }
      }
      return keys;
    }

    double rows(Lowered leftInput, Lowered rightInput) {
      double distinct =
          IntStream.range(0, left.size())
              .mapToDouble(
                  i -> Math.max(leftInput.distinct(left.get(i)), rightInput.distinct(right.get(i))))
              .max()
              .orElse(1);
      return Math.min(Double.MAX_VALUE, leftInput.rows() * rightInput.rows() / distinct);
    }
  }
}
