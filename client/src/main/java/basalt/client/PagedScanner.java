package basalt.client;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.client.index.PageIterator;
import basalt.wire.client.ClientRuntime;
import basalt.wire.request.Deadline;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Hands out the pages of a {@link PageCursor}, and fetches each while the last is being read. */
final class PagedScanner implements RowScanner {
  private final ClientRuntime runtime;
  private final PageCursor cursor;
  private final Duration timeout;

  /** Null while the next page has not been asked for. */
  private volatile @Nullable CompletableFuture<List<Row>> ahead;

  private volatile boolean readsAhead;
  private volatile boolean closed;

  /** Takes whether to read ahead from the first page on, or only from the second. */
  PagedScanner(ClientRuntime runtime, PageCursor cursor, Duration timeout, boolean readsAhead) {
    this.readsAhead = readsAhead;
    this.runtime = runtime;
    this.cursor = cursor;
    this.timeout = timeout;
    askForPage();
  }

  private void askForPage() {
    CompletableFuture<List<Row>> page = new CompletableFuture<>();
    ahead = page;
    fill(page);
  }

  private CompletableFuture<List<Row>> page() {
    if (ahead == null) {
      askForPage();
    }
    return requireNonNull(ahead);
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
    if (readsAhead) {
      askForPage();
    } else {
      ahead = null;
      readsAhead = true;
    }
    return closed ? List.of() : rows;
  }

  @Override
  public CompletableFuture<List<Row>> nextPage() {
    return Futures.handOver(runtime, page()).thenApply(rows -> List.copyOf(take(rows)));
  }

  @Override
  public Iterator<Row> iterator() {
    return new PageIterator(() -> take(BasaltException.await(page())), () -> closed);
  }

  @Override
  public long mergeBytes() {
    return cursor.mergeBytes();
  }

  @Override
  public void close() {
    closed = true;
    cursor.close();
    Optional.ofNullable(ahead).ifPresent(page -> page.complete(List.of()));
  }
}
