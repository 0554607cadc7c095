package basalt.api;

import java.util.List;

/** Something that happened to a table, as its change stream tells it. */
public sealed interface Change {
  /** Returns when it happened by the server's clock. For one row, that never goes back. */
  long committedMillis();

  /**
   * What one mutation or bulk load stored in a row. An increment or append comes as a put of its
   * result, and the delete of a row as a marker for each family.
   *
   * @param cells puts and delete markers, each with the timestamp that it has in the table
   * @param isBulk whether they are from a bulk load, which may give a row in several parts
   */
  record OfRow(Bytes row, List<Cell> cells, long committedMillis, boolean isBulk, Origin origin)
      implements Change {}

  /** All rows of a range, and in a salted table of one bucket, were truncated. */
  record Truncation(KeyRange range, Bucket bucket, long committedMillis) implements Change {
    public boolean covers(Bytes row) {
      return range.contains(row) && bucket.holds(row);
    }
  }
}
