package basalt.api.filter;

import basalt.api.CellView;

/** Keeps the rows whose key passes the comparison. */
public record RowFilter(Comparison comparison) implements ComparingFilter {
  @Override
  public FilterRun start(boolean reversed) {
    Comparison.Check check = comparison.start();
    return new RowGate() {
      @Override
      boolean admits(CellView row) {
        return check.holds(row.row, row.rowOffset, row.rowLength);
      }
    };
  }
}
