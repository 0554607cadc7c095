package basalt.api.filter;

/**
 * What a filter makes of one cell. As in HBase, "next row" ends only the current family: the row's
 * other families are still offered to the filter.
 */
public enum Verdict {
  INCLUDE,
  INCLUDE_AND_NEXT_COLUMN,
  INCLUDE_AND_NEXT_ROW,
  SKIP,
  NEXT_COLUMN,
  NEXT_ROW,
  /** Skips ahead to {@link FilterRun#seekTarget}. */
  SEEK;

  public boolean includes() {
    return this == INCLUDE || this == INCLUDE_AND_NEXT_COLUMN || this == INCLUDE_AND_NEXT_ROW;
  }
}
