package basalt.api.filter;

import basalt.api.CellView;

/** Decides once for each row, when shown its key, and holds to that at every later step. */
abstract class RowGate implements FilterRun {
  private boolean rejected;

  abstract boolean admits(CellView row);

  @Override
  public void startRow() {
    rejected = false;
  }

  @Override
  public boolean rejectsKey(CellView row) {
    rejected = !admits(row);
    return rejected;
  }

  @Override
  public Verdict judge(CellView cell) {
    return rejected ? Verdict.NEXT_ROW : Verdict.INCLUDE;
  }

  @Override
  public boolean siftsRuns() {
    return !rejected;
  }

  @Override
  public boolean rejectsRow() {
    return rejected;
  }
}
