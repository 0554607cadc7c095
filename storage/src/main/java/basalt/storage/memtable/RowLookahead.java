package basalt.storage.memtable;

import basalt.storage.io.Prefetch;

/**
 * Loads a memtable's rows ahead of a walk through all of them. A cursor finds each row through the
 * one before, and so waits for each in turn. This knows their places, and waits for many at once.
 */
public final class RowLookahead {
  private static final int STEP_ROWS = 32;

  private final Arena arena;
  private final long[] rows;
  private int passedRows;

  @SuppressWarnings("UnusedVariable") // See Prefetch.
  private int prefetchSink;

  RowLookahead(Arena arena, long[] rows) {
    this.arena = arena;
    this.rows = rows;
  }

  /** Call it once for each row. It loads {@link Prefetch ahead} by at least one step. */
  public void passRow() {
    if (passedRows++ % STEP_ROWS != 0) {
      return;
    }
    int from = passedRows + STEP_ROWS;
    int to = Math.min(rows.length, from + STEP_ROWS);
    int sum = 0;
    for (int i = from; i < to; i++) {
      sum += KeyNode.prefetch(arena, (int) rows[i]);
    }
    for (int i = from; i < to; i++) {
      sum += KeyNode.prefetchFirstChild(arena, (int) rows[i]);
    }
    prefetchSink += sum;
  }
}
