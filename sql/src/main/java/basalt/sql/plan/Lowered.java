package basalt.sql.plan;

import static java.util.Objects.requireNonNull;

import basalt.sql.exec.Plan;
import basalt.sql.exec.WindowCall;
import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.vector.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The plan for a part of a query.
 *
 * @param fields where the plan has the columns that are needed, by their positions in the algebra
 * @param rows a guess
 * @param correlated whether the rows depend on an enclosing query's
 */
record Lowered(Plan plan, Map<Integer, Field> fields, double rows, boolean correlated) {

  /**
   * One column.
   *
   * @param distinct a guess at how many values it can have
   * @param leads whether rows with a given value can be found without a scan
   * @param sample its values in the sampled rows of its table, for as long as the rows are those of
   *     the table
   */
  record Field(Expr.Column column, double distinct, boolean leads, @Nullable Vector sample) {
    Field(Expr.Column column, double distinct) {
      this(column, distinct, false, null);
    }

    Field at(int position) {
      return new Field(column.at(position), distinct, leads, sample);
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
        : new Field(Algebra.columnFor(localize(expression), position), distinct(expression));
  }

  boolean leadsBy(Expr expression) {
    return expression instanceof Expr.Column column && field(column.index()).leads();
  }

  double distinct(Expr expression) {
    double combinations =
        expression instanceof Aggregate || expression instanceof WindowCall
            ? rows
            : Expr.columnsOf(List.of(expression)).stream()
                .mapToDouble(position -> field(position).distinct())
                .reduce(1, (left, right) -> left * right);
    return Math.max(
        1,
        Math.min(rows, expression instanceof Expr.Column ? combinations : Math.sqrt(combinations)));
  }

  /** Returns a guess at how many different rows of these values there are. */
  double distinct(List<Expr> expressions) {
    return Math.min(
        rows,
        expressions.stream().mapToDouble(this::distinct).reduce(1, (left, right) -> left * right));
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
            rows * new Selectivity(this).of(conditions),
            conditions);
  }

  /** Says that its rows are no longer those of a table, which a filter could reach. */
  Lowered derived() {
    Map<Integer, Field> plain = new HashMap<>(fields);
    plain.replaceAll(
        (position, field) -> new Field(field.column(), Math.min(rows, field.distinct())));
    return new Lowered(plan, plain, rows, correlated);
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
