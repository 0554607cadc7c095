package basalt.storage.read;

import basalt.storage.cell.CellCursor;
import basalt.storage.cell.Family;
import basalt.storage.cell.StoredCell;

/**
 * Decides which versions the delete markers of one family of one row hide. It is shown the cells in
 * the order of a {@link CellCursor}.
 */
public interface Visibility {
  /** What becomes of a version. */
  enum Fate {
    VISIBLE,
    HIDDEN,
    /** So are all later cells of the column. */
    REST_HIDDEN
  }

  static Visibility of(Family family) {
    return family.newVersionBehavior()
        ? new WriteOrderVisibility(family.versions())
        : new TimestampVisibility();
  }

  void startRow();

  void startColumn();

  /** Returns false if no later cell of this column can matter any more. */
  boolean addMarker(StoredCell marker);

  Fate judge(StoredCell put);

  /** Whether the markers so far hide a put that is then to count as not there. */
  default boolean hides(StoredCell put) {
    return false;
  }

  /** Returns a time below which the family's markers so far hide every cell of the row. */
  default long hiddenBefore() {
    return 0;
  }

  /** Returns a time from which they hide no put that is the first of its column. */
  default long visibleFrom() {
    return Long.MAX_VALUE;
  }
}
