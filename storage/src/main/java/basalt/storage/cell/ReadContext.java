package basalt.storage.cell;

/** How one read may behave, and what it has cost. One thread at a time. */
public final class ReadContext {
  private static final int STEPS_PER_PAUSE = 4096;

  private final boolean cacheBlocks;
  private boolean mayBlock;
  private int stepsUntilPause = STEPS_PER_PAUSE;
  private long blockBytes;

  public ReadContext(boolean mayBlock, boolean cacheBlocks) {
    this.mayBlock = mayBlock;
    this.cacheBlocks = cacheBlocks;
  }

  public boolean cachesBlocks() {
    return cacheBlocks;
  }

  public void allowBlocking() {
    mayBlock = true;
  }

  /** Call before anything slow. Throws {@link WouldBlock} if this thread must not wait. */
  public void beforeBlocking() {
    if (!mayBlock) {
      throw WouldBlock.SIGNAL;
    }
  }

  /** Counts one small piece of work, and returns true each time that many have been done. */
  public boolean isPauseDue() {
    if (--stepsUntilPause > 0) {
      return false;
    }
    stepsUntilPause = STEPS_PER_PAUSE;
    beforeBlocking();
    return true;
  }

  /** Counts one small piece of work. If this is true, so will {@link #isPauseDue} be. */
  public boolean isPauseNear() {
    return --stepsUntilPause <= 0;
  }

  public void countBlock(int bytes) {
    blockBytes += bytes;
  }

  /** Returns the size of the data blocks that the read has looked into. */
  public long blockBytes() {
    return blockBytes;
  }
}
