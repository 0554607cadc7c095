package basalt.api.filter;

/** Keeps the cells whose value passes the comparison. */
public record ValueFilter(Comparison comparison) implements ComparingFilter {
  @Override
  public FilterRun start(boolean reversed) {
    Comparison.Check check = comparison.start();
    return new CellTestRun(check::holdsForValue, !isCostly());
  }
}
