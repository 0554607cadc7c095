package basalt.wire.request;

import basalt.api.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * What to compute over the cells of a scan.
 *
 * @param weightColumn for a weighted median, the column of weights
 */
public record Aggregation(Kind kind, NumberType numbers, @Nullable Bytes weightColumn) {
  /** The functions, under HBase's names. */
  public enum Kind {
    ROWNUM,
    MIN,
    MAX,
    SUM,
    AVG,
    STD,
    MEDIAN
  }

  /** How values are read. The results are of the class that has the same name. */
  public enum NumberType {
    LONG,
    DOUBLE,
    BIG_DECIMAL
  }

  /**
   * One region's part. The client combines the parts.
   *
   * @param hasValues whether any cell was a number
   * @param value the least, the greatest or the sum of those; zero if there were none
   * @param secondSum the sum of the rows' squares, or of the weights
   */
  public record Part(long rows, boolean hasValues, Number value, Number secondSum) {}
}
