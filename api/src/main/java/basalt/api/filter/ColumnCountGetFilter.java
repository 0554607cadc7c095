package basalt.api.filter;

import basalt.api.CellView;

/** Keeps the first columns of a row, and ends the read at a row that has more. Meant for gets. */
public record ColumnCountGetFilter(int limit) implements Filter {
  public ColumnCountGetFilter {
    Limits.notNegative("The limit of a ColumnCountGetFilter", limit);
  }

  @Override
  public FilterRun start(boolean reversed) {
    return new FilterRun() {
      private long count;

      @Override
      public void startRow() {
        count = 0;
      }

      @Override
      public boolean isDone() {
        return count > limit;
      }

      @Override
      public Verdict judge(CellView cell) {
        return ++count > limit ? Verdict.NEXT_COLUMN : Verdict.INCLUDE_AND_NEXT_COLUMN;
      }
    };
  }

  @Override
  public boolean needsMergedRows() {
    return true;
  }
}
