package basalt.client;

import basalt.api.Bucket;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.filter.CustomFilter;
import basalt.api.filter.Filter;
import basalt.api.filter.FilterList;
import basalt.api.filter.PageFilter;
import basalt.api.filter.RowSieve;
import basalt.runtime.Heap;
import basalt.wire.client.ClientRuntime;
import basalt.wire.client.PageSize;
import basalt.wire.client.Transport;
import basalt.wire.request.Deadline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Scans all buckets of a salted table side by side, and merges their rows into key order. A large
 * row that comes before its turn is dropped and later read again, so only one is held at a time.
 */
final class BucketMerge implements PageCursor {
  /** What the pages of all buckets hold together. Each bucket may have two. */
  private static final long PAGES_BYTES = Math.min(8 << 20, Heap.MAX_BYTES / 128);

  private static final long MIN_PAGE_BYTES = PAGES_BYTES / 128;
  private static final long MAX_PAGE_BYTES = 1 << 20;

  /** Pages start small and grow, so that a scan that is dropped early has not read much. */
  private static final int FIRST_PAGES_ROWS = 256;

  private static final int SPARE_ROWS = 4;

  private final ClientRuntime runtime;
  private final List<BucketPages> sources;
  private final PriorityQueue<BucketPages> ready;
  private final @Nullable RowSieve sieve;
  private final boolean returnsParts;

  /** Those that have no row at hand, but may have more. No row can be returned before theirs. */
  private final List<BucketPages> drained;

  private int rowsLeft;
  private Bytes lastKey = Bytes.EMPTY;
  private volatile long mergeBytes;
  private volatile boolean ended;

  private BucketMerge(
      ClientRuntime runtime,
      List<BucketPages> sources,
      Scan scan,
      @Nullable RowSieve sieve,
      boolean returnsParts) {
    this.runtime = runtime;
    this.sources = sources;
    this.sieve = sieve;
    this.returnsParts = returnsParts;
    drained = new ArrayList<>(sources);
    rowsLeft = scan.limit();
    Comparator<BucketPages> byKey = Comparator.comparing(BucketPages::nextKey);
    ready = new PriorityQueue<>(scan.reversed() ? byKey.reversed() : byKey);
  }

  static PageCursor open(
      Transport transport, RouteCache routes, int buckets, Scan asked, boolean wantsParts) {
    Scan scan = pageFilterAsLimit(asked);
    Selection selection = scan.selection();
    Filter filter = selection.filter();
    if (filter != null && filter.needsMergedRows() && CustomFilter.isIn(filter)) {
      throw ErrorCode.UNSUPPORTED.exception(
          "In a salted table, a custom filter cannot be combined with one that depends on earlier"
              + " rows or on chance, other than a PageFilter that comes last.");
    }
    RowSieve sieve =
        filter != null && filter.needsMergedRows()
            ? new RowSieve(selection, filter, scan.reversed())
            : null;
    Scan each =
        sieve == null
            ? scan
            : scan.select(RowSieve.unfiltered(selection)).withLimit(Integer.MAX_VALUE);
    boolean returnsParts = wantsParts && sieve == null;
    PageSize first =
        new PageSize(
            SPARE_ROWS + 2 * Math.min(scan.limit(), FIRST_PAGES_ROWS) / buckets,
            Math.max(MIN_PAGE_BYTES, Math.min(MAX_PAGE_BYTES, PAGES_BYTES / buckets)));
    return new BucketMerge(
        routes.runtime(),
        Bucket.all(buckets).stream()
            .map(
                one ->
                    new BucketPages(
                        routes.runtime(),
                        new ScanCursor(transport, routes, one, each, returnsParts),
                        first))
            .toList(),
        scan,
        sieve,
        returnsParts);
  }

  /**
   * A PageFilter that sees only rows which are then returned is a limit, and the rest can go down.
   */
  private static Scan pageFilterAsLimit(Scan scan) {
    Filter filter = scan.selection().filter();
    List<Filter> members =
        filter instanceof FilterList list && list.operator() == FilterList.Operator.ALL
            ? list.members()
            : Stream.ofNullable(filter).toList();
    for (int i = members.size() - 1; i >= 0; i--) {
      if (members.get(i) instanceof PageFilter page) {
        List<Filter> others = new ArrayList<>(members);
        others.remove(i);
        Filter rest = others.isEmpty() ? null : new FilterList(FilterList.Operator.ALL, others);
        return rest != null && rest.needsMergedRows()
            ? scan
            : scan.select(scan.selection().withFilter(rest))
                .withLimit((int) Math.min(scan.limit(), page.rows()));
      }
      Filter later = members.get(i);
      // Only a server can start a custom filter, so it must be taken to judge whole rows.
      if (later.needsMergedRows()
          || CustomFilter.isIn(later)
          || later.start(scan.reversed()).judgesWholeRow()) {
        break;
      }
    }
    return scan;
  }

  @Override
  public CompletableFuture<List<Row>> fetch(Deadline deadline) {
    if (ended) {
      return CompletableFuture.completedFuture(List.of());
    }
    return Futures.all(drained.stream().map(bucket -> bucket.request(deadline)).toList())
        .thenApplyAsync(
            pages -> {
              List<BucketPages> filled = List.copyOf(drained);
              drained.clear();
              for (int i = 0; i < filled.size(); i++) {
                filled.get(i).receive(pages.get(i));
                file(filled.get(i));
              }
              mergeBytes =
                  2 * sources.stream().mapToLong(BucketPages::pageBytes).sum()
                      + sources.stream().mapToLong(BucketPages::putOffBytes).max().orElse(0);
              return merge(runtime.deadlineAfter(deadline.timeout()));
            },
            runtime.steps());
  }

  private void file(BucketPages bucket) {
    if (bucket.knowsNextKey()) {
      ready.add(bucket);
    } else if (bucket.hasMorePages()) {
      drained.add(bucket);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A bucket keeps its own.
  private List<Row> merge(Deadline deadline) {
    List<Row> merged = new ArrayList<>();
    while (!ended && drained.isEmpty() && !ready.isEmpty()) {
      BucketPages bucket = ready.remove();
      Row row = bucket.take();
      if (row != null) {
        take(row, merged);
      }
      file(bucket);
    }
    if (drained.isEmpty() && ready.isEmpty()) {
      close();
    }
    for (BucketPages bucket : sources) {
      if (!ended && bucket.isRunningLow()) {
        bucket.request(deadline);
      }
    }
    return merged;
  }

  private void take(Row found, List<Row> merged) {
    Row row = sieve == null ? found : sieve.sift(found);
    if (!row.isEmpty()) {
      rowsLeft -= row.key().equals(lastKey) ? 0 : 1;
      lastKey = row.key();
      if (rowsLeft >= 0) {
        merged.add(row);
      }
    }
    // Only another key shows that a row in parts is complete.
    if (rowsLeft < (returnsParts ? 0 : 1) || (sieve != null && sieve.isDone())) {
      close();
    }
  }

  @Override
  public boolean hasEnded() {
    return ended;
  }

  @Override
  public long mergeBytes() {
    return ended ? 0 : mergeBytes;
  }

  @Override
  public void close() {
    ended = true;
    sources.forEach(BucketPages::close);
  }
}
