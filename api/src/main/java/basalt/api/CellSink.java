package basalt.api;

/** Takes the cells of a read as they are found. */
@FunctionalInterface
public interface CellSink {
  /** The view is valid only during the call. */
  void add(CellView cell);

  /** Takes a row's cells in one family. They too are valid only during the call. */
  default void addAll(FlatRow row) {
    CellView cell = new CellView();
    for (int i = 0; i < row.count; i++) {
      row.show(i, cell);
      add(cell);
    }
  }
}
