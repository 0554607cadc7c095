package basalt.storage.region;

import basalt.storage.cell.WouldBlock;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;

/**
 * Lets only a few large writes run at once. Each holds several copies of its cells until it is
 * logged, and nothing else counts those.
 */
public final class LargeWrites {
  private static final int LARGE_BYTES = 256 << 10;

  /** Of the memtables' budget, for each write that may run. */
  private static final long BYTES_PER_TURN = 128 << 20;

  private final Semaphore turns;

  private final BooleanSupplier isMemoryFull;

  public LargeWrites(long memtableBytes, BooleanSupplier isMemoryFull) {
    this.isMemoryFull = isMemoryFull;
    turns = new Semaphore((int) Math.max(1, memtableBytes / BYTES_PER_TURN), true);
  }

  Turn turn(boolean mayBlock) {
    return new Turn(mayBlock);
  }

  /**
   * One write's turn, which it takes only if it proves large. It must hold its region's lock by
   * then.
   */
  final class Turn implements AutoCloseable {
    private final boolean mayBlock;
    private boolean isTaken;

    private Turn(boolean mayBlock) {
      this.mayBlock = mayBlock;
    }

    /**
     * Throws {@link WouldBlock} also if the writes before this one have filled the memory. That
     * must be waited out without the region's lock, which a flush needs.
     */
    void beforeCopying(int bytes) {
      if (bytes >= LARGE_BYTES && !isTaken) {
        if (!mayBlock) {
          throw WouldBlock.SIGNAL;
        }
        turns.acquireUninterruptibly();
        isTaken = true;
        if (isMemoryFull.getAsBoolean()) {
          throw WouldBlock.SIGNAL;
        }
      }
    }

    @Override
    public void close() {
      if (isTaken) {
        turns.release();
      }
    }
  }
}
