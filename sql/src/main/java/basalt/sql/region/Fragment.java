package basalt.sql.region;

import basalt.api.Bytes;
import basalt.api.Selection;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.exec.Batches;
import basalt.sql.exec.Execution;
import basalt.sql.exec.GivenBatches;
import basalt.sql.exec.Plan;
import basalt.sql.exec.RegionWork;
import basalt.sql.exec.RowLimit;
import basalt.sql.exec.SortPlan;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Ordering;
import basalt.sql.expr.Portable;
import basalt.sql.range.Intervals;
import basalt.sql.range.SkipScan;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlType;
import basalt.sql.value.Unpacker;
import basalt.sql.vector.KeyFilter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What each region does for a query: it reads rows, keeps those that pass a filter, and then groups
 * them, or finds their first few in some order, or passes them on.
 *
 * @param readsAllFamilies whether a row counts that has cells only in families that are not needed
 * @param sieves rows that fail one may be left out
 * @param outputs of the table's columns
 * @param grouping of the outputs
 * @param order of the outputs
 * @param limit the most rows that can matter
 * @param keepsOrder whether rows that are passed on must come in the order of their keys
 */
public record Fragment(
    List<ColumnDef> columns,
    boolean readsAllFamilies,
    SkipScan skip,
    boolean reversed,
    Expr filter,
    List<Sieve> sieves,
    List<Expr> outputs,
    Optional<RegionWork> grouping,
    List<Ordering> order,
    long limit,
    boolean keepsOrder) {
  /** The values that the other side of a join has for a column. */
  public record Sieve(int column, KeyFilter values) {}

  public int width() {
    return grouping.map(RegionWork::width).orElse(outputs.size());
  }

  /** Whether its rows may be used as they come. */
  boolean streams() {
    return grouping.isEmpty() && order.isEmpty();
  }

  boolean streamsInOrder() {
    return streams() && keepsOrder;
  }

  /** Returns it with the row's key as one more output. */
  Fragment withKey() {
    List<Expr> more = new ArrayList<>(outputs);
    more.add(new Expr.Column(columns.size(), SqlType.VARBINARY, "key"));
    return with(more, grouping);
  }

  Fragment with(List<Expr> newOutputs, Optional<RegionWork> newGrouping) {
    return new Fragment(
        columns,
        readsAllFamilies,
        skip,
        reversed,
        filter,
        sieves,
        newOutputs,
        newGrouping,
        order,
        limit,
        keepsOrder);
  }

  boolean contains(Predicate<Expr> test) {
    return Stream.of(List.of(filter), outputs, Ordering.keys(order))
        .flatMap(List::stream)
        .anyMatch(expression -> expression.contains(test));
  }

  BitSet neededColumns() {
    BitSet needed = Expr.columnsOf(outputs);
    filter.addColumnsTo(needed);
    sieves.forEach(sieve -> needed.set(sieve.column));
    return needed;
  }

  List<ColumnDef> neededOfTable() {
    return neededColumns().stream()
        .filter(position -> position < columns.size())
        .mapToObj(columns::get)
        .toList();
  }

  /** Adds the families that it reads to a selection. */
  Selection select(Selection.Builder view) {
    if (!readsAllFamilies) {
      StoredRow.familiesOf(neededOfTable()).forEach(view::family);
    }
    return view.build();
  }

  /** Returns what it makes of the outputs of the rows that passed the filter. */
  Batches over(Batches scan, Execution execution) {
    Plan rows = new GivenBatches(outputs.size(), () -> scan);
    if (grouping.isPresent()) {
      return grouping.get().run(rows, execution);
    }
    RowLimit cut = RowLimit.first(limit);
    return order.isEmpty()
        ? scan
        : cut.apply(new SortPlan(rows, order, cut, false)).openBatches(execution);
  }

  Bytes pack() {
    Packer out = new Packer().list(columns, ColumnDef::pack).flag(readsAllFamilies);
    Portable.pack(filter, out.list(skip.fields(), Intervals::pack).flag(reversed));
    out.list(sieves, (sieve, each) -> sieve.values.pack(each.count(sieve.column)));
    out.list(outputs, Portable::pack).flag(grouping.isPresent());
    grouping.ifPresent(work -> work.pack(out));
    return out.list(order, Ordering::pack).count(limit).flag(keepsOrder).toBytes();
  }

  static Fragment unpack(Unpacker in) {
    return new Fragment(
        in.list(ColumnDef::unpack),
        in.flag(),
        new SkipScan(in.list(Intervals::unpack)),
        in.flag(),
        Portable.unpack(in),
        in.list(each -> new Sieve(each.count(), KeyFilter.unpack(each))),
        in.list(Portable::unpack),
        in.flag() ? Optional.of(RegionWork.unpack(in)) : Optional.empty(),
        in.list(Ordering::unpack),
        in.longCount(),
        in.flag());
  }
}
