package basalt.api;

import basalt.api.filter.Filter;
import org.jspecify.annotations.Nullable;

/** What a row must look like for a {@link Write} to happen. */
public sealed interface Condition {
  Bytes row();

  /** Returns the versions that the check looks at. */
  TimeRange timeRange();

  static Condition isEqual(Bytes row, String family, String qualifier, Bytes value) {
    return new Value(
        row, Bytes.of(family), Bytes.of(qualifier), CompareOperator.EQUAL, value, TimeRange.ALL);
  }

  static Condition isAbsent(Bytes row, String family, String qualifier) {
    return isEqual(row, family, qualifier, Bytes.EMPTY);
  }

  /**
   * Compares {@code operand}, on the left as in HBase, with a column's newest value. An empty
   * operand asks whether the column is absent or empty; with NOT_EQUAL, whether it is neither.
   */
  record Value(
      Bytes row,
      Bytes family,
      Bytes qualifier,
      CompareOperator operator,
      Bytes operand,
      TimeRange timeRange)
      implements Condition {
    /** Takes the column's newest value, or null if it has none. */
    public boolean holdsFor(@Nullable Bytes stored) {
      return operand.isEmpty()
          ? (stored == null || stored.isEmpty()) == (operator != CompareOperator.NOT_EQUAL)
          : stored != null && operator.holds(operand.compareTo(stored));
    }
  }

  /** Holds if the filter lets any cell of the row through. */
  record Matches(Bytes row, Filter filter, TimeRange timeRange) implements Condition {}
}
