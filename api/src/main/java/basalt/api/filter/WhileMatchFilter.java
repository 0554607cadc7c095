package basalt.api.filter;

import basalt.api.CellView;

/** Ends the scan at the first row or cell that the wrapped filter does not plainly include. */
public record WhileMatchFilter(Filter filter) implements Filter {
  @Override
  public FilterRun start(boolean reversed) {
    return new Run(filter.start(reversed));
  }

  @Override
  public boolean isCostly() {
    return filter.isCostly();
  }

  private static final class Run implements FilterRun {
    private final FilterRun inner;
    private boolean stopped;

    Run(FilterRun inner) {
      this.inner = inner;
    }

    private boolean stopIf(boolean rejected) {
      stopped |= rejected;
      return rejected;
    }

    @Override
    public void startRow() {
      inner.startRow();
    }

    @Override
    public boolean isDone() {
      return stopped || inner.isDone();
    }

    @Override
    public boolean rejectsKey(CellView row) {
      return isDone() || stopIf(inner.rejectsKey(row));
    }

    @Override
    public Verdict judge(CellView cell) {
      Verdict verdict = inner.judge(cell);
      stopIf(verdict != Verdict.INCLUDE);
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
      return stopIf(inner.rejectsRow());
    }
  }
}
