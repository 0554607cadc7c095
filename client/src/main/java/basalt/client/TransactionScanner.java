package basalt.client;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Notes how far a transaction's scan has been read, so that the rest causes no conflict. */
final class TransactionScanner implements RowScanner {
  private final RowScanner rows;
  private final Scan scan;
  private final ReadSet.Read read;
  private final Runnable onUse;
  private Bytes lastRow = Bytes.EMPTY;
  private long count;
  private volatile boolean isClosed;

  TransactionScanner(RowScanner rows, Scan scan, ReadSet.Read read, Runnable onUse) {
    this.onUse = onUse;
    this.rows = rows;
    this.scan = scan;
    this.read = read;
  }

  @Override
  public CompletableFuture<List<Row>> nextPage() {
    onUse.run();
    return rows.nextPage()
        .thenApply(
            page -> {
              page.forEach(this::pass);
              if (page.isEmpty()) {
                end();
              }
              return page;
            });
  }

  @Override
  public Iterator<Row> iterator() {
    Iterator<Row> source = rows.iterator();
    return new Iterator<>() {
      private @Nullable Row ahead;

      @Override
      public boolean hasNext() {
        // That there is a next row is knowledge too, so it counts as read from here on.
        if (ahead == null && source.hasNext()) {
          onUse.run();
          ahead = source.next();
          pass(ahead);
        } else if (ahead == null) {
          end();
        }
        return ahead != null;
      }

      @Override
      public Row next() {
        Row row = hasNext() ? ahead : null;
        if (row == null) {
          throw new NoSuchElementException();
        }
        ahead = null;
        return row;
      }
    };
  }

  private void pass(Row row) {
    count += row.key().equals(lastRow) ? 0 : 1;
    lastRow = row.key();
    read.cover(
        scan.reversed()
            ? new KeyRange(lastRow, scan.range().end())
            : new KeyRange(scan.range().start(), lastRow.successor()));
  }

  private void end() {
    if (count < scan.limit() && !isClosed) {
      read.cover(scan.range());
    }
  }

  @Override
  public long mergeBytes() {
    return rows.mergeBytes();
  }

  @Override
  public void close() {
    isClosed = true;
    rows.close();
  }
}
