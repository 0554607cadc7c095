package basalt.transfer;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How the copy of a row differs from its source.
 *
 * @param missing the versions that only the source has
 * @param extra those that only the copy has
 */
record RowDifference(List<Cell> missing, List<Cell> extra) {
  static final RowDifference NONE = new RowDifference(List.of(), List.of());

  /**
   * Leaves out the columns that changed in the source between reads before and after the copy's.
   */
  static RowDifference between(List<Cell> before, List<Cell> copy, List<Cell> after) {
    Set<List<Bytes>> changed =
        Stream.concat(without(before, after), without(after, before))
            .map(RowDifference::columnOf)
            .collect(Collectors.toSet());
    return new RowDifference(
        without(before, copy).filter(cell -> !changed.contains(columnOf(cell))).toList(),
        without(copy, before).filter(cell -> !changed.contains(columnOf(cell))).toList());
  }

  private static Stream<Cell> without(List<Cell> cells, List<Cell> others) {
    Set<Cell> left = new HashSet<>(others);
    return cells.stream().filter(cell -> !left.contains(cell));
  }

  private static List<Bytes> columnOf(Cell cell) {
    return List.of(cell.family(), cell.qualifier());
  }

  boolean isEmpty() {
    return missing.isEmpty() && extra.isEmpty();
  }

  RowDifference sharedWith(RowDifference other) {
    return new RowDifference(
        missing.stream().filter(new HashSet<>(other.missing)::contains).toList(),
        extra.stream().filter(new HashSet<>(other.extra)::contains).toList());
  }

  /** Returns the puts and markers that end it. */
  List<Cell> remedy() {
    // A put replaces the version of its timestamp, and a marker would hide both.
    List<Cell> replaced = missing.stream().map(RowDifference::markerOf).toList();
    return Stream.concat(
            without(extra.stream().map(RowDifference::markerOf).toList(), replaced),
            missing.stream())
        .toList();
  }

  private static Cell markerOf(Cell put) {
    return new Cell(
        put.row(),
        put.family(),
        put.qualifier(),
        put.timestamp(),
        CellType.DELETE_VERSION,
        Bytes.EMPTY);
  }

  /** Names one cell of it. */
  String describe() {
    return missing.isEmpty()
        ? "Only Basalt has " + RowComparison.describe(extra.get(0)) + "."
        : "Only HBase has " + RowComparison.describe(missing.get(0)) + ".";
  }
}
