package basalt.wire.data;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.CellSink;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Nonce;
import basalt.api.Scan;
import basalt.api.Write;
import basalt.api.WriteResult;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a node does for {@link ClientService}. Regions are given by their full or encoded name.
 *
 * <p>A method that takes {@code mayBlock} returns null when that is false and the work needs the
 * disk, a lock or much time. It has then changed nothing, though a sink may have received cells.
 */
public interface DataPlane {
  /** Runs reads that may block. */
  Executor readers();

  /** Runs writes that may block, apart from reads so that back-pressure does not delay those. */
  Executor writers();

  /** Runs endpoints, apart from the rest so that heavy ones delay no get or write. */
  Executor endpoints();

  /** Runs the calls of one service. Those that writes wait for must not queue behind the others. */
  default Executor endpoints(String service) {
    return endpoints();
  }

  /**
   * Whether work on a region may wait for other regions, or run users' code. It must then stay off
   * the readers and writers, and says that it would block before it does either.
   */
  default boolean waitsForOthers(Bytes region) {
    return false;
  }

  default boolean waitsForOthers(long scannerId) {
    return false;
  }

  /** Passes a row's cells to the sink; or with no sink, only finds out whether it has any. */
  @Nullable Found get(Bytes region, Get get, @Nullable CellSink sink, boolean mayBlock);

  /** Starts the writes of one request. */
  Writes startWrites();

  /** Starts a scan and reads its first page. */
  @Nullable Page openScan(
      Bytes region, Scan scan, PageLimits limits, PageSink sink, boolean mayBlock);

  /** Reads on, and may block. Calls count from 0; a negative number skips that check. */
  Page nextPage(long scannerId, long callNumber, PageLimits limits, PageSink sink);

  /** Extends a scanner's lease. It uses up a call number. */
  void renewScan(long scannerId, long callNumber);

  void closeScan(long scannerId);

  int scanLeaseMillis();

  /** Calls an endpoint, and may block. */
  Bytes invoke(Bytes region, EndpointCall call);

  /** Attaches HFiles, and may block. Returns false if some of their rows are not the region's. */
  boolean loadFiles(Bytes region, StagedFiles files);

  /** An HFile, where the client says it is. */
  record StagedFile(String location, Bytes family) {}

  /**
   * One region's share of a bulk load.
   *
   * @param token the same in each retry of one load
   * @param share if given, the region takes its own rows in this range and passes over all others
   */
  record StagedFiles(
      String token, List<StagedFile> files, boolean keepsFiles, Optional<KeyRange> share) {}

  /** The outcome of a get. */
  record Found(int cells, long bytes, long blockBytes) {}

  /**
   * Writes that are answered together. One thread at a time. Once a write fails for a passing
   * reason, so do later ones to its region, so that retries keep their order.
   */
  interface Writes {
    @Nullable WriteResult write(Bytes region, Write write, Nonce nonce, boolean mayBlock);

    /**
     * Puts a write off until its result is asked for, which may block, so that several can travel
     * together. Ask for each result once, in order.
     */
    default Supplier<WriteResult> queue(Bytes region, Write write, Nonce nonce) {
      return () -> requireNonNull(write(region, write, nonce, true));
    }

    /** Calls back, briefly and on any thread, once the results may be passed on or have failed. */
    void finish(Consumer<@Nullable BasaltException> callback);

    /** The same, as a future. */
    default CompletableFuture<Boolean> finish() {
      CompletableFuture<Boolean> done = new CompletableFuture<>();
      finish(
          failure -> {
            if (failure == null) {
              done.complete(true);
            } else {
              done.completeExceptionally(failure);
            }
          });
      return done;
    }
  }

  /** Takes the results of a scan. A result is a row, or part of one. */
  interface PageSink extends CellSink {
    void endResult(int cells, boolean rowGoesOn);
  }

  /**
   * When a page is full.
   *
   * @param rows reaching this many whole rows also ends the scan
   * @param cellsPerResult the scan's batch size; only an opening call's counts
   * @param bytes likewise
   * @param openingBytes takes the place of {@code bytes} for the first page
   * @param splitsRows whether a full page may end inside a row
   * @param millis after this long the page ends, even if it is empty
   */
  record PageLimits(
      int results,
      int rows,
      int cellsPerResult,
      long bytes,
      long openingBytes,
      boolean splitsRows,
      long millis,
      Continuity continuity) {
    public PageLimits(
        int results, int rows, int cellsPerResult, long bytes, boolean splitsRows, long millis) {
      this(results, rows, cellsPerResult, bytes, bytes, splitsRows, millis, Continuity.NONE);
    }
  }

  /**
   * What keeps a row whole if the stock client has to open its scan again. Only an opening call's
   * counts.
   *
   * @param showsParts whether the client hands parts of rows to its program, and so cannot read a
   *     row again from its start
   * @param readPoint the {@link Page#readPoint} of the scan's earlier scanner, or 0
   * @param openRow the row of which the program may have had a part, or an empty key
   */
  record Continuity(boolean showsParts, long readPoint, Bytes openRow) {
    public static final Continuity NONE = new Continuity(false, 0, Bytes.EMPTY);
  }

  /** Why a page ended. */
  enum PageEnd {
    FULL,
    TIME_UP,
    REGION_DONE,
    /** The row limit is reached, or the filter has ruled out all later regions too. */
    SCAN_DONE;

    public boolean leavesScannerOpen() {
      return this == FULL || this == TIME_UP;
    }
  }

  /**
   * What a page cost, and how the scan goes on.
   *
   * @param position the row that the scan has got to, if time is up
   * @param readPoint stands for the moment that the scan sees, or is 0
   */
  record Page(
      long scannerId,
      PageEnd end,
      Bytes position,
      long rowsScanned,
      long rowsFiltered,
      long blockBytes,
      long readPoint) {}
}
