package basalt.sql.spill;

import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the pages that statements have read from tables and not yet used, which cannot spill. They
 * share a capacity. One statement at a time may leave it for twice as much of its own, so that they
 * never all wait for each other. Safe for many threads.
 */
public final class PageMemory {
  public static final PageMemory OF_PROCESS =
      new PageMemory(Runtime.getRuntime().maxMemory() / 16, Duration.ofSeconds(20));

  /** A smaller page is not counted, so lookups never meet at the lock. */
  private static final long FREE_BYTES = 16 << 10;

  private static final long POLL_MILLIS = 20;

  private final long capacityBytes;
  private final Duration patience;

  // Changed only under this lock.
  private volatile long sharedBytes;
  private @Nullable Account overdrawing;

  PageMemory(long capacityBytes, Duration patience) {
    this.capacityBytes = capacityBytes;
    this.patience = patience;
  }

  public Account open() {
    return new Account();
  }

  private synchronized boolean take(Account account, long bytes, boolean mayOverdraw) {
    account.hasAsked = true;
    if (account.isClosed) {
      return false;
    }
    if (overdrawing == null && mayOverdraw && sharedBytes + bytes > capacityBytes) {
      overdrawing = account;
      sharedBytes -= account.heldBytes;
      notifyAll();
    }
    if (overdrawing == account
        ? account.heldBytes + bytes > (mayOverdraw ? 2 : 1) * capacityBytes
        : sharedBytes + bytes > capacityBytes) {
      return false;
    }
    change(account, bytes);
    return true;
  }

  private synchronized void change(Account account, long bytes) {
    account.heldBytes += bytes;
    if (overdrawing != account) {
      sharedBytes += bytes;
    } else if (account.heldBytes == 0) {
      overdrawing = null;
    }
    if (bytes < 0) {
      notifyAll();
    }
  }

  @SuppressWarnings("WaitNotInLoop") // The caller has the loop.
  private synchronized boolean takeOrPause(Account account, long bytes) {
    if (take(account, bytes, true)) {
      return true;
    }
    try {
      wait(POLL_MILLIS);
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlError.CANCELLED.exception("The statement was interrupted.");
    }
  }

  private static SqlFailure overloaded() {
    return SqlError.OVERLOADED.exception(
        "Other statements and unfinished results hold the memory for reading rows. Try again.");
  }

  /** The pages of one statement. */
  public final class Account implements AutoCloseable {
    private volatile long heldBytes;
    private volatile boolean hasAsked;
    private volatile boolean isClosed;

    private Account() {}

    public long capacityBytes() {
      return capacityBytes;
    }

    /** Whether there is room for pages that are not needed yet. */
    public boolean mayReadAhead() {
      return Math.max(sharedBytes, heldBytes) < capacityBytes / 2;
    }

    /** Counts a page that has arrived, or returns null if it must be dropped. */
    public @Nullable Hold tryHold(long bytes) {
      return bytes < FREE_BYTES || take(this, bytes, false) ? new Hold(bytes) : null;
    }

    /** Waits for room for a page that is yet to be read. The check may end the wait by a throw. */
    public Hold reserve(long bytes, Runnable check) {
      if (bytes < FREE_BYTES) {
        return new Hold(0);
      }
      requirePossible(bytes);
      long endNanos = System.nanoTime() + patience.toNanos();
      while (!takeOrPause(this, bytes)) {
        check.run();
        if (System.nanoTime() - endNanos > 0) {
          throw overloaded();
        }
      }
      return new Hold(bytes);
    }

    private void requirePossible(long bytes) {
      if (heldBytes + bytes > 2 * capacityBytes) {
        throw SqlError.LIMIT.exception(
            "The statement must hold over %d bytes of rows at once, which is an eighth of the heap."
                + " Read fewer large values, or give it a larger heap.",
            2 * capacityBytes);
      }
    }

    /** Gives back all that it holds. Pages that arrive later are dropped. */
    @Override
    public void close() {
      isClosed = true;
      if (hasAsked) {
        synchronized (PageMemory.this) {
          change(this, -heldBytes);
        }
      }
    }

    /** The memory of one page. One thread at a time. */
    public final class Hold {
      private long bytes;

      private Hold(long pageBytes) {
        bytes = counted(pageBytes);
      }

      /** Takes the size of the page that has now been read, or throws if there is no room. */
      public void resize(long pageBytes) {
        long growth = counted(pageBytes) - bytes;
        if (growth > 0) {
          requirePossible(growth);
          if (!take(Account.this, growth, true)) {
            throw overloaded();
          }
        } else if (growth < 0) {
          synchronized (PageMemory.this) {
            change(Account.this, isClosed ? 0 : growth);
          }
        }
        bytes += growth;
      }

      public void release() {
        resize(0);
      }
    }
  }

  private static long counted(long pageBytes) {
    return pageBytes < FREE_BYTES ? 0 : pageBytes;
  }
}
