package basalt.api;

import org.jspecify.annotations.Nullable;

/** Takes the cells of a read as they are found. */
@FunctionalInterface
public interface CellSink {
  /** The view is valid only during the call. */
  void add(CellView cell);

  /** Returns a quicker way to the same place, if there is one. */
  default @Nullable FlatSink flat() {
    return null;
  }
}
