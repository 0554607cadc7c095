package basalt.sql.plan;

import static java.util.Objects.requireNonNull;

import basalt.sql.exec.Plan;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.expr.Membership;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/**
 * The plan for a part of a query.
 *
 * @param fields where the plan has the columns that are needed, by their positions in the algebra
 * @param rows a guess
 * @param correlated whether the rows depend on an enclosing query's
 */
record Lowered(Plan plan, Map<Integer, Field> fields, double rows, boolean correlated) {
  private static final double UNKNOWN_SELECTIVITY = 0.3;

  /**
   * One column.
   *
   * @param distinct a guess at how many values it can have
   * @param leads whether rows with a given value can be found without a scan
   */
  record Field(Expr.Column column, double distinct, boolean leads) {
    Field at(int position) {
      return new Field(column.at(position), distinct, leads);
    }
  }

  Field field(int position) {
    return requireNonNull(fields.get(position));
  }

  /** Returns an expression of the algebra's columns as one of the plan's. */
  Expr localize(Expr expression) {
    return expression.mapColumns(column -> field(column.index()).column());
  }

  List<Expr> localize(List<Expr> expressions) {
    return expressions.stream().map(this::localize).toList();
  }

  /** Returns the field for the values of an expression, at a position of another plan. */
  Field fieldFor(Expr expression, int position) {
    return expression instanceof Expr.Column column
        ? field(column.index()).at(position)
        : new Field(Algebra.columnFor(localize(expression), position), Math.sqrt(rows), false);
  }

  boolean leadsBy(Expr expression) {
    return expression instanceof Expr.Column column && field(column.index()).leads();
  }

  double distinct(Expr expression) {
    return Math.max(
        1,
        expression instanceof Expr.Column column
            ? field(column.index()).distinct()
            : Math.sqrt(rows));
  }

  Lowered with(Plan other, double otherRows, List<? extends Expr> used) {
    return new Lowered(
        other,
        fields,
        Math.max(1, otherRows),
        correlated || used.stream().anyMatch(Expr::isCorrelated));
  }

  Lowered filter(List<Expr> conditions) {
    return conditions.isEmpty()
        ? this
        : with(
            plan.filter(Logic.all(localize(conditions))),
            conditions.stream()
                .mapToDouble(this::selectivity)
                .reduce(rows, (left, right) -> left * right),
            conditions);
  }

  private double selectivity(Expr condition) {
    if (condition.is(Comparing.EQUAL)) {
      return 1
          / Math.max(
              distinct(condition.operands().get(0), 1), distinct(condition.operands().get(1), 1));
    }
    return condition.is(Membership.IN)
        ? Math.min(
            1, Membership.listed(condition).size() / distinct(Membership.sought(condition).get(0)))
        : UNKNOWN_SELECTIVITY;
  }

  private double distinct(Expr expression, double ifInvariant) {
    return expression.isInvariant() ? ifInvariant : distinct(expression);
  }

  /** Returns it with just these columns. */
  Lowered narrow(BitSet needed) {
    return needed.cardinality() == plan.width() && fields.size() == plan.width()
        ? this
        : inOrder(needed);
  }

  /** Returns it with just these columns, in the order that they have in the algebra. */
  Lowered inOrder(BitSet needed) {
    return project(needed, Rexes::column);
  }

  /**
   * Returns it with the columns at these positions, each of which is an expression of this one's.
   */
  Lowered project(BitSet needed, IntFunction<Expr> expressionAt) {
    List<Expr> outputs = new ArrayList<>();
    Map<Integer, Field> projected = new HashMap<>();
    needed.stream()
        .forEach(
            position -> {
              Expr expression = expressionAt.apply(position);
              projected.put(position, fieldFor(expression, outputs.size()));
              outputs.add(localize(expression));
            });
    return new Lowered(
        plan.project(outputs),
        projected,
        rows,
        correlated || outputs.stream().anyMatch(Expr::isCorrelated));
  }

  /** Returns it as a part of a join, where its columns come after so many others. */
  Lowered shifted(int offset) {
    return new Lowered(
        plan,
        fields.entrySet().stream()
            .collect(Collectors.toMap(entry -> entry.getKey() + offset, Map.Entry::getValue)),
        rows,
        correlated);
  }

  /** Whether the expression reads columns, and only ones that this has. */
  boolean supplies(Expr expression) {
    BitSet columns = Expr.columnsOf(List.of(expression));
    return !columns.isEmpty() && columns.stream().allMatch(fields::containsKey);
  }
}
