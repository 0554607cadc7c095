package basalt.api;

/** The row keys from {@code start} up to, but not including, {@code end}. An empty end is open. */
public record KeyRange(Bytes start, Bytes end) {
  public static final KeyRange ALL = new KeyRange(Bytes.EMPTY, Bytes.EMPTY);

  /** Returns the keys that start with the prefix. */
  public static KeyRange prefix(Bytes prefix) {
    return new KeyRange(prefix, prefix.prefixEnd());
  }

  public boolean isEmpty() {
    return !endsAfter(start);
  }

  public boolean contains(Bytes row) {
    return start.compareTo(row) <= 0 && endsAfter(row);
  }

  public boolean endsAfter(Bytes row) {
    return end.isEmpty() || row.compareTo(end) < 0;
  }

  public KeyRange intersect(KeyRange other) {
    return new KeyRange(
        start.compareTo(other.start) >= 0 ? start : other.start,
        end.isEmpty() || !other.endsAfter(end) ? other.end : end);
  }

  /** Returns the smallest range that has both. */
  public KeyRange hull(KeyRange other) {
    return new KeyRange(
        start.compareTo(other.start) <= 0 ? start : other.start,
        end.isEmpty() || (!other.end.isEmpty() && end.compareTo(other.end) >= 0) ? end : other.end);
  }

  public boolean overlaps(KeyRange other) {
    return !intersect(other).isEmpty();
  }

  /**
   * Whether it holds a key; or with {@code below} the keys just below it, an empty one being above
   * all.
   */
  public boolean holds(Bytes key, boolean below) {
    if (!below) {
      return contains(key);
    }
    return key.isEmpty()
        ? end.isEmpty()
        : start.compareTo(key) < 0 && (endsAfter(key) || end.equals(key));
  }

  /**
   * Returns the keys of a scan that is given as HBase gives it: from a start row to a stop row,
   * which is the lower of the two if the scan is reversed. An empty row is open.
   */
  public static KeyRange between(
      Bytes startRow,
      boolean includesStart,
      Bytes stopRow,
      boolean includesStop,
      boolean reversed) {
    return reversed
        ? new KeyRange(after(stopRow, !includesStop), after(startRow, includesStart))
        : new KeyRange(after(startRow, !includesStart), after(stopRow, includesStop));
  }

  private static Bytes after(Bytes key, boolean isPast) {
    return isPast && !key.isEmpty() ? key.successor() : key;
  }

  /** Returns the range that has just this key. */
  public static KeyRange ofRow(Bytes row) {
    return new KeyRange(row, row.successor());
  }

  /** Whether it has just one key. */
  public boolean isOneRow() {
    return end.length() == start.length() + 1 && end.equals(start.successor());
  }
}
