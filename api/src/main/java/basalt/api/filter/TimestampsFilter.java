package basalt.api.filter;

import basalt.api.CellView;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;

/**
 * Keeps the versions that have one of the timestamps.
 *
 * @param seeks whether to seek to the next wanted version, which pays in columns that have many
 */
public record TimestampsFilter(List<Long> timestamps, boolean seeks) implements Filter {
  public TimestampsFilter {
    timestamps = List.copyOf(new TreeSet<>(timestamps));
    timestamps.forEach(timestamp -> Limits.notNegative("A timestamp", timestamp));
  }

  @Override
  public FilterRun start(boolean reversed) {
    long[] sorted = timestamps.stream().mapToLong(Long::longValue).toArray();
    return new SeekingRun() {
      private int older;

      @Override
      public Verdict judge(CellView cell) {
        int index = Arrays.binarySearch(sorted, cell.timestamp);
        if (index >= 0) {
          return Verdict.INCLUDE;
        }
        older = -index - 2;
        if (older < 0) {
          return Verdict.NEXT_COLUMN;
        }
        return seeks ? Verdict.SEEK : Verdict.SKIP;
      }

      @Override
      public SeekTarget seekTarget(CellView cell) {
        return new SeekTarget.ToColumn(cell.copyQualifier(), sorted[older]);
      }
    };
  }
}
