package basalt.api.filter;

import java.util.List;

/** An immutable description of which rows and cells a read keeps. */
public interface Filter {
  /** How deep filters may nest within lists and wrappers. A lone filter has depth 1. */
  int MAX_DEPTH = 100;

  /** Starts one pass over one region, or over one row for a get. */
  FilterRun start(boolean reversed);

  /** Whether judging one cell can take long. Such filters are kept off the network threads. */
  default boolean isCostly() {
    return false;
  }

  /**
   * Whether what it keeps of a row can depend on earlier rows, or on chance. In a salted table such
   * a filter runs after the buckets have been merged.
   */
  default boolean needsMergedRows() {
    return false;
  }

  /**
   * If all that it does is to keep or drop whole rows by tests of single columns, returns those
   * tests, and else none. A reader may then show it only those columns.
   */
  default List<SingleColumnValueFilter> columnTests() {
    return List.of();
  }
}
