package basalt.api.filter;

import basalt.api.Bytes;
import basalt.api.CellView;

/** Ends a scan after this row. */
public record InclusiveStopFilter(Bytes lastRow) implements Filter {
  @Override
  public FilterRun start(boolean reversed) {
    return new FilterRun() {
      private boolean done;

      @Override
      public boolean isDone() {
        return done;
      }

      @Override
      public boolean rejectsKey(CellView row) {
        int order = row.compareRow(lastRow);
        done |= reversed ? order < 0 : order > 0;
        return done;
      }

      @Override
      public Verdict judge(CellView cell) {
        return done ? Verdict.NEXT_ROW : Verdict.INCLUDE;
      }

      @Override
      public boolean siftsRuns() {
        return !done;
      }
    };
  }
}
