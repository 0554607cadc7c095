package basalt.api.filter;

/** Drops every row in which the wrapped filter does not plainly include each cell. */
public record SkipFilter(Filter filter) implements Filter {
  @Override
  public FilterRun start(boolean reversed) {
    return new WrapperRun(filter.start(reversed)) {
      @Override
      public void startRow() {
        super.startRow();
        hasRejected = false;
      }

      @Override
      public boolean rejectsRow() {
        return hasRejected;
      }
    };
  }

  @Override
  public boolean isCostly() {
    return filter.isCostly();
  }

  @Override
  public boolean needsMergedRows() {
    return filter.needsMergedRows();
  }
}
