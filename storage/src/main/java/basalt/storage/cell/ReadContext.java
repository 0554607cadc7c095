package basalt.storage.cell;

import basalt.runtime.WouldBlock;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How one read may behave, and what it has cost. One thread at a time. */
public final class ReadContext {
  private static final int STEPS_PER_PAUSE = 4096;
  private static final int SLOW_STEPS_PER_PAUSE = 8;

  private final boolean cacheBlocks;
  private final @Nullable LockedReads locked;
  private boolean mayBlock;
  private int stepsPerPause = STEPS_PER_PAUSE;
  private int stepsUntilPause = STEPS_PER_PAUSE;
  private long blockBytes;
  private long heldBytes;
  private boolean mayBorrow;
  private @Nullable SpareBlock borrowed;
  private @Nullable UnaryOperator<CellCursor> narrowing;
  private IntConsumer beforeLoading = bytes -> {};

  public ReadContext(boolean mayBlock, boolean cacheBlocks) {
    this(mayBlock, cacheBlocks, null);
  }

  ReadContext(boolean mayBlock, boolean cacheBlocks, @Nullable LockedReads locked) {
    this.locked = locked;
    this.mayBlock = mayBlock;
    this.cacheBlocks = cacheBlocks;
  }

  /** Has a scan's cursors wrapped. Call it before any is opened. */
  public void narrowCursorsBy(UnaryOperator<CellCursor> wrapper) {
    UnaryOperator<CellCursor> earlier = narrowing;
    narrowing = earlier == null ? wrapper : cursor -> wrapper.apply(earlier.apply(cursor));
  }

  public CellCursor narrowed(CellCursor cursor) {
    return narrowing == null ? cursor : narrowing.apply(cursor);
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

  /** Reads from the disk, or throws {@link WouldBlock} if that must happen elsewhere. */
  public byte[] readSlowly(Shared file, long offset, Supplier<byte[]> read) {
    beforeBlocking();
    return locked == null ? read.get() : locked.page(file, offset, read);
  }

  /** Says that any one step may take long: the read must be able to wait, and pauses often. */
  public void expectSlowSteps() {
    beforeBlocking();
    stepsPerPause = SLOW_STEPS_PER_PAUSE;
    stepsUntilPause = stepsPerPause;
  }

  /** Counts one small piece of work, and returns true each time that many have been done. */
  public boolean isPauseDue() {
    if (--stepsUntilPause > 0) {
      return false;
    }
    stepsUntilPause = stepsPerPause;
    beforeBlocking();
    return true;
  }

  /** Counts one small piece of work. If this is true, so will {@link #isPauseDue} be. */
  public boolean isPauseNear() {
    return --stepsUntilPause <= 0;
  }

  public void countSteps(int steps) {
    stepsUntilPause -= steps;
  }

  /** Promises that {@link #end} comes soon, and that no view of a cell is used after it. */
  public void allowBorrowing() {
    mayBorrow = true;
  }

  /** Returns an array for a block that only this read will see. It may be longer, and not clear. */
  public byte[] arrayForBlock(int bytes) {
    if (!mayBorrow || bytes > SpareBlock.BYTES) {
      return new byte[bytes];
    }
    mayBorrow = false;
    borrowed = SpareBlock.borrow();
    return borrowed == null ? new byte[bytes] : borrowed.array;
  }

  public void end() {
    mayBorrow = false;
    if (borrowed != null) {
      borrowed.giveBack();
      borrowed = null;
    }
  }

  public void countBlock(int bytes) {
    blockBytes += bytes;
  }

  /** Returns the size of the data blocks that the read has looked into. */
  public long blockBytes() {
    return blockBytes;
  }

  /** Counts memory that the read's cursors take up, or with a negative size let go. */
  public void hold(long bytes) {
    heldBytes += bytes;
  }

  public long heldBytes() {
    return heldBytes;
  }

  public void beforeLoading(IntConsumer listener) {
    beforeLoading = listener;
  }

  /** Call before reading a large value from the disk. */
  public void announceLoad(int bytes) {
    beforeLoading.accept(bytes);
  }
}
