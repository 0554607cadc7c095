package basalt.runtime;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/**
 * Lets work wait for the memory of a {@link Budget}. Claims that hold nothing yet are served in
 * turn. Those that hold some may all need more, so one at a time may leave the budget for an
 * overdraft of its own, and they never all wait for each other. Safe for many threads.
 */
public final class Claims {
  /** Room in the rest of the tree, and a cancellation, come with no signal. */
  private static final long POLL_MILLIS = 20;

  private final Budget budget;
  private final long overdraftBytes;

  // Guarded by this.
  private final Deque<Claim> newcomers = new ArrayDeque<>();
  private volatile @Nullable Claim overdrawing;

  /** Takes the most that the one claim outside the budget may hold. */
  public Claims(Budget budget, long overdraftBytes) {
    this.budget = budget;
    this.overdraftBytes = overdraftBytes;
  }

  public Claim open() {
    return new Claim();
  }

  /** Returns what the claims hold together, apart from any overdraft. */
  public long sharedBytes() {
    Claim outside = overdrawing;
    return budget.usedBytes() - (outside == null ? 0 : outside.heldBytes);
  }

  private synchronized boolean take(Claim claim, long bytes, boolean mayOverdraw) {
    Claim outside = overdrawing;
    if (claim.isClosed
        || (claim.heldBytes == 0 && !newcomers.isEmpty() && newcomers.peek() != claim)) {
      return false;
    }
    long maxBytes = budget.limitBytes() + (outside == null ? 0 : outside.heldBytes);
    if (outside == claim || !budget.tryTake(bytes, maxBytes)) {
      boolean mayLeave = outside == claim || (outside == null && mayOverdraw);
      if (!mayLeave
          || claim.heldBytes + bytes > (mayOverdraw ? overdraftBytes : budget.limitBytes())) {
        return false;
      }
      overdrawing = claim;
      budget.add(bytes);
      notifyAll();
    }
    claim.heldBytes += bytes;
    return true;
  }

  @SuppressWarnings("WaitNotInLoop") // The caller has the loop.
  private synchronized boolean takeOrPause(Claim claim, long bytes) throws InterruptedException {
    if (take(claim, bytes, true)) {
      return true;
    }
    if (claim.heldBytes == 0 && !newcomers.contains(claim)) {
      newcomers.add(claim);
    }
    wait(POLL_MILLIS);
    return false;
  }

  private synchronized void endWait(Claim claim) {
    if (newcomers.remove(claim)) {
      notifyAll();
    }
  }

  private synchronized void give(Claim claim, long bytes) {
    long given = Math.min(bytes, claim.heldBytes);
    claim.heldBytes -= given;
    budget.release(given);
    if (overdrawing == claim && claim.heldBytes == 0) {
      overdrawing = null;
    }
    notifyAll();
  }

  /** The memory of one piece of work. One that never grows takes no lock. */
  public final class Claim implements AutoCloseable {
    private volatile long heldBytes;
    private volatile boolean hasAsked;
    private volatile boolean isClosed;

    private Claim() {}

    public long heldBytes() {
      return heldBytes;
    }

    /** Takes more only if it can at once. */
    public boolean tryGrow(long bytes, boolean mayOverdraw) {
      hasAsked = true;
      return take(this, bytes, mayOverdraw);
    }

    /**
     * Waits for more. Returns false if there is none in time, or the thread is interrupted.
     *
     * @param check runs now and then, and may end the wait by a throw
     */
    public boolean grow(long bytes, Duration patience, Runnable check) {
      if (tryGrow(bytes, true)) {
        return true;
      }
      Wait wait = new Wait(this, bytes, patience, check);
      try {
        // So that an elastic lane goes on with other tasks meanwhile.
        ForkJoinPool.managedBlock(wait);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      } finally {
        endWait(this);
      }
      return wait.isGranted;
    }

    public void shrink(long bytes) {
      if (hasAsked) {
        give(this, bytes);
      }
    }

    /** Gives back all that it holds, and takes no more. */
    @Override
    public void close() {
      isClosed = true;
      shrink(Long.MAX_VALUE);
    }
  }

  private final class Wait implements ForkJoinPool.ManagedBlocker {
    private final Claim claim;
    private final long bytes;
    private final long endNanos;
    private final Runnable check;
    private boolean isGranted;

    Wait(Claim claim, long bytes, Duration patience, Runnable check) {
      this.claim = claim;
      this.bytes = bytes;
      this.check = check;
      endNanos = budget.clock().nanos() + patience.toNanos();
    }

    @Override
    public boolean isReleasable() {
      return isGranted || budget.clock().nanos() - endNanos >= 0;
    }

    @Override
    public boolean block() throws InterruptedException {
      check.run();
      isGranted = takeOrPause(claim, bytes);
      return isGranted;
    }
  }
}
