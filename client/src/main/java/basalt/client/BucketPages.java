package basalt.client;

import basalt.api.Bytes;
import basalt.api.Row;
import basalt.wire.client.ClientRuntime;
import basalt.wire.client.PageSize;
import basalt.wire.request.Deadline;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One bucket in a {@link BucketMerge}: its rows that have arrived, and the page on its way. */
final class BucketPages {
  private static final int PAGE_GROWTH = 4;
  private static final int MAX_PAGE_ROWS = 1 << 20;

  /** A row below this is never worth reading twice. */
  private static final long SMALL_ROW_BYTES = 64 << 10;

  private final ClientRuntime runtime;
  private final ScanCursor cursor;
  private final long maxEarlyRowBytes;
  private final Deque<Row> rows = new ArrayDeque<>();
  private PageSize pageSize;
  private @Nullable CompletableFuture<List<Row>> ahead;
  private int refillBelow;
  private long pageBytes;

  /** The row that follows {@link #rows}, if it was too large to be kept before its turn. */
  private ScanCursor.@Nullable PutOff putOff;

  /** The last key whose turn has come. */
  private Bytes dueKey = Bytes.EMPTY;

  BucketPages(ClientRuntime runtime, ScanCursor cursor, PageSize pageSize) {
    this.runtime = runtime;
    this.cursor = cursor;
    this.pageSize = pageSize;
    maxEarlyRowBytes = Math.max(SMALL_ROW_BYTES, pageSize.bytes());
  }

  boolean hasMorePages() {
    return ahead != null || !cursor.hasEnded();
  }

  boolean isRunningLow() {
    return rows.size() < refillBelow && putOff == null && hasMorePages();
  }

  CompletableFuture<List<Row>> request(Deadline deadline) {
    if (ahead == null) {
      PageSize size = pageSize;
      Bytes due = dueKey;
      pageSize = new PageSize(Math.min(MAX_PAGE_ROWS, size.rows() * PAGE_GROWTH), size.bytes());
      ScanCursor.Room room = (key, bytes) -> bytes <= maxEarlyRowBytes || key.equals(due);
      ahead = Retries.run(runtime, deadline, () -> cursor.fetch(size, room, deadline));
    }
    return ahead;
  }

  void receive(List<Row> page) {
    ahead = null;
    pageBytes = 0;
    for (Row row : page) {
      rows.add(row);
      long bytes = row.heapBytes();
      pageBytes += bytes <= maxEarlyRowBytes ? bytes : 0;
    }
    putOff = cursor.putOff();
    refillBelow = page.size() / 2;
  }

  boolean knowsNextKey() {
    return !rows.isEmpty() || putOff != null;
  }

  Bytes nextKey() {
    return rows.isEmpty() && putOff != null ? putOff.key() : rows.getFirst().key();
  }

  /** Gives the next key its turn. Returns null if its row must first be requested again. */
  @Nullable Row take() {
    dueKey = nextKey();
    if (rows.isEmpty()) {
      putOff = null;
    }
    return rows.poll();
  }

  /** Returns the size of the last page, without a large row, which is passed on at once. */
  long pageBytes() {
    return pageBytes;
  }

  long putOffBytes() {
    return putOff == null ? 0 : putOff.bytes();
  }

  void close() {
    cursor.close();
  }
}
