package basalt.client;

import basalt.api.BasaltException;
import basalt.api.Bucket;
import basalt.api.ErrorCode;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.wire.client.PageSize;
import basalt.wire.client.TablePosition;
import basalt.wire.client.Transport;
import basalt.wire.request.Deadline;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Scans a table in the way that suits it, which is known only once a region has been found. */
final class TableCursor implements PageCursor {
  private final Transport transport;
  private final RouteCache routes;
  private final Scan scan;
  private final boolean returnsParts;
  private final PageSize firstPage;
  private volatile @Nullable PageCursor cursor;
  private volatile boolean closed;
  private boolean hasReturnedRows;

  TableCursor(
      Transport transport, RouteCache routes, Scan scan, boolean returnsParts, PageSize firstPage) {
    this.firstPage = firstPage;
    this.transport = transport;
    this.routes = routes;
    this.scan = scan;
    this.returnsParts = returnsParts;
    closed = scan.limit() <= 0 || scan.range().isEmpty();
  }

  @Override
  public CompletableFuture<List<Row>> fetch(Deadline deadline) {
    PageCursor current = cursor;
    if (closed) {
      return CompletableFuture.completedFuture(List.of());
    }
    if (current == null) {
      return routes
          .find(TablePosition.atEdge(0, scan.range(), scan.reversed()), deadline)
          .thenCompose(
              route -> {
                cursor = open(route.region().bucket().count());
                return fetch(deadline);
              });
    }
    CompletableFuture<List<Row>> page =
        !hasReturnedRows && current instanceof ScanCursor plain
            ? plain.fetch(firstPage, (key, bytes) -> true, deadline)
            : current.fetch(deadline);
    return page.handle(
        (rows, failure) -> {
          if (failure == null) {
            hasReturnedRows |= !rows.isEmpty();
            return rows;
          }
          BasaltException cause = BasaltException.from(failure);
          if (cause.code() != ErrorCode.WRONG_REGION || hasReturnedRows) {
            throw cause;
          }
          // The cache knew an earlier table of this name, which was salted otherwise.
          current.close();
          cursor = null;
          return List.of();
        });
  }

  private PageCursor open(int buckets) {
    return buckets == 0
        ? new ScanCursor(transport, routes, Bucket.NONE, scan, returnsParts)
        : BucketMerge.open(transport, routes, buckets, scan, returnsParts);
  }

  @Override
  public boolean hasEnded() {
    PageCursor current = cursor;
    return closed || (current != null && current.hasEnded());
  }

  @Override
  public long mergeBytes() {
    PageCursor current = cursor;
    return current == null ? 0 : current.mergeBytes();
  }

  @Override
  public void close() {
    closed = true;
    PageCursor current = cursor;
    if (current != null) {
      current.close();
    }
  }
}
