package basalt.server.data;

import basalt.api.CellView;
import basalt.api.ErrorCode;
import basalt.storage.cell.WouldBlock;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds what all reads together hold of large rows while they build their replies. A limit on each
 * would not do: every worker could be at its own at once.
 */
final class ReplyMemory {
  private static final long MAX_FREE_BYTES = 4 << 20;

  private final long maxRowBytes;
  private final long freeBytes;
  private final AtomicLong claimedBytes = new AtomicLong();

  ReplyMemory(long maxRowBytes) {
    this.maxRowBytes = maxRowBytes;
    freeBytes = Math.min(MAX_FREE_BYTES, maxRowBytes / 16);
  }

  /**
   * Starts one reply, which may hold {@code pageBytes} of other rows besides its largest. A page
   * without limit is for a sink that keeps nothing, such as an aggregate.
   */
  Claim claim(long pageBytes, boolean mayBlock) {
    return pageBytes == Long.MAX_VALUE
        ? new Claim(pageBytes, pageBytes, mayBlock)
        : new Claim(maxRowBytes + pageBytes, freeBytes, mayBlock);
  }

  /** The memory of one reply. One thread at a time. */
  final class Claim implements AutoCloseable {
    private final long maxBytes;
    private final boolean mayBlock;
    private long grantedBytes;
    private long chargedBytes;

    private Claim(long maxBytes, long unchargedBytes, boolean mayBlock) {
      this.maxBytes = maxBytes;
      this.mayBlock = mayBlock;
      grantedBytes = mayBlock ? unchargedBytes : Math.min(maxBytes, Scanner.MAX_INLINE_BYTES);
    }

    /** Throws unless the reply may grow to this size by adding the cell. */
    void growTo(long bytes, CellView cell) {
      if (bytes > grantedBytes) {
        extend(bytes, cell);
      }
    }

    private void extend(long bytes, CellView cell) {
      if (!mayBlock) {
        throw WouldBlock.SIGNAL;
      }
      if (bytes > maxBytes) {
        throw ErrorCode.ROW_TOO_BIG.exception(
            "Row '%s' is over the limit of %d bytes for one reply. Scan it with a batch size, or"
                + " read fewer columns.",
            cell.copyRow().brief(), maxRowBytes);
      }
      grantedBytes = Math.min(maxBytes, bytes + freeBytes);
      long claimed = claimedBytes.addAndGet(grantedBytes - chargedBytes);
      chargedBytes = grantedBytes;
      if (claimed > maxRowBytes && claimed > chargedBytes) {
        throw ErrorCode.OVERLOADED.exception(
            "Other reads of large rows hold the memory for them. Try again.");
      }
    }

    @Override
    public void close() {
      if (chargedBytes > 0) {
        claimedBytes.addAndGet(-chargedBytes);
      }
    }
  }
}
