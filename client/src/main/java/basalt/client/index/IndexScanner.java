package basalt.client.index;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Table;
import basalt.api.index.EntryKeys;
import basalt.api.index.EntryPage;
import basalt.api.index.IndexScan;
import basalt.api.index.IndexSchema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The rows of some {@link IndexScan}s, in turn. Its iterator does all the work on the caller's
 * thread.
 */
public final class IndexScanner implements RowScanner {
  private static final int ROWS_PER_PAGE = 512;
  private static final long PAGE_BYTES = 1 << 20;

  private final Table table;
  private final Iterator<IndexScan> scans;

  /** A row that changes can get a second entry ahead of the read. */
  private final SeenRows seen = new SeenRows();

  private final ReadyIndexes indexes;
  private final @Nullable IndexSnapshot snapshot;
  private final Duration timeout;
  private final Executor background;
  private @Nullable IndexScan running;
  private int rowsLeft;
  private volatile boolean closed;
  private volatile @Nullable Pass pass;
  private ReadyIndexes.@Nullable Ready index;

  /** The last entry that has been dealt with. */
  private @Nullable Bytes position;

  /** The entries that have been read but not dealt with, and a row for each. */
  private Iterator<Map.Entry<Bytes, Bytes>> entries = Collections.emptyIterator();

  private Iterator<Optional<Row>> fetched = Collections.emptyIterator();

  /** A read of one set of entries. Another takes over if the index is built anew meanwhile. */
  private record Pass(EntrySource entries, RowFetcher rows) {}

  /** The executor runs {@link #nextPage}, which blocks it. */
  public IndexScanner(
      Table table,
      List<IndexScan> scans,
      ReadyIndexes indexes,
      @Nullable IndexSnapshot snapshot,
      Duration timeout,
      Executor background) {
    this.table = table;
    this.scans = List.copyOf(scans).iterator();
    this.indexes = indexes;
    this.snapshot = snapshot;
    this.timeout = timeout;
    this.background = background;
  }

  @Override
  public CompletableFuture<List<Row>> nextPage() {
    Pass current = pass;
    // Most lookups have one page, and a thread for the empty last would double their hand-overs.
    boolean hasEnded =
        current != null && current.entries().hasEnded() && !entries.hasNext() && !scans.hasNext();
    return CompletableFuture.supplyAsync(this::readPage, hasEnded ? Runnable::run : background);
  }

  @Override
  public Iterator<Row> iterator() {
    return new PageIterator(this::readPage, () -> closed);
  }

  private List<Row> readPage() {
    while (!closed && (running != null || scans.hasNext())) {
      if (running == null) {
        running = scans.next();
        rowsLeft = running.limit();
        index = null;
        position = null;
        entries = Collections.emptyIterator();
      }
      List<Row> rows = readPage(running);
      if (!rows.isEmpty()) {
        return rows;
      }
      running = null;
    }
    seen.close();
    return List.of();
  }

  private List<Row> readPage(IndexScan scan) {
    while (rowsLeft > 0 && !closed) {
      ReadyIndexes.Ready used =
          index != null ? index : indexes.get(table.name(), scan.index(), timeout);
      index = used;
      try {
        Pass current = pass != null ? pass : start(scan, used);
        pass = current;
        if (!entries.hasNext()) {
          List<Map.Entry<Bytes, Bytes>> next = current.entries().next(entriesToRead());
          if (next.isEmpty()) {
            break;
          }
          entries = next.iterator();
          fetched = current.rows().fetch(next);
        }
        List<Row> rows = takeRows();
        if (!rows.isEmpty()) {
          return rows;
        }
      } catch (BasaltException e) {
        endPass();
        entries = Collections.emptyIterator();
        index = successorOf(scan, used, e);
      }
    }
    endPass();
    return List.of();
  }

  /** Moves the position only if it succeeds. */
  private List<Row> takeRows() {
    List<Row> rows = new ArrayList<>();
    Bytes reached = position;
    for (long bytes = 0; entries.hasNext() && rows.size() < rowsLeft && bytes < PAGE_BYTES; ) {
      reached = entries.next().getKey();
      Optional<Row> row = fetched.next();
      if (row.isPresent()) {
        rows.add(row.get());
        bytes += row.get().heapBytes();
      }
    }
    rows.removeIf(row -> !seen.add(row.key()));
    position = reached;
    rowsLeft -= rows.size();
    return rows;
  }

  /** If the first entries gave too few rows, so may many of the next. */
  private int entriesToRead() {
    return position == null ? Math.min(rowsLeft, ROWS_PER_PAGE) : ROWS_PER_PAGE;
  }

  private Pass start(IndexScan scan, ReadyIndexes.Ready ready) {
    IndexSchema schema = ready.format().schema();
    KeyRange keys = EntryKeys.rangeOf(schema, scan);
    keys = position == null ? keys : EntrySource.beyond(position, keys, scan.reversed());
    return new Pass(
        snapshot != null
            ? new SnapshotEntries(
                table, ready.withTimeout(timeout), snapshot, keys, scan.reversed(), rowsLeft)
            : schema.local()
                ? new PagedEntries(
                    table,
                    KeyRange.ALL,
                    new EntryPage.Request(ready.id(), keys, scan.reversed(), rowsLeft, 0))
                : new GlobalEntries(
                    ready.entries().withTimeout(timeout), keys, scan.reversed(), rowsLeft),
        new RowFetcher(table, ready.format(), scan.selection()));
  }

  /** Returns the index to go on with, if a failure came of using one that has been replaced. */
  private ReadyIndexes.Ready successorOf(
      IndexScan scan, ReadyIndexes.Ready used, BasaltException failure) {
    if (failure.code() == ErrorCode.DEADLINE_EXCEEDED) {
      throw failure;
    }
    ReadyIndexes.Ready current = indexes.lookUp(table.name(), scan.index(), timeout);
    if (current.id() == used.id()) {
      throw failure.code() == ErrorCode.TABLE_NOT_ENABLED ? table.name().disabled() : failure;
    }
    if (position != null
        && !current.format().schema().parts().equals(used.format().schema().parts())) {
      throw ErrorCode.INDEX_NOT_FOUND.exception(
          "Index %s of table %s was dropped during the scan.", scan.index(), table.name());
    }
    return current;
  }

  private void endPass() {
    Pass current = pass;
    pass = null;
    if (current != null) {
      current.entries().close();
    }
  }

  @Override
  public void close() {
    closed = true;
    endPass();
    seen.close();
  }
}
