package basalt.wire.request;

import basalt.api.Bytes;
import basalt.api.CellSink;
import basalt.api.Get;
import basalt.api.Nonce;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Write;
import basalt.api.WriteResult;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a caller asks of a node's data. A {@link Dispatcher} answers it.
 *
 * @param <R> the answer, or {@link Boolean} if there is nothing to say
 */
public sealed interface Request<R> {
  /** A request to a region, which is given by its full or encoded name. */
  sealed interface ToRegion<R> extends Request<R> {
    Bytes region();
  }

  /** A request to an open scanner. */
  sealed interface ToScanner<R> extends Request<R> {
    long scannerId();
  }

  /**
   * A request of Basalt's own, whose fields only a node knows. It travels as a {@link
   * CallEndpoint}.
   */
  non-sealed interface Internal<R> extends ToRegion<R> {}

  /** Passes a row's cells to the sink; or with no sink, only finds out whether it has any. */
  record GetRow(Bytes region, Get get, @Nullable CellSink sink) implements ToRegion<Found> {}

  /**
   * Starts a get that another node must answer, so that no thread waits for it. If this gives no
   * answer, or one that fails, a {@link GetRow} that may block does the whole work.
   */
  record RelayGet(Bytes region, Get get) implements ToRegion<CompletableFuture<Row>> {}

  /**
   * Changes rows of one region all at once. A write that is relayed or observed is put off until
   * its result is asked for, so that several can travel together. That happens only if the request
   * may block. Ask for each result once, in order, and pass it on only once the group has finished.
   */
  record WriteRows(Bytes region, Write write, Nonce nonce, WriteGroup group)
      implements ToRegion<Supplier<WriteResult>> {}

  /** Starts a scan and reads its first page. */
  record OpenScan(Bytes region, Scan scan, PageLimits limits, PageSink sink)
      implements ToRegion<Page> {
    public OpenScan selecting(Selection selection) {
      return new OpenScan(region, scan.select(selection), limits, sink);
    }
  }

  /** Reads on. Calls count from 0; a negative number skips that check. */
  record NextPage(long scannerId, long callNumber, PageLimits limits, PageSink sink)
      implements ToScanner<Page> {}

  /** Extends a scanner's lease. It uses up a call number, and never waits. */
  record RenewScan(long scannerId, long callNumber) implements ToScanner<Boolean> {}

  /** Closes a scanner if it is still open. It never waits. */
  record CloseScan(long scannerId) implements ToScanner<Boolean> {}

  /** Computes a region's part of an aggregate. It takes the rights and quota of its scan. */
  record Aggregate(Bytes region, Scan scan, Aggregation aggregation)
      implements ToRegion<Aggregation.Part> {}

  /** Attaches HFiles. The answer is false if some of their rows are not the region's. */
  record LoadFiles(Bytes region, StagedFiles files) implements ToRegion<Boolean> {}

  /** Calls an endpoint. */
  record CallEndpoint(Bytes region, EndpointCall call) implements ToRegion<Bytes> {}
}
