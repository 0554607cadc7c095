package basalt.sql.plan;

import static java.util.Objects.requireNonNull;

import basalt.sql.access.TableRead;
import basalt.sql.access.TableSource;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.exec.Plan;
import basalt.sql.exec.RowLimit;
import basalt.sql.exec.UnionPlan;
import basalt.sql.exec.WindowCall;
import basalt.sql.exec.WindowPlan;
import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.expr.Ordering;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalUnion;

/** Gives each node of the algebra its operators. A column that nothing needs is never read. */
final class Lowering {
  private final Function<TableSource, TableSample> samples;

  private final boolean keepsOrder;

  /** Takes whether joins are to stay in the order in which they are written. */
  Lowering(Function<TableSource, TableSample> samples, boolean keepsOrder) {
    this.samples = samples;
    this.keepsOrder = keepsOrder;
  }

  boolean keepsOrder() {
    return keepsOrder;
  }

  Lowered lower(RelNode node, BitSet needed) {
    if (node instanceof LogicalProject project) {
      Map<Integer, Expr> outputs = new HashMap<>();
      needed.stream()
          .forEach(
              position -> outputs.put(position, Rexes.toExpr(project.getProjects().get(position))));
      return lower(project.getInput(), Expr.columnsOf(outputs.values()))
          .project(needed, position -> requireNonNull(outputs.get(position)));
    }
    if (node instanceof LogicalFilter filter) {
      List<Expr> conditions = Logic.AND.split(Rexes.toExpr(filter.getCondition()));
      return Filters.apply(lower(filter.getInput(), with(needed, conditions)), conditions, needed)
          .narrow(needed);
    }
    if (node instanceof LogicalJoin join) {
      return Joins.lower(join, needed, this);
    }
    if (node instanceof LogicalAggregate aggregate) {
      return group(aggregate, needed);
    }
    if (node instanceof LogicalUnion union) {
      return union(union, needed);
    }
    OpaqueOperator.Work work = ((OpaqueOperator) node).work;
    if (work instanceof OpaqueOperator.Read read) {
      return read(read.source(), needed);
    }
    if (work instanceof OpaqueOperator.Given given) {
      Map<Integer, Lowered.Field> fields = new HashMap<>();
      given
          .columns()
          .forEach(column -> fields.put(column.index(), new Lowered.Field(column, given.rows())));
      return new Lowered(given.plan(), fields, given.rows(), given.isCorrelated()).narrow(needed);
    }
    return work instanceof OpaqueOperator.Sort sort
        ? sort(node.getInput(0), sort, needed)
        : window(node.getInput(0), ((OpaqueOperator.Window) work).functions(), needed);
  }

  static BitSet with(BitSet needed, List<? extends Expr> expressions) {
    BitSet more = (BitSet) needed.clone();
    expressions.forEach(expression -> expression.addColumnsTo(more));
    return more;
  }

  private Lowered read(TableSource source, BitSet needed) {
    TableSample sample = samples.apply(source);
    double rows = sample.rows();
    source.expectRows(rows);
    List<ColumnDef> defined = source.relation().columns();
    List<Expr.Column> columns = source.columns();
    List<Expr> outputs = new ArrayList<>();
    Map<Integer, Lowered.Field> fields = new HashMap<>();
    for (int position : needed.stream().toArray()) {
      TableSample.Column sampled =
          position < defined.size() ? sample.columns().get(defined.get(position)) : null;
      double distinct =
          source.isUnique(position) ? rows : sampled == null ? Math.sqrt(rows) : sampled.distinct();
      fields.put(
          position,
          new Lowered.Field(
              columns.get(position).at(outputs.size()),
              distinct,
              source.leadsKeyOrIndex(position),
              sampled == null ? null : sampled.values()));
      outputs.add(columns.get(position));
    }
    return new Lowered(TableRead.of(source, outputs), fields, rows, false);
  }

  private Lowered group(LogicalAggregate node, BitSet needed) {
    List<Expr> keys = node.getGroupSet().asList().stream().<Expr>map(Rexes::column).toList();
    SortedMap<Integer, Aggregate> aggregates = new TreeMap<>();
    for (int i = needed.nextSetBit(keys.size()); i >= 0; i = needed.nextSetBit(i + 1)) {
      aggregates.put(i, Algebra.aggregateOf(node.getAggCallList().get(i - keys.size())));
    }
    Lowered input =
        lower(
            node.getInput(),
            Expr.columnsOf(Algebra.concat(keys, List.copyOf(aggregates.values()))));
    Map<Integer, Lowered.Field> fields = new HashMap<>();
    keys.forEach(key -> fields.put(fields.size(), input.fieldFor(key, fields.size())));
    aggregates.forEach(
        (position, aggregate) -> fields.put(position, input.fieldFor(aggregate, fields.size())));
    Plan plan =
        input
            .plan()
            .group(
                input.localize(keys),
                aggregates.values().stream()
                    .map(each -> (Aggregate) input.localize(each))
                    .toList());
    Lowered groups = new Lowered(plan, fields, input.distinct(keys), input.correlated());
    return groups.derived().narrow(needed);
  }

  private Lowered union(LogicalUnion node, BitSet needed) {
    List<Lowered> inputs =
        node.getInputs().stream().map(input -> lower(input, needed).inOrder(needed)).toList();
    double rows = inputs.stream().mapToDouble(Lowered::rows).sum();
    Map<Integer, Lowered.Field> fields = new HashMap<>();
    inputs
        .get(0)
        .fields()
        .forEach(
            (position, field) ->
                fields.put(
                    position,
                    new Lowered.Field(
                        field.column(),
                        inputs.stream()
                            .mapToDouble(input -> input.field(position).distinct())
                            .max()
                            .orElseThrow())));
    return new Lowered(
        new UnionPlan(fields.size(), inputs.stream().map(Lowered::plan).toList()),
        fields,
        rows,
        inputs.stream().anyMatch(Lowered::correlated));
  }

  private Lowered sort(RelNode node, OpaqueOperator.Sort sort, BitSet needed) {
    List<Expr> keys = Ordering.keys(sort.order());
    Lowered input = lower(node, with(needed, keys));
    if (keys.isEmpty() && sort.cut().equals(RowLimit.NONE)) {
      return input;
    }
    double rows =
        sort.cut().limit() instanceof Expr.Constant limit && !limit.value().isNull()
            ? (double) limit.value().number
            : input.rows();
    Plan plan = input.plan().sort(Ordering.map(sort.order(), input::localize), sort.cut());
    return input.with(plan, Math.min(rows, input.rows()), keys).derived().narrow(needed);
  }

  private Lowered window(RelNode node, List<WindowCall> functions, BitSet needed) {
    int width = node.getRowType().getFieldCount();
    Lowered input = lower(node, with(needed.get(0, width), functions));
    Map<Integer, Lowered.Field> fields = new HashMap<>(input.fields());
    for (int i = 0; i < functions.size(); i++) {
      fields.put(width + i, input.fieldFor(functions.get(i), input.plan().width() + i));
    }
    Plan plan =
        WindowPlan.of(
            input.plan(),
            functions.stream().map(function -> (WindowCall) input.localize(function)).toList());
    return new Lowered(plan, fields, input.rows(), input.correlated())
        .with(plan, input.rows(), functions)
        .derived()
        .narrow(needed);
  }
}
