package basalt.api.filter;

import basalt.api.Bytes;

/** The first place at which a filter could accept a cell again. */
public sealed interface SeekTarget {
  /**
   * Another row, for all families: the first at or after {@code row}, or in a reversed scan the
   * last at or before it.
   */
  record ToRow(Bytes row) implements SeekTarget {}

  /** In a reversed scan, the last row strictly before {@code row}. */
  record BelowRow(Bytes row) implements SeekTarget {}

  /** Within the current row and family, the first cell at or after this column and timestamp. */
  record ToColumn(Bytes qualifier, long timestamp) implements SeekTarget {}
}
