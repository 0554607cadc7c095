package basalt.client;

import basalt.api.BasaltException;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.client.index.PageIterator;
import basalt.wire.client.ClientRuntime;
import basalt.wire.request.Deadline;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Hands out the pages of a {@link PageCursor}, and fetches each while the last is being read. */
final class PagedScanner implements RowScanner {
  private final ClientRuntime runtime;
  private final PageCursor cursor;
  private final Duration timeout;
  private volatile CompletableFuture<List<Row>> ahead;
  private volatile boolean closed;

  PagedScanner(ClientRuntime runtime, PageCursor cursor, Duration timeout) {
    this.runtime = runtime;
    this.cursor = cursor;
    this.timeout = timeout;
    ahead = new CompletableFuture<>();
    fill(ahead);
  }

  private void fill(CompletableFuture<List<Row>> page) {
    Deadline deadline = runtime.deadlineAfter(timeout);
    Futures.whenDone(
        Retries.run(runtime, deadline, () -> cursor.fetch(deadline)),
        rows -> {
          if (rows.isEmpty() && !cursor.hasEnded()) {
            runtime.steps().execute(() -> fill(page));
          } else {
            page.complete(rows);
          }
        },
        page::completeExceptionally);
  }

  /** Takes the page that has arrived, and asks for the one after it. */
  private List<Row> take(List<Row> rows) {
    CompletableFuture<List<Row>> page = new CompletableFuture<>();
    ahead = page;
    fill(page);
    return closed ? List.of() : rows;
  }

  @Override
  public CompletableFuture<List<Row>> nextPage() {
    return Futures.handOver(runtime, ahead).thenApply(rows -> List.copyOf(take(rows)));
  }

  @Override
  public Iterator<Row> iterator() {
    return new PageIterator(() -> take(BasaltException.await(ahead)), () -> closed);
  }

  @Override
  public long mergeBytes() {
    return cursor.mergeBytes();
  }

  @Override
  public void close() {
    closed = true;
    cursor.close();
    ahead.complete(List.of());
  }
}
