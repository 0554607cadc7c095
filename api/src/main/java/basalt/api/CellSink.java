package basalt.api;

/** Takes the cells of a read as they are found. */
@FunctionalInterface
public interface CellSink {
  /** The view is valid only during the call. */
  void add(CellView cell);
}
