package basalt.api;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * The rows of a scan, fetched a page ahead. Use one thread at a time, and one pass. It sees each
 * region as it was when the scan got there, or got back there after a split or restart.
 */
public interface RowScanner extends Iterable<Row>, AutoCloseable {
  /** Returns the next rows, or none at the end. Ask again only after the future completes. */
  CompletableFuture<List<Row>> nextPage();

  /**
   * Returns roughly the memory that it needs besides the page ahead. A scan of a salted table holds
   * rows of every bucket.
   */
  default long mergeBytes() {
    return 0;
  }

  /** Returns the rows as a stream, closing which closes the scanner. */
  default Stream<Row> stream() {
    return StreamSupport.stream(spliterator(), false).onClose(this::close);
  }

  /** Ends the scan. Any thread may call it: a reader that is waiting sees the end of the rows. */
  @Override
  void close();
}
