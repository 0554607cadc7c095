package basalt.sql.access;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.KeyRange;
import basalt.api.Row;
import basalt.sql.catalog.Relation;
import basalt.sql.exec.Batches;
import basalt.sql.exec.Execution;
import basalt.sql.exec.Explanation;
import basalt.sql.exec.FilterPlan;
import basalt.sql.exec.GroupPlan;
import basalt.sql.exec.Plan;
import basalt.sql.exec.RegionWork;
import basalt.sql.exec.RowLimit;
import basalt.sql.exec.Rows;
import basalt.sql.exec.Subquery;
import basalt.sql.exec.WantedValues;
import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.expr.Ordering;
import basalt.sql.expr.Portable;
import basalt.sql.range.Constraints;
import basalt.sql.range.KeySpans;
import basalt.sql.region.StoredRow;
import basalt.sql.value.ArrayValues;
import basalt.sql.value.Casts;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A read of one table, which takes in as many of the operators above it as regions can run. The way
 * to the rows depends on the values of the parameters, so it is chosen when the plan opens.
 *
 * @param filter of the table's columns, as are the outputs and aggregates
 * @param outputs if it {@code isGrouped}, the keys
 * @param order of the outputs
 * @param cut only to read less: a plan above applies it
 */
public record TableRead(
    TableSource source,
    Expr filter,
    List<Wanted> wanted,
    List<Expr> outputs,
    boolean isGrouped,
    List<Aggregate> aggregates,
    List<Ordering> order,
    RowLimit cut,
    boolean keepsOrder)
    implements Plan {
  /** The values that the other side of a join has for one of the table's columns. */
  record Wanted(int column, WantedValues values) {}

  public static TableRead of(TableSource source, List<Expr> outputs) {
    return new TableRead(
        source,
        source.restriction(),
        List.of(),
        outputs,
        false,
        List.of(),
        List.of(),
        RowLimit.NONE,
        true);
  }

  @Override
  public int width() {
    return outputs.size() + aggregates.size();
  }

  private boolean isPlain() {
    return !isGrouped && order.isEmpty() && cut.equals(RowLimit.NONE);
  }

  /** Expressions of expressions are not merged, as that could make them grow without bound. */
  private boolean takes(List<? extends Expr> expressions) {
    return isPlain()
        && expressions.stream()
            .allMatch(expression -> Portable.canBe(expression) && !expression.isVolatile())
        && Stream.of(outputs, expressions)
            .anyMatch(list -> list.stream().allMatch(each -> each.operands().isEmpty()));
  }

  private Expr inline(Expr expression) {
    return expression.mapColumns(column -> outputs.get(column.index()));
  }

  @Override
  public Plan filter(Expr condition) {
    Map<Boolean, List<Expr>> parts =
        Logic.AND.split(condition).stream()
            .collect(Collectors.partitioningBy(part -> takes(List.of(part))));
    Expr merged = Logic.all(List.of(filter, inline(Logic.all(requireNonNull(parts.get(true))))));
    Plan read =
        new TableRead(
            source, merged, wanted, outputs, isGrouped, aggregates, order, cut, keepsOrder);
    List<Expr> rest = requireNonNull(parts.get(false));
    return rest.isEmpty() ? read : new FilterPlan(read, Logic.all(rest));
  }

  @Override
  public Plan project(List<Expr> newOutputs) {
    return takes(newOutputs)
        ? new TableRead(
            source,
            filter,
            wanted,
            newOutputs.stream().map(this::inline).toList(),
            false,
            aggregates,
            order,
            cut,
            keepsOrder)
        : Plan.super.project(newOutputs);
  }

  @Override
  public Plan group(List<Expr> keys, List<Aggregate> functions) {
    return takes(Stream.concat(keys.stream(), functions.stream().map(Aggregate::argument)).toList())
        ? new TableRead(
            source,
            filter,
            wanted,
            keys.stream().map(this::inline).toList(),
            true,
            functions.stream().map(function -> (Aggregate) inline(function)).toList(),
            order,
            cut,
            keepsOrder)
        : Plan.super.group(keys, functions);
  }

  @Override
  public Plan sort(List<Ordering> newOrder, RowLimit newCut) {
    return takes(Ordering.keys(newOrder))
        ? newCut.apply(
            new TableRead(
                source, filter, wanted, outputs, false, aggregates, newOrder, newCut, keepsOrder))
        : Plan.super.sort(newOrder, newCut);
  }

  @Override
  public Plan wanting(int column, WantedValues values) {
    if (cut.equals(RowLimit.NONE)
        && column < outputs.size()
        && outputs.get(column) instanceof Expr.Column stored
        && stored.index() < source.relation.columns().size()) {
      List<Wanted> more =
          Stream.concat(wanted.stream(), Stream.of(new Wanted(stored.index(), values)))
              .distinct()
              .toList();
      return new TableRead(
          source, filter, more, outputs, isGrouped, aggregates, order, cut, keepsOrder);
    }
    return this;
  }

  @Override
  public List<Expr.Column> uniqueOrder() {
    return isGrouped && keepsOrder ? GroupPlan.columnsOf(outputs) : List.of();
  }

  @Override
  public Plan unordered() {
    return order.isEmpty() && cut.equals(RowLimit.NONE)
        ? new TableRead(source, filter, wanted, outputs, isGrouped, aggregates, order, cut, false)
        : this;
  }

  /** Returns the keys that the filter names, if they alone decide it, whether or not they exist. */
  public Stream<Bytes> namedKeys(Execution execution) {
    Relation relation = source.relation;
    Expr folded = Portable.fold(filter, execution);
    BitSet columns = Expr.columnsOf(List.of(folded));
    if (!isPlain() || !columns.stream().allMatch(i -> relation.columns().get(i).isKey())) {
      return Stream.empty();
    }
    KeySpans spans =
        KeySpans.of(
            relation.key(), source.keyPositions, Constraints.of(folded, source::searchable));
    StoredRow row = new StoredRow(relation.columns(), relation.key(), columns);
    Evaluator holds = folded.compile(execution);
    return spans.ranges().stream()
        .map(KeyRange::start)
        .filter(
            key ->
                spans.arePoints()
                    && !key.isEmpty()
                    && key.length() <= Cell.MAX_ROW_BYTES
                    && holds.evaluate(row.pointAt(new Row(key, List.of()))).isTrue());
  }

  @Override
  public Rows open(Execution execution) {
    return choose(execution).open(execution);
  }

  @Override
  public boolean isBatched() {
    return true;
  }

  @Override
  public Batches openBatches(Execution execution) {
    return choose(execution).openBatches(execution);
  }

  @Override
  public @Nullable Batches openInRegions(RegionWork work, Execution execution) {
    return isPlain() ? choose(execution).openInRegions(work, execution) : null;
  }

  private Plan choose(Execution execution) {
    return source
        .lookupOf(this)
        .filter(any -> execution.view().isOfPresent())
        .map(lookup -> lookup.plan(execution))
        .orElseGet(
            () ->
                new ReadPlanner(this, execution, expression -> Portable.fold(expression, execution))
                    .plan());
  }

  /** Returns the columns that it reads, given its filter in some form. */
  BitSet neededColumns(Expr condition) {
    BitSet columns = Expr.columnsOf(outputs);
    condition.addColumnsTo(columns);
    aggregates.forEach(aggregate -> aggregate.addColumnsTo(columns));
    return columns;
  }

  /**
   * What only running the query would tell is replaced by a sample, which shows the same way in.
   */
  @Override
  public void explain(Explanation explanation) {
    Execution execution = explanation.execution();
    new ReadPlanner(this, execution, expression -> Portable.fold(sample(expression), execution))
        .plan()
        .explain(explanation);
    for (int column : wanted.stream().map(Wanted::column).distinct().toList()) {
      explanation.add(
          "    NARROWED TO THE VALUES OF %s THAT THE JOIN HOLDS%s"
              .formatted(
                  source.columns().get(column),
                  source.leadsKeyOrIndex(column) ? ", BY LOOKUP IF THEY ARE FEW" : ""),
          List.of());
    }
    Stream.of(List.of(filter), outputs, aggregates)
        .flatMap(List::stream)
        .forEach(explanation::addSubqueries);
  }

  private static Expr sample(Expr expression) {
    if (expression instanceof Subquery
        || (expression instanceof Expr.Slot slot && slot.correlated())) {
      Value value =
          switch (expression.type().family()) {
            case NULL -> Value.NULL;
            case BOOLEAN -> Value.TRUE;
            case TEXT, BINARY -> Value.of("?");
            case ARRAY -> ArrayValues.of(List.of(Value.NULL), expression.type(), new Value());
            default ->
                Casts.cast(Value.of(1), SqlType.INTEGER, expression.type().widened(), new Value());
          };
      return new Expr.Constant(value, expression.type());
    }
    return expression.mapOperands(TableRead::sample);
  }
}
