package basalt.client;

import basalt.api.BasaltException;
import basalt.api.Bucket;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.runtime.Budget;
import basalt.runtime.Heap;
import basalt.wire.client.PageSize;
import basalt.wire.client.RegionRoute;
import basalt.wire.client.TablePosition;
import basalt.wire.client.Transport;
import basalt.wire.client.Transport.ScanPage;
import basalt.wire.request.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes a scan from region to region within one bucket, and after a failure reopens it where it had
 * got to. One fetch at a time.
 */
final class ScanCursor implements PageCursor {
  /** A node scans for its salted tables and its gateway, and one huge row must not end it. */
  private static final long MAX_MERGED_ROW_BYTES = Heap.MAX_BYTES / 8;

  private static final long LARGE_ROW_BYTES = 512 << 10;

  private record Opened(RegionRoute route, long scannerId) {}

  /** Decides whether a row may be kept now, given the memory that it has taken so far. */
  interface Room {
    boolean takes(Bytes key, long bytes);
  }

  /** A row that found no room. The next fetch starts with it. */
  record PutOff(Bytes key, long bytes) {}

  private final Transport transport;
  private final RouteCache routes;
  private final Bucket bucket;
  private final Scan scan;
  private final boolean returnsParts;

  /** The keys not yet passed, the unfinished row included. */
  private KeyRange remaining;

  private int rowsLeft;
  private long nextCall;
  private volatile boolean ended;
  private final AtomicReference<@Nullable Opened> opened = new AtomicReference<>();

  /** The parts of the unfinished row that are being held back. */
  private final List<Row> heldParts = new ArrayList<>();

  /** The last cell received of a row that may go on. */
  private @Nullable Cell unfinished;

  private @Nullable PutOff putOff;

  ScanCursor(
      Transport transport, RouteCache routes, Bucket bucket, Scan scan, boolean returnsParts) {
    this.bucket = bucket;
    this.transport = transport;
    this.routes = routes;
    this.scan = scan;
    this.returnsParts = returnsParts;
    this.remaining = scan.range();
    this.rowsLeft = scan.limit();
    this.ended = rowsLeft <= 0 || remaining.isEmpty();
  }

  @Override
  public boolean hasEnded() {
    return ended;
  }

  @Override
  public CompletableFuture<List<Row>> fetch(Deadline deadline) {
    return fetch(PageSize.DEFAULT, (key, bytes) -> true, deadline);
  }

  /** Returns the row that the last fetch left out, if any. */
  @Nullable PutOff putOff() {
    return putOff;
  }

  /** Makes one call. Only a page's last row can exceed its size, so only that asks for room. */
  CompletableFuture<List<Row>> fetch(PageSize size, Room room, Deadline deadline) {
    putOff = null;
    if (ended) {
      return CompletableFuture.completedFuture(List.of());
    }
    Opened current = opened.getAndSet(null);
    if (current != null) {
      return requestNextPage(current, size, deadline)
          .whenComplete(
              (page, failure) -> {
                if (failure != null) {
                  routes.report(current.route(), BasaltException.from(failure));
                  transport.closeScan(current.route(), current.scannerId());
                }
              })
          .thenApply(page -> accept(current.route(), current.scannerId(), page, room));
    }
    nextCall = 0;
    if (!returnsParts) {
      // The row is read again whole, so that it is not half old and half new.
      heldParts.clear();
      unfinished = null;
    }
    return routes.on(
        TablePosition.atEdge(bucket.index(), remaining, scan.reversed()),
        deadline,
        route -> {
          RouteCache.requireBuckets(route, bucket.count());
          return transport
              .openScan(route, scan.withRange(remaining).withLimit(rowsLeft), size, deadline)
              .thenApply(page -> accept(route, page.scannerId(), page, room));
        });
  }

  /** A scan that finds no room for its row fails for now, and so starts that row again later. */
  private CompletableFuture<ScanPage> requestNextPage(
      Opened scanner, PageSize size, Deadline deadline) {
    Supplier<CompletableFuture<ScanPage>> call =
        () ->
            transport.nextPage(
                scanner.route(), scanner.scannerId(), nextCall++, rowsLeft, size, deadline);
    long held = heldBytes();
    if (held < LARGE_ROW_BYTES) {
      return Futures.guard(call);
    }
    Budget growing = transport.runtime().growingRows();
    if (!growing.tryTake(held, Math.max(held, growing.limitBytes()))) {
      heldParts.clear();
      unfinished = null;
      return CompletableFuture.failedFuture(
          ErrorCode.OVERLOADED.exception("Other scans of large rows hold the memory for them."));
    }
    return Futures.guard(call).whenComplete((page, failure) -> growing.release(held));
  }

  private List<Row> accept(RegionRoute route, long scannerId, ScanPage page, Room room) {
    ReadyRows ready = new ReadyRows();
    List<Row> parts = page.rows();
    if (parts.size() > 1) {
      acceptAllButLast(parts, ready);
    }
    if (!parts.isEmpty()) {
      Row last = parts.get(parts.size() - 1);
      finishRowBefore(last, ready);
      if (rowsLeft > 0) {
        long bytes = last.heapBytes() + Row.heapBytes(heldParts);
        if (!room.takes(last.key(), bytes)) {
          if (page.isOpen()) {
            transport.closeScan(route, scannerId);
          }
          putOff = new PutOff(last.key(), bytes);
          heldParts.clear();
          resumeAt(last.key());
          return ready;
        }
        addPart(last, ready);
        if (!page.lastRowGoesOn()) {
          finishRow(last.key(), ready);
        }
      }
    }
    if (page.isOpen()) {
      opened.set(new Opened(route, scannerId));
    } else {
      finishRegion(route.region().range(), ready);
    }
    if (ended || page.endsScan() || rowsLeft == 0 || remaining.isEmpty()) {
      close();
    }
    if (heldParts.size() > 1 && heldBytes() > MAX_MERGED_ROW_BYTES) {
      close();
      throw ErrorCode.ROW_TOO_BIG.exception(
          "Row '%s' is over the limit of %d bytes for a scan of whole rows. Scan it in parts, or"
              + " with a batch size.",
          heldParts.get(0).key().brief(), MAX_MERGED_ROW_BYTES);
    }
    return ready;
  }

  /** The last part will say where the scan has got to, so those between need not be looked at. */
  private void acceptAllButLast(List<Row> parts, ReadyRows ready) {
    Row first = parts.get(0);
    finishRowBefore(first, ready);
    if (rowsLeft > 0) {
      addPart(first, ready);
      finishRow(first.key(), ready);
      int between = Math.min(parts.size() - 2, rowsLeft);
      ready.addRun(parts.subList(1, 1 + between));
      rowsLeft -= between;
    }
  }

  /** A row that might have gone on has ended if the next part is of another. */
  private void finishRowBefore(Row next, List<Row> ready) {
    if (unfinished != null && !unfinished.row().equals(next.key())) {
      finishRow(unfinished.row(), ready);
    }
  }

  private long heldBytes() {
    return heldParts.stream()
        .flatMap(part -> part.cells().stream())
        .mapToLong(RoutedTable::sizeOf)
        .sum();
  }

  private void resumeAt(Bytes key) {
    remaining =
        scan.reversed()
            ? new KeyRange(remaining.start(), key.successor())
            : new KeyRange(key, remaining.end());
  }

  private void addPart(Row part, List<Row> ready) {
    Cell last = unfinished;
    // A reopened scan sends the unfinished row from its start again.
    List<Cell> fresh =
        last == null || !returnsParts
            ? part.cells()
            : part.cells().stream()
                .filter(cell -> Cell.ORDER_IN_ROW.compare(cell, last) > 0)
                .toList();
    if (!fresh.isEmpty()) {
      (returnsParts ? ready : heldParts)
          .add(fresh.size() == part.cells().size() ? part : new Row(part.key(), fresh));
      unfinished = fresh.get(fresh.size() - 1);
      resumeAt(part.key());
    }
  }

  private void finishRow(Bytes key, List<Row> ready) {
    if (!heldParts.isEmpty()) {
      ready.add(
          heldParts.size() == 1
              ? heldParts.get(0)
              : new Row(key, heldParts.stream().flatMap(part -> part.cells().stream()).toList()));
      heldParts.clear();
    }
    unfinished = null;
    rowsLeft--;
    remaining =
        scan.reversed()
            ? new KeyRange(remaining.start(), key)
            : new KeyRange(key.successor(), remaining.end());
  }

  private void finishRegion(KeyRange region, List<Row> ready) {
    if (unfinished != null) {
      finishRow(unfinished.row(), ready);
    }
    Bytes edge = scan.reversed() ? region.start() : region.end();
    if (edge.isEmpty()) {
      ended = true;
    }
    remaining =
        scan.reversed()
            ? new KeyRange(remaining.start(), edge)
            : new KeyRange(edge, remaining.end());
  }

  @Override
  public void close() {
    ended = true;
    Opened current = opened.getAndSet(null);
    if (current != null) {
      transport.closeScan(current.route(), current.scannerId());
    }
  }
}
