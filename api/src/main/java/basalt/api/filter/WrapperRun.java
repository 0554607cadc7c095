package basalt.api.filter;

import basalt.api.CellView;

/** Runs another filter, and decides about whole rows by what that one rejects. */
abstract class WrapperRun implements FilterRun {
  final FilterRun inner;

  /** Whether the inner filter has done anything but plainly include. */
  boolean hasRejected;

  WrapperRun(FilterRun inner) {
    this.inner = inner;
  }

  @Override
  public void startRow() {
    inner.startRow();
  }

  @Override
  public Verdict judge(CellView cell) {
    Verdict verdict = inner.judge(cell);
    hasRejected |= verdict != Verdict.INCLUDE;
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
}
