package basalt.client;

import basalt.api.Row;
import basalt.wire.request.Deadline;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Fetches the rows of a scan in order. One fetch at a time. */
interface PageCursor {
  /**
   * It may bring no rows although the scan has not ended. A failure that may pass can be retried.
   * The list may decode a row each time that it is asked for.
   */
  CompletableFuture<List<Row>> fetch(Deadline deadline);

  boolean hasEnded();

  /** See {@link basalt.api.RowScanner#mergeBytes}. Any thread. */
  default long mergeBytes() {
    return 0;
  }

  /** Any thread. */
  void close();
}
