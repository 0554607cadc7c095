package basalt.api.filter;

import basalt.api.CellView;
import basalt.api.KeyRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the rows whose key lies in any of the ranges. */
public record MultiRowRangeFilter(List<KeyRange> ranges) implements Filter {
  /** Sorts the ranges, joins those that touch and drops the empty ones. */
  public MultiRowRangeFilter {
    List<KeyRange> joined = new ArrayList<>();
    for (KeyRange range : ranges.stream().sorted(Comparator.comparing(KeyRange::start)).toList()) {
      if (range.isEmpty()) {
        continue;
      }
      KeyRange last = joined.isEmpty() ? null : joined.get(joined.size() - 1);
      if (last == null || !(last.endsAfter(range.start()) || last.end().equals(range.start()))) {
        joined.add(range);
      } else if (!last.end().isEmpty() && range.endsAfter(last.end())) {
        joined.set(joined.size() - 1, new KeyRange(last.start(), range.end()));
      }
    }
    ranges = List.copyOf(joined);
  }

  @Override
  public FilterRun start(boolean reversed) {
    return new RowSeeker() {
      /** The first range, in the order of the scan, that is not wholly behind it. */
      private int index = reversed ? ranges.size() - 1 : 0;

      @Override
      boolean contains(CellView row) {
        for (; isInBounds(); index += reversed ? -1 : 1) {
          KeyRange range = ranges.get(index);
          boolean fromStart = row.compareRow(range.start()) >= 0;
          boolean beforeEnd = range.end().isEmpty() || row.compareRow(range.end()) < 0;
          if (reversed ? fromStart : beforeEnd) {
            return fromStart && beforeEnd;
          }
        }
        return false;
      }

      @Override
      @Nullable SeekTarget next(CellView row) {
        if (!isInBounds()) {
          return null;
        }
        KeyRange range = ranges.get(index);
        return reversed
            ? new SeekTarget.BelowRow(range.end())
            : new SeekTarget.ToRow(range.start());
      }

      private boolean isInBounds() {
        return index >= 0 && index < ranges.size();
      }
    };
  }
}
