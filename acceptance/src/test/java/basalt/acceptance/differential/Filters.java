package basalt.acceptance.differential;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.BinaryPrefixComparator;
import org.apache.hadoop.hbase.filter.BitComparator;
import org.apache.hadoop.hbase.filter.ByteArrayComparable;
import org.apache.hadoop.hbase.filter.ColumnCountGetFilter;
import org.apache.hadoop.hbase.filter.ColumnPaginationFilter;
import org.apache.hadoop.hbase.filter.ColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.ColumnRangeFilter;
import org.apache.hadoop.hbase.filter.ColumnValueFilter;
import org.apache.hadoop.hbase.filter.DependentColumnFilter;
import org.apache.hadoop.hbase.filter.FamilyFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.FuzzyRowFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.MultipleColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.PrefixFilter;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueExcludeFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.filter.SkipFilter;
import org.apache.hadoop.hbase.filter.SubstringComparator;
import org.apache.hadoop.hbase.filter.TimestampsFilter;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.filter.WhileMatchFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Pair;

/** Draws filters for one read. */
final class Filters {
  private final Dice dice;
  private final boolean reversed;
  private final boolean maySkipVersions;
  private boolean misleadsHbase;

  /** A filter, and the plain test of a cell that it equals; null if it depends on other cells. */
  record Drawn(Filter filter, Predicate<Cell> keeps) {}

  /** Seeking over versions is left out where it would uncover those past the family's limit. */
  Filters(Dice dice, boolean reversed, boolean maySkipVersions) {
    this.dice = dice;
    this.reversed = reversed;
    this.maySkipVersions = maySkipVersions;
  }

  /** Whether HBase is known to err or hang on what has been drawn. */
  boolean misleadsHbase() {
    return misleadsHbase;
  }

  Drawn draw() {
    return switch (dice.below(10)) {
      case 0, 1, 2, 3, 4 -> tree(2, () -> dice.oneIn(2) ? byCell() : new Drawn(byRow(), null));
      default -> tree(2, () -> dice.oneIn(2) ? byCell() : byKey());
    };
  }

  /** Filters that end a read. Each region starts them afresh, so a scan would depend on splits. */
  Drawn drawForGet() {
    return new Drawn(
        dice.oneIn(2)
            ? new WhileMatchFilter(byCell().filter)
            : new ColumnCountGetFilter(dice.below(5)),
        null);
  }

  private Drawn tree(int depth, Supplier<Drawn> leaf) {
    if (depth == 0 || dice.oneIn(3)) {
      return leaf.get();
    }
    List<Drawn> members = dice.several(3, () -> tree(depth - 1, leaf));
    boolean all = dice.oneIn(2);
    Filter list =
        new FilterList(
            all ? FilterList.Operator.MUST_PASS_ALL : FilterList.Operator.MUST_PASS_ONE,
            members.stream().map(Drawn::filter).toList());
    return new Drawn(
        list,
        members.stream().anyMatch(member -> member.keeps == null)
            ? null
            : members.stream()
                .map(Drawn::keeps)
                .reduce(all ? Predicate::and : Predicate::or)
                .orElseThrow());
  }

  /** Filters that seek to rows. */
  private Drawn byKey() {
    byte[] low = dice.row();
    switch (dice.below(3)) {
      case 0 -> {
        byte[] prefix = Arrays.copyOf(low, 1 + dice.below(2));
        return new Drawn(
            new PrefixFilter(prefix), cell -> Bytes.startsWith(CellUtil.cloneRow(cell), prefix));
      }
      case 1 -> {
        misleadsHbase |= reversed;
        return new Drawn(
            new FuzzyRowFilter(List.of(new Pair<>(Arrays.copyOf(low, 2), new byte[] {1, 0}))),
            cell -> CellUtil.cloneRow(cell)[1] == low[1]);
      }
      default -> {
        List<MultiRowRangeFilter.RowRange> ranges = dice.several(2, this::rowRange);
        return new Drawn(
            new MultiRowRangeFilter(new ArrayList<>(ranges)),
            cell -> ranges.stream().anyMatch(range -> range.contains(CellUtil.cloneRow(cell))));
      }
    }
  }

  private MultiRowRangeFilter.RowRange rowRange() {
    byte[] start = dice.row();
    return new MultiRowRangeFilter.RowRange(
        start, dice.oneIn(2), new byte[] {(byte) (start[0] + 1), dice.row()[0]}, dice.oneIn(2));
  }

  /** Filters that need nothing but the cell. */
  private Drawn byCell() {
    byte[] qualifier = dice.qualifier();
    return switch (dice.below(8)) {
      case 0 -> comparing(RowFilter::new, dice.row(), CellUtil::cloneRow);
      case 1 -> comparing(FamilyFilter::new, dice.family(), CellUtil::cloneFamily);
      case 2 -> comparing(QualifierFilter::new, qualifier, CellUtil::cloneQualifier);
      case 3 -> comparing(ValueFilter::new, dice.value(), CellUtil::cloneValue);
      case 4 ->
          seekingColumns(
              new ColumnPrefixFilter(qualifier), name -> Bytes.startsWith(name, qualifier));
      case 5 ->
          seekingColumns(
              new MultipleColumnPrefixFilter(new byte[][] {toBytes("pq"), toBytes("r")}),
              name -> Set.of("pq", "r").contains(Bytes.toString(name)));
      case 6 -> {
        byte[] max = dice.qualifier();
        yield seekingColumns(
            new ColumnRangeFilter(qualifier, false, max, true),
            name -> Bytes.compareTo(name, qualifier) > 0 && Bytes.compareTo(name, max) <= 0);
      }
      default -> {
        List<Long> stamps = dice.several(6, dice::timestamp);
        boolean seeks = maySkipVersions && dice.oneIn(2);
        // HBase seeks past delete markers too.
        misleadsHbase |= seeks;
        yield new Drawn(
            new TimestampsFilter(stamps, seeks), cell -> stamps.contains(cell.getTimestamp()));
      }
    };
  }

  /** In a reversed scan, HBase orders its hints backwards even within a row. */
  private Drawn seekingColumns(Filter filter, Predicate<byte[]> keeps) {
    misleadsHbase |= reversed;
    return new Drawn(filter, cell -> keeps.test(CellUtil.cloneQualifier(cell)));
  }

  private Drawn comparing(
      BiFunction<CompareOperator, ByteArrayComparable, Filter> kind,
      byte[] operand,
      Function<Cell, byte[]> part) {
    CompareOperator operator = dice.operator();
    ByteArrayComparable comparator = comparator(operand);
    return new Drawn(
        kind.apply(operator, comparator),
        cell -> holds(operator, -comparator.compareTo(part.apply(cell))));
  }

  private ByteArrayComparable comparator(byte[] operand) {
    return switch (dice.below(8)) {
      case 0 -> new BinaryPrefixComparator(operand);
      case 1 -> new SubstringComparator(dice.of("y", "q", "A"));
      case 2 -> new RegexStringComparator(dice.of("^[a-c]{2}$", "(x|q).", "^$"));
      case 3 -> new BitComparator(operand, dice.of(BitComparator.BitwiseOp.values()));
      default -> new BinaryComparator(operand);
    };
  }

  /** Filters whose verdict depends on the row's other cells, or that change cells. */
  private Filter byRow() {
    return switch (dice.below(9)) {
      case 0 -> new FirstKeyOnlyFilter();
      case 1 -> new KeyOnlyFilter(dice.oneIn(2));
      case 2 -> new ColumnPaginationFilter(dice.below(4), dice.below(3));
      case 3 -> {
        misleadsHbase |= reversed;
        yield new ColumnPaginationFilter(dice.below(4), dice.qualifier());
      }
      case 4 ->
          new SkipFilter(
              new ValueFilter(CompareOperator.NOT_EQUAL, new BinaryComparator(dice.value())));
      case 5 -> new DependentColumnFilter(dice.family(), dice.qualifier(), dice.oneIn(2));
      case 6 ->
          new ColumnValueFilter(dice.family(), dice.qualifier(), dice.operator(), dice.value());
      default -> {
        SingleColumnValueFilter filter =
            dice.oneIn(3)
                ? new SingleColumnValueExcludeFilter(
                    dice.family(), dice.qualifier(), dice.operator(), dice.value())
                : new SingleColumnValueFilter(
                    dice.family(), dice.qualifier(), dice.operator(), dice.value());
        filter.setFilterIfMissing(dice.oneIn(2));
        filter.setLatestVersionOnly(dice.oneIn(2));
        yield filter;
      }
    };
  }

  static boolean holds(CompareOperator operator, int order) {
    return switch (operator) {
      case LESS -> order < 0;
      case LESS_OR_EQUAL -> order <= 0;
      case EQUAL -> order == 0;
      case NOT_EQUAL -> order != 0;
      case GREATER_OR_EQUAL -> order >= 0;
      case GREATER -> order > 0;
      case NO_OP -> false;
    };
  }
}
