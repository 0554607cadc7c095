package basalt.bench;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.ColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.filter.SubstringComparator;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.util.Bytes;

/** What a drawn read asks for: as the server is told, and as a model of the answer. */
enum DrawnFilter {
  NONE,
  ONE_COLUMN,
  COLUMN_VALUE,
  EITHER_OF_TWO_VALUES,
  SUBSTRING,
  COLUMN_PREFIX,
  KEYS_ONLY,
  FIRST_KEY;

  /** About one value in 13 is below it. */
  private static final byte[] BOUND = Bytes.toBytes("c");

  private static final String SOUGHT = "qzj";

  Scan narrow(Scan scan, DrawnRows rows) {
    int cell = chosenCell(rows, 0);
    return switch (this) {
      case NONE -> scan;
      case ONE_COLUMN -> scan.addColumn(rows.family(cell), rows.qualifier(cell));
      case COLUMN_VALUE -> scan.setFilter(belowBound(rows, cell));
      case EITHER_OF_TWO_VALUES ->
          scan.setFilter(
              new FilterList(
                  FilterList.Operator.MUST_PASS_ONE,
                  belowBound(rows, cell),
                  belowBound(rows, chosenCell(rows, 1))));
      case SUBSTRING ->
          scan.setFilter(new ValueFilter(CompareOperator.EQUAL, new SubstringComparator(SOUGHT)));
      case COLUMN_PREFIX -> scan.setFilter(new ColumnPrefixFilter(rows.qualifier(cell)));
      case KEYS_ONLY -> scan.setFilter(new KeyOnlyFilter());
      case FIRST_KEY -> scan.setFilter(new FirstKeyOnlyFilter());
    };
  }

  /** Returns the cells of a row that the read must get. */
  List<Cell> answer(DrawnRows rows, int row) {
    List<List<Cell>> cells = rows.visible(row);
    if (cells.isEmpty()) {
      return List.of();
    }
    int chosen = chosenCell(rows, 0);
    Stream<Cell> all = cells.stream().flatMap(List::stream);
    Stream<Cell> kept =
        switch (this) {
          case NONE -> all;
          case ONE_COLUMN -> cells.get(chosen).stream();
          case COLUMN_VALUE -> isBelowBound(cells.get(chosen)) ? all : Stream.empty();
          case EITHER_OF_TWO_VALUES ->
              isBelowBound(cells.get(chosen)) || isBelowBound(cells.get(chosenCell(rows, 1)))
                  ? all
                  : Stream.empty();
          case SUBSTRING ->
              all.filter(cell -> Bytes.toString(CellUtil.cloneValue(cell)).contains(SOUGHT));
          case COLUMN_PREFIX ->
              all.filter(cell -> CellUtil.matchingQualifier(cell, rows.qualifier(chosen)));
          case KEYS_ONLY -> all.map(DrawnFilter::withoutValue);
          case FIRST_KEY -> all.limit(1);
        };
    return kept.toList();
  }

  private static int chosenCell(DrawnRows rows, int number) {
    return new SplittableRandom(2 * rows.shape().seed() + number)
        .split()
        .nextInt(rows.shape().cellsInRow());
  }

  private static Filter belowBound(DrawnRows rows, int cell) {
    return new SingleColumnValueFilter(
        rows.family(cell), rows.qualifier(cell), CompareOperator.LESS, BOUND);
  }

  private static boolean isBelowBound(List<Cell> versions) {
    return Bytes.compareTo(CellUtil.cloneValue(versions.get(0)), BOUND) < 0;
  }

  private static Cell withoutValue(Cell cell) {
    return new KeyValue(
        CellUtil.cloneRow(cell),
        CellUtil.cloneFamily(cell),
        CellUtil.cloneQualifier(cell),
        new byte[0]);
  }
}
