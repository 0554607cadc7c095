package basalt.sql.spill;

import basalt.runtime.Budget;
import basalt.runtime.Claims;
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

  /** A smaller page is not counted, so lookups never meet at the lock. */
  private static final long FREE_BYTES = 16 << 10;

  private final long capacityBytes;
  private final Duration patience;

  private final Claims claims;

  PageMemory(Budget budget, Duration patience) {
    capacityBytes = budget.limitBytes();
    claims = new Claims(budget, 2 * capacityBytes);
    this.patience = patience;
  }

  public Account open() {
    return new Account();
  }

  private static SqlFailure overloaded() {
    return SqlError.OVERLOADED.exception(
        "Other statements and unfinished results hold the memory for reading rows. Try again.");
  }

  /** The pages of one statement. */
  public final class Account implements AutoCloseable {
    private final Claims.Claim claim = claims.open();

    private Account() {}

    public long capacityBytes() {
      return capacityBytes;
    }

    /** Whether there is room for pages that are not needed yet. */
    public boolean mayReadAhead() {
      return Math.max(claims.sharedBytes(), claim.heldBytes()) < capacityBytes / 2;
    }

    /** Counts a page that has arrived, or returns null if it must be dropped. */
    public @Nullable Hold tryHold(long bytes) {
      return bytes < FREE_BYTES || claim.tryGrow(bytes, false) ? new Hold(bytes) : null;
    }

    /** Waits for room for a page that is yet to be read. The check may end the wait by a throw. */
    public Hold reserve(long bytes, Runnable check) {
      if (bytes < FREE_BYTES) {
        return new Hold(0);
      }
      requirePossible(bytes);
      if (!claim.grow(bytes, patience, check)) {
        throw Thread.currentThread().isInterrupted()
            ? SqlError.CANCELLED.exception("The statement was interrupted.")
            : overloaded();
      }
      return new Hold(bytes);
    }

    private void requirePossible(long bytes) {
      if (claim.heldBytes() + bytes > 2 * capacityBytes) {
        throw SqlError.LIMIT.exception(
            "The statement must hold over %d bytes of rows at once, which is an eighth of the heap."
                + " Read fewer large values, or give it a larger heap.",
            2 * capacityBytes);
      }
    }

    /** Gives back all that it holds. Pages that arrive later are dropped. */
    @Override
    public void close() {
      claim.close();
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
          if (!claim.tryGrow(growth, true)) {
            throw overloaded();
          }
        } else if (growth < 0) {
          claim.shrink(-growth);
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
