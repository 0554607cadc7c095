package basalt.wire.client;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Get;
import basalt.api.Nonce;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.api.admin.Admin;
import basalt.wire.request.Deadline;
import basalt.wire.request.EndpointCall;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Single attempts at calls to a database, with no cache and no retry. Safe for many threads.
 * Futures fail with {@link BasaltException}, and may complete on a thread that must not be held up.
 */
public interface Transport extends AutoCloseable {
  ClientRuntime runtime();

  /** Returns the admin calls, each of whose attempts goes through the retrier. */
  Admin admin(Retrier retrier);

  CompletableFuture<RegionRoute> locate(TableName table, TablePosition position, Deadline deadline);

  CompletableFuture<Row> get(RegionRoute route, Get get, Deadline deadline);

  /** Takes gets for one server. */
  CompletableFuture<List<Outcome<Row>>> getAll(List<Routed<Get>> gets, Deadline deadline);

  /** Takes writes for one server. Those of one region happen in order. */
  CompletableFuture<List<Outcome<WriteResult>>> writeAll(
      List<Routed<Write>> writes, Deadline deadline);

  /** Starts to scan one region, and returns the first page. */
  CompletableFuture<ScanPage> openScan(
      RegionRoute route, Scan scan, PageSize size, Deadline deadline);

  /** Calls count from 0. The row limit is what is left of the scan's. */
  CompletableFuture<ScanPage> nextPage(
      RegionRoute route,
      long scannerId,
      long callNumber,
      int rowLimit,
      PageSize size,
      Deadline deadline);

  CompletableFuture<Bytes> invoke(RegionRoute route, EndpointCall call, Deadline deadline);

  /** Does not wait. If it is lost, the scanner's lease ends it. */
  void closeScan(RegionRoute route, long scannerId);

  @Override
  void close();

  /** Repeats an attempt while its failure may pass, and waits for the result. */
  interface Retrier {
    <T> T run(Function<Deadline, CompletableFuture<T>> attempt);
  }

  /** One action of a batch. A get has no nonce. */
  record Routed<A>(RegionRoute route, A action, Nonce nonce) {}

  /** What became of one action of a batch. */
  sealed interface Outcome<T> {}

  /** The action's result. */
  record Done<T>(T result) implements Outcome<T> {}

  /** The action's own failure. */
  record Failed<T>(BasaltException cause) implements Outcome<T> {}

  /**
   * Some rows of a scan. The first and the last may be parts of rows.
   *
   * @param rows may decode a row each time that it is asked for
   * @param lastRowGoesOn whether the next page may have more of the last row
   * @param isOpen whether the scanner has more pages
   * @param endsScan whether no later region need be asked
   */
  record ScanPage(
      long scannerId, List<Row> rows, boolean lastRowGoesOn, boolean isOpen, boolean endsScan) {}
}
