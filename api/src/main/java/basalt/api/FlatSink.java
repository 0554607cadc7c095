package basalt.api;

/**
 * A sink that takes a row's puts as slices of an array, which costs less than a {@link CellView}
 * for each. The reader passes them on as it checks them, and takes them back if the row turns out
 * to need more care.
 */
public interface FlatSink extends CellSink {
  /** Takes the view's row and family for the next puts. */
  void startPuts(CellView key);

  void addPut(
      byte[] fields,
      int qualifierOffset,
      int qualifierLength,
      long timestamp,
      int valueOffset,
      int valueLength);

  /**
   * May add the first puts of a run, and then moves the run past them. Returns how many it added.
   */
  default int addPuts(PutRun run) {
    return 0;
  }

  /** Returns how much it holds, in a unit of its own. */
  int size();

  /** Drops the cells that were added since it had this size. */
  void truncate(int earlierSize);

  @Override
  default FlatSink flat() {
    return this;
  }
}
