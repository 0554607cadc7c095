package basalt.api.filter;

import basalt.api.Bytes;
import basalt.api.CellView;

/** Keeps only those cells of one column whose value passes the comparison. */
public record ColumnValueFilter(Bytes family, Bytes qualifier, Comparison comparison)
    implements ComparingFilter {
  @Override
  public FilterRun start(boolean reversed) {
    Comparison.Check check = comparison.start();
    return new FilterRun() {
      private boolean found;

      @Override
      public void startRow() {
        found = false;
      }

      @Override
      public Verdict judge(CellView cell) {
        if (!Slices.isColumn(cell, family, qualifier)) {
          return found ? Verdict.NEXT_ROW : Verdict.NEXT_COLUMN;
        }
        found = true;
        return check.holdsForValue(cell) ? Verdict.INCLUDE : Verdict.SKIP;
      }
    };
  }
}
