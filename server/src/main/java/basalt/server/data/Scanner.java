package basalt.server.data;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.runtime.Clock;
import basalt.storage.cell.CellTally;
import basalt.storage.read.Step;
import basalt.storage.read.Steps;
import basalt.storage.region.Region;
import basalt.storage.view.RegionRead;
import basalt.storage.view.VersionHolds;
import basalt.wire.request.Page;
import basalt.wire.request.PageEnd;
import basalt.wire.request.PageLimits;
import basalt.wire.request.PageSink;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An open scan of one region, which it cuts into pages. One thread at a time. */
final class Scanner implements AutoCloseable {
  /** Copying more than this would hold up a network thread. */
  static final int MAX_INLINE_BYTES = 512 << 10;

  private final long id;
  private final ScanOrigin origin;
  private final Steps reader;
  private final @Nullable Region region;
  private final @Nullable RegionRead read;
  private final PageLimits firstLimits;

  /** Held while a client that hands on parts of rows could need the rest of one as it was. */
  private final @Nullable VersionHolds holds;

  /**
   * A scan with no read point could not be taken up within a row, so its pages end between rows.
   */
  private final boolean finishesRows;

  private volatile boolean isAbandoned;

  /** Whether the reader is on a cell that the last page had no room for. */
  private boolean hasLeftOver;

  /** Whether a row has given cells, and not ended. */
  private boolean isInRow;

  private boolean isOpening = true;
  private boolean isClosed;
  private long pageBytes;
  private long reportedScanned;
  private long reportedFiltered;
  private long reportedBlockBytes;

  /** The read is null unless the steps are its. */
  Scanner(
      long id, ScanOrigin origin, Steps reader, @Nullable RegionRead read, PageLimits firstLimits) {
    this.id = id;
    this.origin = origin;
    this.reader = reader;
    this.region = origin.target().stored();
    this.read = read;
    this.firstLimits = firstLimits;
    boolean showsParts = firstLimits.continuity().showsParts();
    finishesRows = showsParts && read == null;
    holds = showsParts && read != null && region != null ? region.holds() : null;
    if (holds != null) {
      holds.acquire();
    }
  }

  /** Says that its client will not come back. Any thread. */
  void abandon() {
    isAbandoned = true;
  }

  long id() {
    return id;
  }

  ScanOrigin origin() {
    return origin;
  }

  /** Whether its steps may wait for other regions, or run users' code. */
  boolean waitsForOthers() {
    return read == null && origin.target().kind() != Target.Kind.META;
  }

  /** Any thread. */
  boolean pinsFlushedMemory() {
    return read != null ? read.pinsFlushedMemory() : reader.pinsFlushedMemory();
  }

  /** Any thread. */
  boolean hasLostRegion() {
    return region != null && !region.isOnline();
  }

  Page nextPage(
      PageLimits limits, PageSink sink, ReplyMemory memory, Clock clock, boolean mayBlock) {
    if (region != null && hasLostRegion()) {
      throw ErrorCode.NOT_SERVING.exception("Region %s is no longer online.", region.info());
    }
    if (mayBlock && read != null) {
      read.allowBlocking();
    }
    PageEnd end;
    CellTally tally = new CellTally(sink);
    try (ReplyMemory.Claim claim = memory.claim(tally, firstLimits.bytes(), mayBlock)) {
      reader.beforeLoading(claim::expect);
      end = limits.results() == 0 ? PageEnd.FULL : fill(limits, sink, tally, claim, clock);
    } finally {
      // The claim leads to the call, which an idle scanner must not keep in memory.
      reader.beforeLoading(bytes -> {});
    }
    pageBytes = tally.bytes();
    isOpening = false;
    Page page =
        new Page(
            id,
            end,
            end == PageEnd.TIME_UP ? reader.position() : Bytes.EMPTY,
            reader.rowsScanned() - reportedScanned,
            reader.rowsFiltered() - reportedFiltered,
            reader.blockBytes() - reportedBlockBytes,
            read == null ? 0 : read.readPoint());
    reportedScanned += page.rowsScanned();
    reportedFiltered += page.rowsFiltered();
    reportedBlockBytes += page.blockBytes();
    return page;
  }

  private PageEnd fill(
      PageLimits limits, PageSink sink, CellTally tally, ReplyMemory.Claim claim, Clock clock) {
    long startNanos = clock.nanos();
    long maxBytes = isOpening ? firstLimits.openingBytes() : firstLimits.bytes();
    long splitAtBytes = limits.splitsRows() && !reader.holdsRows() ? maxBytes : Long.MAX_VALUE;
    int cellsPerResult = firstLimits.cellsPerResult();
    int results = 0;
    int rows = 0;
    int cells = 0;
    while (true) {
      Step step = hasLeftOver ? Step.CELL : reader.advance();
      hasLeftOver = false;

      isInRow = step == Step.CELL || (isInRow && step == Step.PAUSE);
      if (step == Step.CELL) {
        if (cells == cellsPerResult && reader.holdsRows()) {
          throw ErrorCode.INVALID_ARGUMENT.exception(
              "Row '%s' has more cells than the scan's batch of %d, but the filter works on whole"
                  + " rows. Remove the batch size.",
              reader.position().brief(), cellsPerResult);
        }
        if (cells == cellsPerResult || tally.bytes() >= splitAtBytes) {
          sink.endResult(cells, true);
          cells = 0;
          if ((++results >= limits.results() || tally.bytes() >= maxBytes) && !finishesRows) {
            hasLeftOver = true;
            return PageEnd.FULL;
          }
        }
        int before = tally.cells();
        claim.addFrom(reader, cellsPerResult == Integer.MAX_VALUE ? splitAtBytes : 0);
        cells += tally.cells() - before;
      } else if (step == Step.ROW_END) {
        if (cells > 0) {
          sink.endResult(cells, false);
          results++;
          cells = 0;
        }
        if (++rows >= limits.rows()) {
          return PageEnd.SCAN_DONE;
        }
        if (results >= limits.results() || tally.bytes() >= maxBytes) {
          return reader.hasMoreRows() ? PageEnd.FULL : PageEnd.REGION_DONE;
        }
      } else if (step == Step.END) {
        // As in HBase, a filter that is done ends the whole scan only by way of an empty page.
        return results == 0 && reader.isFilterDone() ? PageEnd.SCAN_DONE : PageEnd.REGION_DONE;
      } else if (TimeUnit.NANOSECONDS.toMillis(clock.nanos() - startNanos) >= limits.millis()
          && !(finishesRows && isInRow)) {
        if (cells > 0) {
          sink.endResult(cells, true);
        }
        return PageEnd.TIME_UP;
      }
    }
  }

  void addLastPageTo(TrafficSampler sampler) {
    if (region != null && reader.rowsScanned() > 0) {
      sampler.add(region.info(), reader.position(), false, pageBytes);
    }
  }

  /** Lets go of the value that the last page had no room for, if it can be read again. */
  void unloadValue() {
    if (hasLeftOver) {
      reader.unloadValue();
    }
  }

  long heldBytes() {
    return reader.heldBytes();
  }

  @Override
  public void close() {
    if (holds != null && !isClosed) {
      holds.release(isInRow && !isAbandoned);
    }
    isClosed = true;
    reader.close();
    if (read != null) {
      read.close();
    }
  }
}
