package basalt.storage;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.storage.io.Disk;
import basalt.storage.log.Log;
import basalt.storage.memtable.MemoryBudget;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps enough of the disk free to flush every memtable. Only a flush frees the log, so a disk that
 * the log had filled would otherwise stay full, whatever was dropped. Safe for many threads.
 */
final class FlushRoom {
  private static final Logger LOG = LoggerFactory.getLogger(FlushRoom.class);

  /** For manifests, the catalog, and writes that were admitted together. */
  private static final long MARGIN_BYTES = 4 << 20;

  /** A write takes room in the log and then in a file, and sizes in memory are only estimates. */
  private static final int BYTES_PER_BYTE_WRITTEN = 4;

  private static final int SEGMENTS_TO_ALLOW_SPARES = 4;

  private final Disk disk;
  private final Log log;
  private final MemoryBudget budget;
  private final long segmentBytes;

  /** How far {@link Log#appendedBytes} may go before the disk is asked again. */
  private volatile long allowedBytes = Long.MAX_VALUE;

  private volatile long freeBytes;

  FlushRoom(Disk disk, Log log, MemoryBudget budget, long segmentBytes) {
    this.disk = disk;
    this.log = log;
    this.budget = budget;
    this.segmentBytes = segmentBytes;
    measure();
  }

  /** Answers from the last {@link #measure}. Never blocks. */
  boolean hasRoomFor(int bytes) {
    return log.appendedBytes() + bytes < allowedBytes;
  }

  synchronized void measure() {
    try {
      long appended = log.appendedBytes();
      freeBytes = disk.freeBytes();
      long spare = freeBytes - budget.unflushedBytes() - MARGIN_BYTES;
      allowedBytes = appended + spare / BYTES_PER_BYTE_WRITTEN;
      log.keepSpares(spare > SEGMENTS_TO_ALLOW_SPARES * segmentBytes);
    } catch (IOException e) {
      LOG.debug("The free space is not known for now", e);
    }
  }

  BasaltException refusal() {
    return ErrorCode.UNAVAILABLE.exception(
        "Writes are refused because the disk is full: %s has %d kB free. They resume by themselves"
            + " once it has room, as after dropping a table or snapshot.",
        disk.describe(""), freeBytes >> 10);
  }
}
