package basalt.api.filter;

import basalt.api.CellRun;
import basalt.api.CellView;
import java.util.function.Predicate;

/** Includes the cells that pass a test, and skips the others. */
record CellTestRun(Predicate<CellView> test, boolean siftsRuns) implements FilterRun {
  @Override
  public Verdict judge(CellView cell) {
    return test.test(cell) ? Verdict.INCLUDE : Verdict.SKIP;
  }

  @Override
  public void sift(CellRun run, int first) {
    run.retainFrom(first, test);
  }
}
