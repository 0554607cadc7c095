package basalt.api.filter;

import basalt.api.Bytes;
import basalt.api.CellView;
import org.jspecify.annotations.Nullable;

/** Keeps the columns whose qualifier lies in a range. Without {@code max}, it has no end. */
public record ColumnRangeFilter(
    Bytes min, boolean includesMin, @Nullable Bytes max, boolean includesMax) implements Filter {
  @Override
  public FilterRun start(boolean reversed) {
    SeekTarget first = SeekOrder.startOf(min);
    return new SeekingRun() {
      @Override
      public Verdict judge(CellView cell) {
        int fromMin = cell.compareQualifier(min);
        if (fromMin < 0) {
          return Verdict.SEEK;
        }
        if (fromMin == 0 && !includesMin) {
          return Verdict.NEXT_COLUMN;
        }
        int fromMax = max == null ? -1 : cell.compareQualifier(max);
        return fromMax < 0 || (fromMax == 0 && includesMax) ? Verdict.INCLUDE : Verdict.NEXT_ROW;
      }

      @Override
      public SeekTarget seekTarget(CellView cell) {
        return first;
      }
    };
  }
}
