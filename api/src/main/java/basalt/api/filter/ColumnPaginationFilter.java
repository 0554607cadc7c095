package basalt.api.filter;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.ErrorCode;

/**
 * Keeps the newest version of {@code limit} columns of each row.
 *
 * @param offset how many columns to pass over first
 * @param firstQualifier columns before the first one at or after this qualifier do not count
 */
public record ColumnPaginationFilter(int limit, int offset, Bytes firstQualifier)
    implements Filter {
  public ColumnPaginationFilter {
    Limits.notNegative("The limit of a ColumnPaginationFilter", limit);
    Limits.notNegative("The offset of a ColumnPaginationFilter", offset);
    if (offset > 0 && !firstQualifier.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A ColumnPaginationFilter starts at an offset or at a qualifier, not at both.");
    }
  }

  @Override
  public FilterRun start(boolean reversed) {
    SeekTarget first = SeekOrder.startOf(firstQualifier);
    return new FilterRun() {
      private long count;

      @Override
      public void startRow() {
        count = 0;
      }

      @Override
      public Verdict judge(CellView cell) {
        if (count >= (long) offset + limit) {
          return Verdict.NEXT_ROW;
        }
        if (count == 0 && cell.compareQualifier(firstQualifier) < 0) {
          return Verdict.SEEK;
        }
        return count++ < offset ? Verdict.NEXT_COLUMN : Verdict.INCLUDE_AND_NEXT_COLUMN;
      }

      @Override
      public SeekTarget seekTarget(CellView cell) {
        return first;
      }
    };
  }
}
