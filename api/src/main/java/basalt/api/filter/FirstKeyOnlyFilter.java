package basalt.api.filter;

import basalt.api.CellView;
import java.util.function.Predicate;

/** Keeps the first cell of each row: the cheap way to count or list rows. */
public record FirstKeyOnlyFilter() implements Filter {
  @Override
  public FilterRun start(boolean reversed) {
    return upToFirst(cell -> true);
  }

  /** Keeps each row's cells up to and including the first that passes the test. */
  static FilterRun upToFirst(Predicate<CellView> isLast) {
    return new FilterRun() {
      private boolean found;

      @Override
      public void startRow() {
        found = false;
      }

      @Override
      public Verdict judge(CellView cell) {
        if (found) {
          return Verdict.NEXT_ROW;
        }
        found = isLast.test(cell);
        return Verdict.INCLUDE;
      }
    };
  }
}
