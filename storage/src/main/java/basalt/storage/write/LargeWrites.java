package basalt.storage.write;

import basalt.api.ErrorCode;
import basalt.runtime.Claims;
import basalt.runtime.Memory;
import basalt.runtime.WouldBlock;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the large writes that run at once. Each holds several copies of its cells until it is
 * logged, and nothing else counts those.
 */
public final class LargeWrites {
  private static final int LARGE_BYTES = 256 << 10;

  /** The record, its place in the log's batch, and the batch's room to grow. */
  private static final long COPIES = 3;

  private static final long PART_OF_MEMTABLES = 16;
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private final Claims claims;
  private final BooleanSupplier isMemoryFull;

  public LargeWrites(Memory memory, long memtableBytes, BooleanSupplier isMemoryFull) {
    this.isMemoryFull = isMemoryFull;
    claims = new Claims(memory.own(memtableBytes / PART_OF_MEMTABLES), Long.MAX_VALUE);
  }

  public Turn turn() {
    return new Turn();
  }

  /** One write's memory, which it takes only if it proves large. */
  public final class Turn implements AutoCloseable {
    private Claims.@Nullable Claim claim;
    private int wantedBytes;

    private Turn() {}

    /** Throws {@link WouldBlock} if the write must first {@link #await} its memory. */
    public void beforeCopying(int bytes) {
      if (bytes >= LARGE_BYTES && claim == null) {
        wantedBytes = bytes;
        throw WouldBlock.SIGNAL;
      }
    }

    /**
     * Waits for what the write has asked for, if anything. Returns false, with nothing taken, if
     * the writes before it have filled the memtables. Call it without the region's lock.
     */
    public boolean await() {
      if (wantedBytes == 0 || claim != null) {
        return true;
      }
      claim = claims.open();
      if (!claim.grow(COPIES * wantedBytes, PATIENCE, () -> {})) {
        throw ErrorCode.OVERLOADED.exception(
            "Other large writes hold the memory for them. Try again.");
      }
      if (isMemoryFull.getAsBoolean()) {
        close();
      }
      return claim != null;
    }

    @Override
    public void close() {
      if (claim != null) {
        claim.close();
        claim = null;
      }
    }
  }
}
