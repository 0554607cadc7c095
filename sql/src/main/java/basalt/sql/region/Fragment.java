package basalt.sql.region;

import basalt.api.Bytes;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.exec.GroupPlan;
import basalt.sql.exec.Plan;
import basalt.sql.exec.RowLimit;
import basalt.sql.exec.SortPlan;
import basalt.sql.expr.Accumulator;
import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Ordering;
import basalt.sql.expr.Portable;
import basalt.sql.range.Intervals;
import basalt.sql.range.SkipScan;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlType;
import basalt.sql.value.Unpacker;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What each region does for a query: it reads rows, keeps those that pass a filter, and then groups
 * them, or finds their first few in some order, or passes them on in key order.
 *
 * @param readsAllFamilies whether a row counts that has cells only in families that are not needed
 * @param outputs of the table's columns; if there are aggregates or it {@code isGrouped}, the keys
 * @param order of the outputs
 * @param limit the most rows that can matter
 */
public record Fragment(
    List<ColumnDef> columns,
    boolean readsAllFamilies,
    SkipScan skip,
    boolean reversed,
    Expr filter,
    List<Expr> outputs,
    boolean isGrouped,
    List<Aggregate> aggregates,
    List<Ordering> order,
    long limit) {
  public int width() {
    return outputs.size() + aggregates.size();
  }

  /** Whether its rows come in key order, and may be used as they come. */
  boolean streams() {
    return !isGrouped && order.isEmpty();
  }

  /** Returns it with the row's key as one more output. */
  Fragment withKey() {
    List<Expr> more = new ArrayList<>(outputs);
    more.add(new Expr.Column(columns.size(), SqlType.VARBINARY, "key"));
    return new Fragment(
        columns,
        readsAllFamilies,
        skip,
        reversed,
        filter,
        more,
        isGrouped,
        aggregates,
        order,
        limit);
  }

  boolean contains(Predicate<Expr> test) {
    return Stream.of(List.of(filter), outputs, aggregates, Ordering.keys(order))
        .flatMap(List::stream)
        .anyMatch(expression -> expression.contains(test));
  }

  BitSet neededColumns() {
    BitSet needed = Expr.columnsOf(outputs);
    filter.addColumnsTo(needed);
    aggregates.forEach(aggregate -> aggregate.addColumnsTo(needed));
    return needed;
  }

  /** Returns what it makes of the rows that passed the filter. */
  Plan over(Plan rows) {
    if (isGrouped) {
      return new GroupPlan(rows, outputs, aggregates, true);
    }
    Plan projected = rows.project(outputs);
    return RowLimit.first(limit)
        .apply(
            order.isEmpty()
                ? projected
                : new SortPlan(projected, order, RowLimit.first(limit), false));
  }

  Bytes pack() {
    Packer out = new Packer().list(columns, ColumnDef::pack).flag(readsAllFamilies);
    Portable.pack(filter, out.list(skip.fields(), Intervals::pack).flag(reversed));
    out.list(outputs, Portable::pack).flag(isGrouped);
    out.list(
        aggregates,
        (aggregate, each) ->
            Portable.pack(aggregate.argument(), each.choice(aggregate.accumulator())));
    return out.list(order, Ordering::pack).count(limit).toBytes();
  }

  static Fragment unpack(Unpacker in) {
    return new Fragment(
        in.list(ColumnDef::unpack),
        in.flag(),
        new SkipScan(in.list(Intervals::unpack)),
        in.flag(),
        Portable.unpack(in),
        in.list(Portable::unpack),
        in.flag(),
        in.list(each -> Aggregate.of(each.choice(Accumulator.class), Portable.unpack(each))),
        in.list(Ordering::unpack),
        in.longCount());
  }
}
