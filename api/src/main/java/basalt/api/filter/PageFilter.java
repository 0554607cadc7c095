package basalt.api.filter;

import basalt.api.CellView;

/** Ends a scan once this many rows have passed. As in HBase, each region counts from zero. */
public record PageFilter(long rows) implements Filter {
  public PageFilter {
    Limits.notNegative("The size of a PageFilter", rows);
  }

  @Override
  public FilterRun start(boolean reversed) {
    return new FilterRun() {
      private long accepted;

      @Override
      public boolean isDone() {
        return accepted >= rows;
      }

      @Override
      public Verdict judge(CellView cell) {
        return Verdict.INCLUDE;
      }

      @Override
      public boolean siftsRuns() {
        return !isDone();
      }

      @Override
      public boolean judgesWholeRow() {
        return true;
      }

      @Override
      public boolean rejectsRow() {
        return ++accepted > rows;
      }
    };
  }

  @Override
  public boolean needsMergedRows() {
    return true;
  }
}
