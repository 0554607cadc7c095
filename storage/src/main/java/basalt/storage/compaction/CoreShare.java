package basalt.storage.compaction;

import basalt.runtime.NodeRuntime;
import java.util.concurrent.Semaphore;

/**
 * Keeps compactions to a quarter of the cores, or one, so that requests keep their pace. Where
 * there are more they take short turns, and a long one does not hold up the others.
 */
public final class CoreShare {
  public static final int CORES = Math.max(1, NodeRuntime.CORES / 4);

  private static final int ROWS_PER_TURN = 8192;

  private final Semaphore cores = new Semaphore(CORES, true);

  /** Waits for a core. */
  public Turn take() {
    cores.acquireUninterruptibly();
    return new Turn();
  }

  /** One compaction's hold on a core. */
  public final class Turn implements AutoCloseable {
    private int rows;

    private Turn() {}

    public void beforeRow() {
      if (++rows % ROWS_PER_TURN == 0) {
        cores.release();
        cores.acquireUninterruptibly();
      }
    }

    @Override
    public void close() {
      cores.release();
    }
  }
}
