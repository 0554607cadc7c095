package basalt.server.data;

import basalt.api.CellView;
import basalt.api.ErrorCode;
import basalt.runtime.Claims;
import basalt.runtime.Memory;
import basalt.runtime.WouldBlock;
import basalt.storage.cell.CellTally;
import basalt.storage.read.Steps;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Bounds what all reads together hold of large rows while they build their replies. A limit on each
 * would not do: every worker could be at its own at once. Reads share half a largest row, and wait
 * when that is taken. One at a time may go beyond it, so that they never all wait for each other.
 */
final class ReplyMemory {
  private static final long MAX_FREE_BYTES = 4 << 20;

  private final long maxRowBytes;
  private final long freeBytes;
  private final Duration patience;

  private final Claims claims;

  ReplyMemory(Memory memory, long maxRowBytes, Duration patience) {
    claims = new Claims(memory.own(maxRowBytes / 2), Long.MAX_VALUE);
    this.maxRowBytes = maxRowBytes;
    this.patience = patience;
    freeBytes = Math.min(MAX_FREE_BYTES, maxRowBytes / 16);
  }

  /**
   * Starts one reply, which may hold {@code pageBytes} of other rows besides its largest. A page
   * without limit is for a sink that keeps nothing, such as an aggregate.
   */
  Claim claim(CellTally reply, long pageBytes, boolean mayBlock) {
    return pageBytes == Long.MAX_VALUE
        ? new Claim(reply, pageBytes, pageBytes, mayBlock)
        : new Claim(reply, maxRowBytes + pageBytes, freeBytes, mayBlock);
  }

  /** The memory of one reply. One thread at a time. */
  final class Claim implements AutoCloseable {
    private final CellTally reply;
    private final long maxBytes;
    private final boolean mayBlock;
    private long grantedBytes;
    private Claims.@Nullable Claim charged;

    private Claim(CellTally reply, long maxBytes, long unchargedBytes, boolean mayBlock) {
      this.reply = reply;
      this.maxBytes = maxBytes;
      this.mayBlock = mayBlock;
      grantedBytes = mayBlock ? unchargedBytes : Math.min(maxBytes, Scanner.MAX_INLINE_BYTES);
    }

    /** Adds the reader's cell to the reply, and the rest of its run if that stays within a size. */
    void addFrom(Steps reader, long maxReplyBytes) {
      CellView cell = reader.cell();
      check(reply.bytes() + CellTally.sizeOf(cell), cell);
      reader.addCells(reply, Math.min(maxReplyBytes, Math.min(maxBytes, grantedBytes)));
    }

    /** Makes room for a value before it is read from the disk. */
    void expect(int valueBytes) {
      growTo(Math.min(maxBytes, reply.bytes() + valueBytes));
    }

    private void check(long bytes, CellView cell) {
      if (bytes > maxBytes && mayBlock) {
        throw ErrorCode.ROW_TOO_BIG.exception(
            "Row '%s' is over the limit of %d bytes for one reply. Scan it with a batch size, or"
                + " read fewer columns.",
            cell.copyRow().brief(), maxRowBytes);
      }
      growTo(bytes);
    }

    private void growTo(long bytes) {
      if (bytes > grantedBytes) {
        if (!mayBlock) {
          throw WouldBlock.SIGNAL;
        }
        long wanted = Math.min(maxBytes, bytes + freeBytes);
        charged = charged == null ? claims.open() : charged;
        if (!charged.grow(wanted - charged.heldBytes(), patience, () -> {})) {
          throw ErrorCode.OVERLOADED.exception(
              "Other reads of large rows hold the memory for them. Try again.");
        }
        grantedBytes = wanted;
      }
    }

    @Override
    public void close() {
      if (charged != null) {
        charged.close();
      }
    }
  }
}
