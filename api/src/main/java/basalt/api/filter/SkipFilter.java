package basalt.api.filter;

import basalt.api.CellView;

/** Drops every row in which the wrapped filter does not plainly include each cell. */
public record SkipFilter(Filter filter) implements Filter {
  @Override
  public FilterRun start(boolean reversed) {
    FilterRun inner = filter.start(reversed);
    return new FilterRun() {
      private boolean rejected;

      @Override
      public void startRow() {
        inner.startRow();
        rejected = false;
      }

      @Override
      public Verdict judge(CellView cell) {
        Verdict verdict = inner.judge(cell);
        rejected |= verdict != Verdict.INCLUDE;
        return verdict;
      }

      @Override
      public void transform(CellView cell) {
        inner.transform(cell);
      }

      @Override
      public boolean judgesWholeRow() {
        return true;
      }

      @Override
      public boolean rejectsRow() {
        return rejected;
      }
    };
  }

  @Override
  public boolean isCostly() {
    return filter.isCostly();
  }
}
