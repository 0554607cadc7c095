package basalt.client;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.client.index.PageIterator;
import basalt.wire.client.ClientRuntime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * The rows of many gets. A page ends where a server's reply was full, which bounds it even if large
 * rows come unexpectedly. Asking for only as many as are likely to fit spares reading some twice.
 */
final class GetScanner implements RowScanner {
  private static final int MAX_GETS = 512;
  private static final long PAGE_BYTES = 1 << 20;

  private final ClientRuntime runtime;
  private final List<Get> gets;
  private final Function<List<Get>, List<CompletableFuture<Row>>> send;
  private int position;
  private int fitting = MAX_GETS;
  private volatile boolean closed;

  /** Takes a sender that fails those gets for which a reply has no room, but never the first. */
  GetScanner(
      ClientRuntime runtime,
      List<Get> gets,
      Function<List<Get>, List<CompletableFuture<Row>>> send) {
    this.runtime = runtime;
    this.gets = gets;
    this.send = send;
  }

  private CompletableFuture<List<Row>> fetch() {
    if (closed || position == gets.size()) {
      return CompletableFuture.completedFuture(List.of());
    }
    List<CompletableFuture<Row>> answers =
        send.apply(gets.subList(position, Math.min(gets.size(), position + fitting)));
    return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
        .handle((none, failure) -> take(answers));
  }

  private List<Row> take(List<CompletableFuture<Row>> answers) {
    List<Row> rows = new ArrayList<>(answers.size());
    try {
      answers.forEach(answer -> rows.add(BasaltException.await(answer)));
    } catch (BasaltException e) {
      if (e.code() != ErrorCode.REPLY_FULL || rows.isEmpty()) {
        throw e;
      }
    }
    position += rows.size();
    if (position < gets.size()) {
      fitting =
          (int) Math.max(1, Math.min(MAX_GETS, PAGE_BYTES * rows.size() / Row.heapBytes(rows)));
    }
    return rows;
  }

  @Override
  public CompletableFuture<List<Row>> nextPage() {
    return Futures.handOver(runtime, fetch());
  }

  @Override
  public Iterator<Row> iterator() {
    return new PageIterator(() -> BasaltException.await(fetch()), () -> closed);
  }

  @Override
  public void close() {
    closed = true;
  }
}
