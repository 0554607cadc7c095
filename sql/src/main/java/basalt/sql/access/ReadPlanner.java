package basalt.sql.access;

import basalt.api.KeyRange;
import basalt.api.Selection;
import basalt.sql.exec.Execution;
import basalt.sql.exec.Explanation;
import basalt.sql.exec.GroupPlan;
import basalt.sql.exec.Plan;
import basalt.sql.exec.RegionWork;
import basalt.sql.exec.RowLimit;
import basalt.sql.exec.Rows;
import basalt.sql.exec.SortPlan;
import basalt.sql.exec.WantedValues;
import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Ordering;
import basalt.sql.range.Constraints;
import basalt.sql.range.KeySpans;
import basalt.sql.range.SkipScan;
import basalt.sql.region.Fragment;
import basalt.sql.region.RegionsPlan;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Turns a {@link TableRead} into operators, once the values in its expressions are known. */
final class ReadPlanner {
  private final TableRead read;
  private final TableSource source;
  private final UnaryOperator<Expr> fold;
  private final Expr filter;
  private final ReadNeeds needs;
  private final boolean isObserved;
  private final boolean isOfPresent;
  private final List<Map.Entry<Integer, WantedValues.Known>> sifted = new ArrayList<>();

  ReadPlanner(TableRead read, Execution execution, UnaryOperator<Expr> fold) {
    this.read = read;
    this.source = read.source();
    this.fold = fold;
    this.isObserved = source.isObserved(execution);
    this.isOfPresent = execution.view().isOfPresent();
    this.filter = fold.apply(read.filter());
    BitSet columns = read.neededColumns(filter);
    Constraints constraints = Constraints.of(source.withFormulas(filter), source::searchable);
    // Later fields of a key are worth looking up only once its first is narrowed.
    for (TableRead.Wanted wanted :
        read.wanted().stream()
            .sorted(Comparator.comparing(each -> !source.leadsKeyOrIndex(each.column())))
            .toList()) {
      WantedValues.Known known = wanted.values().in(execution).orElse(null);
      if (known != null) {
        constraints = narrow(constraints, wanted.column(), known);
      }
    }
    List<Ordering> order =
        Ordering.map(
            read.order(),
            key ->
                source.withFormulas(key.mapColumns(column -> read.outputs().get(column.index()))));
    this.needs = new ReadNeeds(source, constraints, columns, order, read.cut().end(execution));
  }

  /** Few values are looked up. For more, regions scan and leave out the other rows. */
  private Constraints narrow(Constraints constraints, int position, WantedValues.Known known) {
    boolean canSeek =
        source.searchable(position) != null
            && (source.leadsKeyOrIndex(position)
                || constraints.on(source.keyPositions[0]).isPoints());
    Optional<List<Value>> values = canSeek ? known.list(source.mostLookups()) : Optional.empty();
    if (values.isEmpty()) {
      sifted.add(Map.entry(position, known));
      return constraints;
    }
    Expr column = source.columns().get(position);
    List<Expr> listed =
        values.get().stream().<Expr>map(value -> new Expr.Constant(value, column.type())).toList();
    return constraints.and(Constraints.among(List.of(column), listed, source::searchable));
  }

  Plan plan() {
    // A region that is asked for no rows would never get any further.
    if (needs.limit() == 0) {
      return nothing("IS NEEDED");
    }
    // A get or scan leaves out what the user may not read, and so may miss rows. Regions do not.
    boolean mayFetch = source.relation.isWhollyReadable() && isOfPresent;
    if (mayFetch && !source.hints.allowsPushdown()) {
      return finishHere(FetchPlan.ofAllRows(source, needs.columns()), false);
    }
    KeySpans spans = KeySpans.of(source.relation.key(), source.keyPositions, needs.constraints());
    if (spans.ranges().isEmpty()) {
      return nothing("CAN MATCH");
    }
    Optional<IndexChoice> index =
        source.indexes.isEmpty() || isObserved || !isOfPresent
            ? Optional.empty()
            : IndexChoice.best(needs, spans);
    if (index.isPresent()) {
      return finishHere(
          index.get().plan(needs), index.get().direction() != ReadNeeds.Direction.NEITHER);
    }
    ReadNeeds.Direction direction = needs.directionOfKey();
    if (mayFetch && spans.arePoints() && !source.hasLongerKeys) {
      List<KeyRange> points =
          FetchPlan.inOrder(spans.ranges(), direction == ReadNeeds.Direction.BACKWARD);
      return finishHere(
          FetchPlan.ofKeys(
              source,
              needs.columns(),
              points,
              isObserved ? Selection.ALL : FetchPlan.selectionOfRow(source, needs.columns())),
          direction != ReadNeeds.Direction.NEITHER);
    }
    return inRegions(spans, direction);
  }

  private Plan nothing(String reason) {
    return finishHere(
        new FetchPlan(
            source,
            needs.columns(),
            (table, execution) -> List::of,
            () -> "NO ROW OF " + source.relation + " " + reason),
        true);
  }

  private Plan finishHere(Plan rows, boolean isOrdered) {
    Plan filtered = new Labelled(rows.filter(filter), rows, read.filter());
    if (read.isGrouped()) {
      return filtered.group(read.outputs(), read.aggregates());
    }
    Plan projected = filtered.project(read.outputs());
    return isOrdered || read.order().isEmpty()
        ? projected
        : new SortPlan(projected, read.order(), read.cut(), true);
  }

  private Plan inRegions(KeySpans spans, ReadNeeds.Direction direction) {
    boolean sorts = direction == ReadNeeds.Direction.NEITHER;
    boolean findsTop = sorts && needs.limit() < Long.MAX_VALUE;
    List<Expr> outputs = new ArrayList<>(read.outputs().stream().map(fold).toList());
    List<Ordering> order = new ArrayList<>(findsTop ? Ordering.map(read.order(), fold) : List.of());
    if (findsTop) {
      // Regions answer in any order, so the key settles ties, and pages do not overlap.
      Expr.Column key = source.columns().get(source.relation.columns().size());
      order.add(Ordering.ascending(key.at(outputs.size())));
      outputs.add(key);
    }
    List<Aggregate> aggregates =
        read.aggregates().stream()
            .map(aggregate -> (Aggregate) aggregate.mapOperands(fold))
            .toList();
    boolean readsAllFamilies =
        isObserved
            || source.relation.schema().families().size() == 1
            || new EmptyRow(source.relation)
                .canMatter(filter, read.isGrouped() && outputs.isEmpty() ? aggregates : List.of());
    Fragment fragment =
        new Fragment(
            source.relation.columns(),
            readsAllFamilies,
            SkipScan.of(source.keyPositions, needs.constraints(), spans),
            direction == ReadNeeds.Direction.BACKWARD,
            filter,
            sifted.stream()
                .map(each -> new Fragment.Sieve(each.getKey(), each.getValue().filter()))
                .toList(),
            read.isGrouped() ? GroupPlan.inputsOf(outputs, aggregates) : outputs,
            read.isGrouped()
                ? Optional.of(RegionWork.grouping(outputs.size(), aggregates))
                : Optional.empty(),
            order,
            needs.limit(),
            read.keepsOrder());
    Plan regions =
        new RegionsPlan(
            source.relation.schema(), fragment, spans.ranges(), () -> describe(fragment, spans));
    if (read.isGrouped()) {
      Plan groups = GroupPlan.combining(regions, read.outputs(), read.aggregates());
      return read.keepsOrder() ? groups : groups.unordered();
    }
    if (findsTop) {
      return new SortPlan(regions, order, read.cut(), true)
          .project(
              IntStream.range(0, read.width())
                  .<Expr>mapToObj(i -> new Expr.Column(i, outputs.get(i).type(), ""))
                  .toList());
    }
    return sorts ? new SortPlan(regions, read.order(), RowLimit.NONE, true) : regions;
  }

  private List<String> describe(Fragment fragment, KeySpans spans) {
    int ranges = spans.ranges().size();
    String kind =
        !fragment.skip().fields().isEmpty() || (ranges > 1 && spans.boundFields() > 0)
            ? "SKIP SCAN ON " + ranges + (ranges == 1 ? " RANGE" : " RANGES")
            : spans.boundFields() > 0 ? "RANGE SCAN" : "FULL SCAN";
    int buckets = source.relation.schema().saltBuckets();
    List<String> lines = new ArrayList<>();
    lines.add(
        "PARALLEL %s%s OVER %s%s"
            .formatted(
                fragment.reversed() ? "REVERSE " : "",
                kind,
                source.relation,
                buckets > 0 ? " IN " + buckets + " BUCKETS" : ""));
    if (!read.filter().equals(Expr.Constant.TRUE)) {
      lines.add("SERVER FILTER BY " + read.filter());
    }
    if (read.isGrouped()) {
      lines.add("SERVER " + GroupPlan.describe(read.outputs(), read.aggregates()));
    } else if (!read.outputs().isEmpty()) {
      lines.add("SERVER RETURNS " + Expr.list(read.outputs()));
    }
    if (needs.limit() < Long.MAX_VALUE) {
      lines.add(
          fragment.order().isEmpty()
              ? "SERVER LIMIT " + needs.limit()
              : "SERVER TOP " + needs.limit() + " SORTED BY " + Expr.list(read.order()));
    }
    return lines;
  }

  /** A filter that is explained as it was written, and not with its values folded. */
  private record Labelled(Plan filtered, Plan input, Expr written) implements Plan {
    @Override
    public int width() {
      return filtered.width();
    }

    @Override
    public Rows open(Execution execution) {
      return filtered.open(execution);
    }

    @Override
    public void explain(Explanation explanation) {
      if (written.equals(Expr.Constant.TRUE)) {
        input.explain(explanation);
      } else {
        explanation.add("FILTER BY " + written, List.of(), input);
      }
    }
  }
}
