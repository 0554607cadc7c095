package basalt.api.filter;

import basalt.api.CellView;

/** Ends the read of a region at the first row or cell that the wrapped filter does not include. */
public record WhileMatchFilter(Filter filter) implements Filter {
  @Override
  public FilterRun start(boolean reversed) {
    return new WrapperRun(filter.start(reversed)) {
      @Override
      public boolean isDone() {
        return hasRejected || inner.isDone();
      }

      @Override
      public boolean rejectsKey(CellView row) {
        return isDone() || stopIf(inner.rejectsKey(row));
      }

      @Override
      public boolean rejectsRow() {
        return stopIf(inner.rejectsRow());
      }

      private boolean stopIf(boolean rejected) {
        hasRejected |= rejected;
        return rejected;
      }
    };
  }

  @Override
  public boolean isCostly() {
    return filter.isCostly();
  }

  @Override
  public boolean needsMergedRows() {
    return true;
  }
}
