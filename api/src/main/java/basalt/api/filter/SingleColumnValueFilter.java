package basalt.api.filter;

import basalt.api.Bytes;
import basalt.api.CellView;
import java.util.List;

/**
 * Keeps the whole rows in which one column's value passes the comparison.
 *
 * @param filterIfMissing whether a row without the column is dropped
 * @param latestVersionOnly whether only the newest version is tested, or any may pass
 */
public record SingleColumnValueFilter(
    Bytes family,
    Bytes qualifier,
    Comparison comparison,
    boolean filterIfMissing,
    boolean latestVersionOnly)
    implements ComparingFilter {
  @Override
  public FilterRun start(boolean reversed) {
    return new Run(this);
  }

  @Override
  public List<SingleColumnValueFilter> columnTests() {
    return List.of(this);
  }

  static class Run implements FilterRun {
    private final SingleColumnValueFilter filter;
    private final Comparison.Check check;
    private boolean found;
    private boolean passed;

    Run(SingleColumnValueFilter filter) {
      this.filter = filter;
      this.check = filter.comparison.start();
    }

    @Override
    public void startRow() {
      found = false;
      passed = false;
    }

    @Override
    public Verdict judge(CellView cell) {
      if (passed) {
        return Verdict.INCLUDE;
      }
      if (!isSettled() && Slices.isColumn(cell, filter.family, filter.qualifier)) {
        found = true;
        passed = check.holdsForValue(cell);
      }
      return !passed && isSettled() ? Verdict.NEXT_ROW : Verdict.INCLUDE;
    }

    @Override
    public boolean siftsRuns() {
      return passed;
    }

    private boolean isSettled() {
      return found && filter.latestVersionOnly;
    }

    @Override
    public boolean judgesWholeRow() {
      return true;
    }

    @Override
    public boolean rejectsRow() {
      return found ? !passed : filter.filterIfMissing;
    }
  }
}
