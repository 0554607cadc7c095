package basalt.sql.plan;

import static java.util.Objects.requireNonNull;

import basalt.sql.exec.RowLimit;
import basalt.sql.exec.WindowCall;
import basalt.sql.expr.Accumulator;
import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.expr.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Optionality;

/** What rows a query means, before any choice of how to get them. Immutable. */
public final class Algebra {
  private static final int MAX_NAME_LENGTH = 60;

  final RelNode node;
  private final List<Expr.Column> columns;

  Algebra(RelNode node, List<? extends Expr> outputs) {
    this.node = node;
    this.columns =
        IntStream.range(0, outputs.size()).mapToObj(i -> columnFor(outputs.get(i), i)).toList();
  }

  /** Its columns have no types or names, which lowering gives back. */
  static Algebra of(RelNode node) {
    return new Algebra(
        node,
        IntStream.range(0, node.getRowType().getFieldCount()).mapToObj(Rexes::column).toList());
  }

  static Accumulator accumulatorOf(AggregateCall call) {
    return Accumulator.valueOf(call.getAggregation().getName());
  }

  static Aggregate aggregateOf(AggregateCall call) {
    return Aggregate.of(accumulatorOf(call), Rexes.column(call.getArgList().get(0)));
  }

  /** Returns the column that holds the values of an expression. */
  public static Expr.Column columnFor(Expr expression, int position) {
    String text = expression.toString();
    return new Expr.Column(
        position,
        expression.type(),
        text.length() > MAX_NAME_LENGTH ? text.substring(0, MAX_NAME_LENGTH) + "..." : text);
  }

  public List<Expr.Column> columns() {
    return columns;
  }

  public int width() {
    return columns.size();
  }

  public Algebra filter(Expr condition) {
    Map<Boolean, List<Expr>> parts =
        Logic.AND.split(condition).stream().collect(Collectors.partitioningBy(Expr::isVolatile));
    Algebra steady = filterBy(requireNonNull(parts.get(false)));
    List<Expr> changing = requireNonNull(parts.get(true));
    return changing.isEmpty() ? steady : steady.fenced().filterBy(changing).fenced();
  }

  Algebra filterBy(List<Expr> conditions) {
    return conditions.isEmpty()
        ? this
        : new Algebra(LogicalFilter.create(node, Rexes.condition(Logic.all(conditions))), columns);
  }

  /** What has another value each time must be neither repeated nor moved. */
  private Algebra fenced() {
    return step(new OpaqueOperator.Sort(List.of(), RowLimit.NONE), columns);
  }

  private Algebra step(OpaqueOperator.Work work, List<? extends Expr> outputs) {
    return new Algebra(
        new OpaqueOperator(node.getCluster(), work, outputs.size(), List.of(node)), outputs);
  }

  public Algebra project(List<? extends Expr> outputs) {
    Algebra projected =
        new Algebra(
            LogicalProject.create(
                node,
                List.of(),
                outputs.stream().map(Rexes::value).toList(),
                Rexes.rowType(outputs.size()),
                Set.of()),
            outputs);
    return outputs.stream().anyMatch(Expr::isVolatile) ? projected.fenced() : projected;
  }

  /** Its columns are this one's and then the other's. The unmatched rows of a kept side stay. */
  public Algebra join(boolean keepsLeft, Algebra right, boolean keepsRight, Expr condition) {
    JoinRelType type =
        keepsLeft
            ? (keepsRight ? JoinRelType.FULL : JoinRelType.LEFT)
            : keepsRight ? JoinRelType.RIGHT : JoinRelType.INNER;
    return join(type, right, condition);
  }

  Algebra join(JoinRelType type, Algebra right, Expr condition) {
    return new Algebra(
        LogicalJoin.create(node, right.node, List.of(), Rexes.condition(condition), Set.of(), type),
        type.projectsRight() ? concat(columns, right.columns) : columns);
  }

  /** Returns a row for each group: its keys, then its aggregates, none of which is DISTINCT. */
  public Algebra group(List<? extends Expr> keys, List<Aggregate> aggregates) {
    Algebra input = project(concat(keys, aggregates.stream().map(Aggregate::argument).toList()));
    List<AggregateCall> calls = new ArrayList<>();
    for (Aggregate aggregate : aggregates) {
      calls.add(
          AggregateCall.create(
              new Accumulating(aggregate.accumulator()),
              false,
              false,
              false,
              List.of(),
              List.of(keys.size() + calls.size()),
              -1,
              null,
              RelCollations.EMPTY,
              Rexes.ANY,
              null));
    }
    return new Algebra(
        LogicalAggregate.create(
            input.node, List.of(), ImmutableBitSet.range(keys.size()), null, calls),
        concat(keys, aggregates));
  }

  public Algebra distinct() {
    return group(columns, List.of());
  }

  /** Adds the columns of functions that share one window. */
  public Algebra window(List<WindowCall> functions) {
    return step(new OpaqueOperator.Window(functions), concat(columns, functions));
  }

  public Algebra sort(List<Ordering> order, RowLimit cut) {
    return order.isEmpty() && cut.equals(RowLimit.NONE)
        ? this
        : step(new OpaqueOperator.Sort(order, cut), columns);
  }

  /** Returns the rows of all inputs, whose columns have the same types. */
  public static Algebra union(List<Algebra> inputs) {
    return inputs.size() == 1
        ? inputs.get(0)
        : new Algebra(
            LogicalUnion.create(inputs.stream().map(input -> input.node).toList(), true),
            inputs.get(0).columns);
  }

  public static List<Expr> concat(List<? extends Expr> first, List<? extends Expr> second) {
    return Stream.<Expr>concat(first.stream(), second.stream()).toList();
  }

  /** An accumulator, under its name. */
  private static final class Accumulating extends SqlAggFunction {
    Accumulating(Accumulator accumulator) {
      super(
          accumulator.name(),
          null,
          SqlKind.OTHER_FUNCTION,
          ReturnTypes.explicit(Rexes.ANY),
          null,
          null,
          SqlFunctionCategory.SYSTEM,
          false,
          false,
          Optionality.FORBIDDEN);
    }
  }
}
