package basalt.sql.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import basalt.sql.exec.RowLimit;
import basalt.sql.exec.Subquery;
import basalt.sql.expr.Accumulator;
import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Guards;
import basalt.sql.expr.Logic;
import basalt.sql.value.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Turns the subqueries of conditions into joins, so that they are planned as joins are. One that
 * has no such form stays, and runs for each row.
 */
final class Decorrelation {
  /** A subquery's rows, with more columns, and apart from those what it demands of outer values. */
  private record Lifted(Algebra rows, List<Expr> conditions) {}

  /** One subquery may stand in several places, and so may those within it. */
  private static final int MAX_JOINS = 100;

  /** Of what is computed from a subquery's aggregates, once that is one expression. */
  private static final int MAX_VALUE_COLUMNS = 64;

  private final Map<Subquery.Query, Algebra> bodies;
  private int joins;

  Decorrelation(Map<Subquery.Query, Algebra> bodies) {
    this.bodies = bodies;
  }

  /** Takes whether only the first few rows will be read. */
  RelNode apply(RelNode node, boolean isCut) {
    boolean cutsInput =
        node instanceof OpaqueOperator step
            ? step.work instanceof OpaqueOperator.Sort sort
                && sort.order().isEmpty()
                && !sort.cut().equals(RowLimit.NONE)
            : isCut && node instanceof LogicalProject;
    List<RelNode> inputs = node.getInputs().stream().map(input -> apply(input, cutsInput)).toList();
    if (node instanceof LogicalFilter filter) {
      return filter(Algebra.of(inputs.get(0)), conditionsOf(filter.getCondition()), isCut).node;
    }
    if (node instanceof LogicalJoin join) {
      return join.copy(
          join.getTraitSet(),
          Rexes.condition(Logic.all(conditionsOf(join.getCondition()))),
          inputs.get(0),
          inputs.get(1),
          join.getJoinType(),
          false);
    }
    return inputs.isEmpty() ? node : node.copy(node.getTraitSet(), inputs);
  }

  private static List<Expr> conditionsOf(RexNode condition) {
    return Logic.AND.split(Rexes.pullCommonTerms(Rexes.toExpr(condition)));
  }

  private Algebra filter(Algebra input, List<Expr> conditions, boolean isCut) {
    Map<Boolean, List<Expr>> parts =
        conditions.stream()
            .collect(
                Collectors.partitioningBy(
                    each ->
                        each.contains(Subquery.class::isInstance)
                            && !each.isInvariant()
                            && !each.isVolatile()
                            && !each.isCorrelated()));
    Rewrite rewrite = new Rewrite(input.filterBy(requireNonNull(parts.get(false))), isCut);
    List<Expr> left =
        requireNonNull(parts.get(true)).stream().filter(each -> !rewrite.joinOn(each)).toList();

    List<Expr> rewritten = left.stream().map(rewrite::replaceSubqueries).toList();
    Algebra rows = rewrite.rows.filterBy(rewritten);
    return rows.width() == input.width() ? rows : rows.project(input.columns());
  }

  /** The rows of one filter, and the joins that they gain. */
  private final class Rewrite {
    private final boolean isCut;
    private final Map<Subquery, Expr> replacements = new HashMap<>();
    private Algebra rows;

    Rewrite(Algebra rows, boolean isCut) {
      this.rows = rows;
      this.isCut = isCut;
    }

    /** Returns whether a semi or anti join stands for the whole condition. */
    boolean joinOn(Expr condition) {
      boolean isNegated = condition.is(Logic.NOT);
      if (!((isNegated ? condition.operands().get(0) : condition) instanceof Subquery subquery)
          || !(subquery.kind() == Subquery.Kind.EXISTS
              || (subquery.kind() == Subquery.Kind.IN && !isNegated))) {
        return false;
      }
      Lifted lifted = joins < MAX_JOINS ? liftTest(subquery) : null;
      if (lifted == null) {
        return false;
      }
      // Rows that are looked up one by one can stop at the limit, where a join could not.
      Links links = Links.toOuterValues(lifted.conditions);
      if (isCut && !subquery.query().slots().isEmpty() && links.rest().isEmpty()) {
        return false;
      }
      join(
          isNegated ? JoinRelType.ANTI : JoinRelType.SEMI,
          requireNonNullElse(summarize(lifted, false), lifted),
          subquery);
      return true;
    }

    /** Has each subquery that gives at most one row for a row become columns of a left join. */
    Expr replaceSubqueries(Expr expression) {
      if (!(expression instanceof Subquery subquery)
          || subquery.query().slots().isEmpty()
          || isCut) {
        return expression.mapOperands(this::replaceSubqueries);
      }
      return replacements.computeIfAbsent(
          subquery,
          any -> requireNonNullElse(joins < MAX_JOINS ? replace(subquery) : null, subquery));
    }

    private @Nullable Expr replace(Subquery subquery) {
      return switch (subquery.kind()) {
        case SCALAR -> replaceAggregate(subquery);
        case EXISTS -> replaceExists(subquery);
        case IN, ANY -> null;
      };
    }

    private @Nullable Expr replaceExists(Subquery subquery) {
      Lifted lifted = liftTest(subquery);
      Lifted single = lifted == null ? null : summarize(lifted, true);
      if (single == null || needsGuard(single, subquery)) {
        return null;
      }
      Algebra marked =
          single.rows.project(Algebra.concat(single.rows.columns(), List.of(Expr.Constant.TRUE)));
      join(JoinRelType.LEFT, new Lifted(marked, single.conditions), subquery);
      return Logic.IS_NOT_NULL.test(Rexes.column(rows.width() - 1));
    }

    private @Nullable Expr replaceAggregate(Subquery subquery) {
      RelNode node = requireNonNull(bodies.get(subquery.query())).node;
      Expr value = Rexes.column(0);
      for (; node instanceof LogicalProject project; node = project.getInput()) {
        AtomicInteger columns = new AtomicInteger();
        if (value.contains(
            each -> each instanceof Expr.Column && columns.incrementAndGet() > MAX_VALUE_COLUMNS)) {
          return null;
        }
        value = value.mapColumns(column -> Rexes.toExpr(project.getProjects().get(column.index())));
      }
      Lifted groups =
          node instanceof LogicalAggregate all && all.getGroupCount() == 0 ? liftGroups(all) : null;
      if (groups == null || needsGuard(groups, subquery)) {
        return null;
      }
      List<AggregateCall> calls = ((LogicalAggregate) node).getAggCallList();
      int offset = rows.width();
      join(JoinRelType.LEFT, groups, subquery);
      // A count of no rows is not NULL.
      return withOuterValues(
          value.mapColumns(
              column -> {
                Expr joined = column.at(offset + column.index());
                return Algebra.accumulatorOf(calls.get(column.index())).combiner()
                        == Accumulator.TOTAL
                    ? Logic.COALESCE.call(SqlType.BIGINT, joined, Expr.of(0))
                    : joined;
              }),
          subquery);
    }

    /**
     * A join computes its keys for every row, also where an OR or a CASE would pass the subquery
     * by.
     */
    private boolean needsGuard(Lifted inner, Subquery subquery) {
      return !inner.conditions.stream()
          .allMatch(each -> Guards.needsNone(withOuterValues(each, subquery)));
    }

    private void join(JoinRelType type, Lifted inner, Subquery subquery) {
      joins++;
      int offset = rows.width();
      Expr condition =
          Logic.all(inner.conditions).mapColumns(column -> column.at(offset + column.index()));
      rows =
          rows.join(
              type,
              Algebra.of(apply(inner.rows.node, false)),
              withOuterValues(condition, subquery));
    }
  }

  /** For IN, each value that is sought takes a slot whose number is negative. */
  private static Expr withOuterValues(Expr expression, Subquery subquery) {
    List<Expr.Slot> slots = subquery.query().slots();
    if (expression instanceof Expr.Slot slot && slot.correlated()) {
      return subquery
          .operands()
          .get(slot.index() < 0 ? slots.size() + ~slot.index() : slots.indexOf(slot));
    }
    return expression.mapOperands(operand -> withOuterValues(operand, subquery));
  }

  private @Nullable Lifted liftTest(Subquery subquery) {
    RelNode node = requireNonNull(bodies.get(subquery.query())).node;
    while (subquery.kind() == Subquery.Kind.EXISTS && node instanceof LogicalProject project) {
      node = project.getInput();
    }
    Lifted lifted = lift(node);
    if (lifted == null) {
      return null;
    }
    List<Expr> conditions = new ArrayList<>(lifted.conditions);
    for (int i = 0; i < subquery.operands().size() - subquery.query().slots().size(); i++) {
      conditions.add(
          Comparing.EQUAL.of(new Expr.Slot(~i, SqlType.NULL, "", true), Rexes.column(i)));
    }
    return new Lifted(lifted.rows, conditions);
  }

  /**
   * Returns a row for each key that has a match just if any of its rows does, or null if there is
   * no such form. Some row is above a value if the greatest is, so one inequality needs only
   * extremes.
   */
  private static @Nullable Lifted summarize(Lifted lifted, boolean evenWithoutInequality) {
    Links links = Links.toOuterValues(lifted.conditions);
    List<Expr> ofRows = links.rest().stream().filter(each -> !each.isInvariant()).toList();
    Links.Link link = ofRows.size() == 1 ? links.read(ofRows.get(0)).orElse(null) : null;
    if (link == null && !(ofRows.isEmpty() && evenWithoutInequality && !links.held().isEmpty())) {
      return null;
    }
    List<Expr> conditions =
        new ArrayList<>(links.rest().stream().filter(Expr::isInvariant).toList());
    conditions.addAll(equalities(links, 0));
    List<Aggregate> extremes = new ArrayList<>();
    if (link != null) {
      List<Expr> either = new ArrayList<>();
      for (Accumulator extreme : List.of(Accumulator.MIN, Accumulator.MAX)) {
        if (extreme == Accumulator.MIN ? link.comparing().ifLess : link.comparing().ifGreater) {
          either.add(
              link.comparing()
                  .of(Rexes.column(links.held().size() + extremes.size()), link.other()));
          extremes.add(Aggregate.of(extreme, link.held()));
        }
      }
      conditions.add(Logic.OR.join(either));
    }
    return new Lifted(lifted.rows.group(links.held(), extremes), conditions);
  }

  /** Returns the equalities, with their inner sides in the columns from a position on. */
  private static List<Expr> equalities(Links links, int first) {
    return IntStream.range(0, links.other().size())
        .mapToObj(i -> Comparing.EQUAL.of(Rexes.column(first + i), links.other().get(i)))
        .toList();
  }

  /**
   * Returns null if outer values are used in any other way than by conditions that can be lifted.
   */
  private static @Nullable Lifted lift(RelNode node) {
    if (!usesOuterValues(node)) {
      return new Lifted(Algebra.of(node), List.of());
    }
    if (node instanceof LogicalFilter filter) {
      return withConditions(lift(filter.getInput()), filter.getCondition());
    }
    if (node instanceof LogicalJoin join && join.getJoinType() == JoinRelType.INNER) {
      return join.getInputs().stream().anyMatch(Decorrelation::usesOuterValues)
          ? null
          : withConditions(
              new Lifted(
                  Algebra.of(join.getLeft())
                      .join(JoinRelType.INNER, Algebra.of(join.getRight()), Expr.Constant.TRUE),
                  List.of()),
              join.getCondition());
    }
    if (node instanceof LogicalProject project) {
      return liftProject(project);
    }
    return node instanceof LogicalAggregate groups && groups.getGroupCount() > 0
        ? liftGroups(groups)
        : null;
  }

  private static @Nullable Lifted withConditions(@Nullable Lifted input, RexNode condition) {
    List<Expr> parts = conditionsOf(condition);
    if (input == null || parts.stream().anyMatch(Expr::isVolatile)) {
      return null;
    }
    return new Lifted(
        input.rows.filterBy(parts.stream().filter(each -> !each.isCorrelated()).toList()),
        Algebra.concat(input.conditions, parts.stream().filter(Expr::isCorrelated).toList()));
  }

  private static @Nullable Lifted liftProject(LogicalProject project) {
    List<Expr> outputs = project.getProjects().stream().map(Rexes::toExpr).toList();
    // They will be computed for rows that no outer row asks for, too.
    Lifted input =
        outputs.stream().anyMatch(each -> each.isCorrelated() || !Guards.needsNone(each))
            ? null
            : lift(project.getInput());
    if (input == null) {
      return null;
    }
    List<Integer> used = Expr.columnsOf(input.conditions).stream().boxed().toList();
    return new Lifted(
        input.rows.project(Algebra.concat(outputs, used.stream().map(Rexes::column).toList())),
        input.conditions.stream()
            .map(
                each ->
                    each.mapColumns(
                        column -> column.at(outputs.size() + used.indexOf(column.index()))))
            .toList());
  }

  /** The inner sides of equalities become more keys, whose columns come last. */
  private static @Nullable Lifted liftGroups(LogicalAggregate groups) {
    Lifted input = lift(groups.getInput());
    Links links = input == null ? null : Links.toOuterValues(input.conditions);
    if (input == null
        || links == null
        || links.held().isEmpty()
        || !links.rest().stream().allMatch(Expr::isInvariant)) {
      return null;
    }
    List<Expr> keys = groups.getGroupSet().asList().stream().<Expr>map(Rexes::column).toList();
    Algebra finer =
        input.rows.group(
            Algebra.concat(links.held(), keys),
            groups.getAggCallList().stream().map(Algebra::aggregateOf).toList());
    int added = links.held().size();
    return new Lifted(
        finer.project(
            Algebra.concat(
                finer.columns().subList(added, finer.width()), finer.columns().subList(0, added))),
        Algebra.concat(links.rest(), equalities(links, finer.width() - added)));
  }

  private static boolean usesOuterValues(RelNode node) {
    Stream<Expr> expressions = Stream.empty();
    if (node instanceof LogicalFilter filter) {
      expressions = Stream.of(Rexes.toExpr(filter.getCondition()));
    } else if (node instanceof LogicalJoin join) {
      expressions = Stream.of(Rexes.toExpr(join.getCondition()));
    } else if (node instanceof LogicalProject project) {
      expressions = project.getProjects().stream().map(Rexes::toExpr);
    } else if (node instanceof OpaqueOperator step && step.work.isCorrelated()) {
      return true;
    }
    return expressions.anyMatch(Expr::isCorrelated)
        || node.getInputs().stream().anyMatch(Decorrelation::usesOuterValues);
  }
}
