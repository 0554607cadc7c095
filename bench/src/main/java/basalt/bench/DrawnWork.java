package basalt.bench;

/** What is measured on a {@link DrawnTable}. An operation is one row got, passed or written. */
enum DrawnWork {
  GETS,
  SHORT_SCANS,
  FULL_SCAN,
  ROW_PUTS,
  CELL_PUTS,
  ROW_DELETES;

  boolean scans() {
    return this == SHORT_SCANS || this == FULL_SCAN;
  }

  boolean writes() {
    return this != GETS && !scans();
  }
}
