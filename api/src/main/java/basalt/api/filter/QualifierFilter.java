package basalt.api.filter;

/** Keeps the cells whose qualifier passes the comparison. */
public record QualifierFilter(Comparison comparison) implements ComparingFilter {
  @Override
  public FilterRun start(boolean reversed) {
    Comparison.Check check = comparison.start();
    return new CellTestRun(
        cell -> check.holds(cell.qualifier, cell.qualifierOffset, cell.qualifierLength),
        !isCostly());
  }
}
