package basalt.sql.plan;

import basalt.sql.exec.Role;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Guards;
import basalt.sql.expr.Logic;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;

/**
 * Lowers a join. Inner joins within each other count as one, whose inputs can be taken in any
 * order.
 */
final class Joins {
  /** The equalities that follow from others grow with the square of this. */
  private static final int MAX_EQUAL_COLUMNS = 8;

  private final List<RelNode> inputs = new ArrayList<>();
  private final List<Integer> ends = new ArrayList<>();
  private final List<Lowered> parts = new ArrayList<>();

  /** Those that no join has taken yet. */
  private final List<Expr> conditions = new ArrayList<>();

  /** For an equality of two columns that are among several equal ones, one of those. */
  private final Map<Expr, Expr> classes = new HashMap<>();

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
    int offset = 0;
    for (RelNode input : joins.inputs) {
      joins.parts.add(
          lowering.lower(input, used.get(offset, offset + width(input))).shifted(offset));
      offset += width(input);
      joins.ends.add(offset);
    }
    return join.getJoinType() == JoinRelType.INNER ? joins.inner() : joins.pair(join.getJoinType());
  }

  private static int width(RelNode node) {
    return node.getRowType().getFieldCount();
  }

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

  private Lowered pair(JoinRelType type) {
    Role left =
        switch (type) {
          case SEMI -> Role.MATCHED;
          case ANTI -> Role.UNMATCHED;
          default -> type.generatesNullsOnRight() ? Role.KEPT : Role.PAIRED;
        };
    Role right =
        !type.projectsRight() ? Role.UNSEEN : type.generatesNullsOnLeft() ? Role.KEPT : Role.PAIRED;
    JoinPair pair = new JoinPair(parts.get(0), left, parts.get(1), right, conditions);
    return pair.lower(pair.rows(), keepsOrder).narrow(needed);
  }

  private Lowered inner() {
    if (!keepsOrder) {
      List.copyOf(conditions).stream()
          .filter(condition -> condition.is(Logic.OR))
          .forEach(this::filterInputsBy);
      addImpliedEqualities();
    }
    JoinOrder order = order();
    return lower(keepsOrder ? order.asWritten() : order.best());
  }

  private BitSet inputsOf(Expr expression) {
    BitSet found = new BitSet();
    Expr.columnsOf(List.of(expression)).stream()
        .forEach(position -> found.set(Math.abs(Collections.binarySearch(ends, position) + 1)));
    return found;
  }

  /**
   * If each branch of an OR demands something of one input alone, its rows must meet one of those.
   */
  private void filterInputsBy(Expr either) {
    for (int input : inputsOf(either).stream().toArray()) {
      Lowered part = parts.get(input);
      List<List<Expr>> demands =
          either.operands().stream()
              .map(
                  branch ->
                      Logic.AND.split(branch).stream()
                          .filter(
                              term ->
                                  part.supplies(term)
                                      && !term.isCorrelated()
                                      && Guards.needsNone(term))
                          .toList())
              .toList();
      if (demands.stream().noneMatch(List::isEmpty)) {
        parts.set(
            input, part.filter(List.of(Logic.OR.join(demands.stream().map(Logic::all).toList()))));
      }
    }
  }

  /** From a = b and b = c, a may be joined to c first. */
  private void addImpliedEqualities() {
    List<Expr> written =
        conditions.stream()
            .filter(
                each ->
                    each.is(Comparing.EQUAL)
                        && each.operands().stream().allMatch(Expr.Column.class::isInstance))
            .toList();
    Equalities<Expr> equal = new Equalities<>();
    written.forEach(each -> equal.add(each.operands().get(0), each.operands().get(1)));
    written.stream()
        .flatMap(each -> each.operands().stream())
        .distinct()
        .collect(Collectors.groupingBy(equal::classOf, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (name, members) -> {
              if (members.size() <= MAX_EQUAL_COLUMNS
                  && members.stream().map(this::inputsOf).distinct().count() == members.size()) {
                conditions.removeIf(
                    each -> written.contains(each) && members.contains(each.operands().get(0)));
                for (int i = 0; i < members.size(); i++) {
                  for (Expr earlier : members.subList(0, i)) {
                    conditions.add(Comparing.EQUAL.of(earlier, members.get(i)));
                    classes.put(conditions.get(conditions.size() - 1), name);
                  }
                }
              }
            });
  }

  private JoinOrder order() {
    Map<BitSet, List<Expr>> byInputs =
        conditions.stream()
            .collect(
                Collectors.groupingBy(this::inputsOf, LinkedHashMap::new, Collectors.toList()));
    List<JoinOrder.Edge> edges = new ArrayList<>();
    List<JoinOrder.Test> tests = new ArrayList<>();
    Map<Expr, Integer> numbers = new HashMap<>();
    byInputs.forEach(
        (joined, between) -> {
          if (joined.cardinality() != 2) {
            tests.add(
                new JoinOrder.Test(
                    joined,
                    Selectivity.UNKNOWN,
                    between.stream().anyMatch(each -> each.is(Comparing.EQUAL))));
            return;
          }
          Lowered first = parts.get(joined.nextSetBit(0));
          Lowered second = parts.get(joined.length() - 1);
          Links links = Links.of(between, first::supplies, second::supplies);
          if (!links.held().isEmpty()) {
            double keys = JoinPair.pairsPerMatch(first, links.held(), second, links.other());
            edges.add(
                new JoinOrder.Edge(
                    joined.nextSetBit(0),
                    joined.length() - 1,
                    between.stream()
                        .filter(each -> !links.rest().contains(each))
                        .map(
                            each ->
                                numbers.computeIfAbsent(
                                    classes.getOrDefault(each, each), any -> numbers.size()))
                        .toList(),
                    Math.min(keys, first.distinct(links.held())),
                    Math.min(keys, second.distinct(links.other()))));
          }
          int strength =
              Math.max(
                  Links.strength(links.ways()),
                  Links.strength(Links.of(between, second::supplies, first::supplies).ways()));
          if (links.held().isEmpty() && strength > 1) {
            tests.add(
                new JoinOrder.Test(
                    joined, 1 / Math.sqrt(Math.max(first.rows(), second.rows())), true));
          } else if (!links.rest().isEmpty()) {
            tests.add(new JoinOrder.Test(joined, Selectivity.UNKNOWN, false));
          }
        });
    return new JoinOrder(parts.stream().map(Lowered::rows).toList(), edges, tests);
  }

  /** Each join takes the conditions that it can, and drops the columns that only those needed. */
  private Lowered lower(JoinOrder.Tree tree) {
    if (tree.halves().isEmpty()) {
      return parts.get(tree.inputs().nextSetBit(0));
    }
    Lowered left = lower(tree.halves().get(0));
    Lowered right = lower(tree.halves().get(1));
    List<Expr> ready =
        conditions.stream()
            .filter(each -> JoinOrder.covers(tree.inputs(), inputsOf(each)))
            .toList();
    conditions.removeAll(new HashSet<>(ready));
    // Within each half, the columns of a class are equal already.
    Set<Expr> linked = new HashSet<>();
    List<Expr> applied =
        ready.stream().filter(each -> linked.add(classes.getOrDefault(each, each))).toList();
    Lowered joined =
        new JoinPair(left, Role.PAIRED, right, Role.PAIRED, applied).lower(tree.rows(), keepsOrder);
    BitSet kept = Lowering.with(needed, conditions);
    kept.stream()
        .filter(position -> !joined.fields().containsKey(position))
        .boxed()
        .toList()
        .forEach(kept::clear);
    return joined.narrow(kept);
  }
}
