package basalt.server.data;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellView;
import basalt.api.ErrorCode;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.storage.read.Step;
import basalt.storage.read.Steps;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A client's scan of a whole table, read like a region's. It pauses while it waits for a page. */
public final class TableSteps implements Steps {
  private static final long PAUSE_MILLIS = 100;

  private final RowScanner scanner;
  private final boolean reversed;
  private final boolean comesInParts;
  private final CellView cell = new CellView();
  private @Nullable CompletableFuture<List<Row>> awaited;
  private Iterator<Row> page = Collections.emptyIterator();
  private Iterator<Cell> cells = Collections.emptyIterator();
  private Bytes key = Bytes.EMPTY;
  private @Nullable Bytes skipTarget;
  private boolean isInRow;
  private boolean hasEnded;
  private long rows;
  private long pageBytes;

  /** A row that comes in parts takes little memory, but a failover may change it between them. */
  public TableSteps(Table table, Scan scan, boolean comesInParts) {
    this.scanner = comesInParts ? table.scanInParts(scan) : table.scan(scan);
    this.reversed = scan.reversed();
    this.comesInParts = comesInParts;
  }

  /** When this node gives up on a region, the stock client's own retries should go on. */
  public static BasaltException forCaller(BasaltException failure) {
    return failure.getCause() instanceof BasaltException cause && cause.code().isRetriable()
        ? new BasaltException(ErrorCode.UNAVAILABLE, failure.getMessage(), failure)
        : failure;
  }

  @Override
  public Step advance() {
    while (true) {
      if (isInRow && cells.hasNext()) {
        cell.pointAt(cells.next());
        return Step.CELL;
      }
      if (isInRow && (!comesInParts || hasEnded)) {
        return endRow();
      }
      if (cells.hasNext()) {
        isInRow = skipTarget == null || (key.compareTo(skipTarget) < 0) == reversed;
        cells = isInRow ? cells : Collections.emptyIterator();
      } else if (page.hasNext()) {
        Row part = page.next();
        boolean startsRow = !part.key().equals(key);
        key = part.key();
        cells = part.cells().iterator();
        if (isInRow && startsRow) {
          return endRow();
        }
      } else if (hasEnded) {
        return Step.END;
      } else if (!awaitPage()) {
        return Step.PAUSE;
      }
    }
  }

  private Step endRow() {
    isInRow = false;
    rows++;
    return Step.ROW_END;
  }

  private boolean awaitPage() {
    CompletableFuture<List<Row>> next = awaited == null ? scanner.nextPage() : awaited;
    awaited = next;
    try {
      List<Row> arrived = next.get(PAUSE_MILLIS, TimeUnit.MILLISECONDS);
      awaited = null;
      hasEnded = arrived.isEmpty();
      page = arrived.iterator();
      pageBytes = Row.heapBytes(arrived);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      throw forCaller(BasaltException.from(e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ErrorCode.UNAVAILABLE.exception("The scan was interrupted.");
    }
  }

  @Override
  public CellView cell() {
    return cell;
  }

  @Override
  public Bytes position() {
    return key;
  }

  @Override
  public boolean hasMoreRows() {
    return !hasEnded;
  }

  @Override
  public void skipRowsTo(Bytes target) {
    if (skipTarget == null || (skipTarget.compareTo(target) < 0) != reversed) {
      skipTarget = target;
    }
  }

  @Override
  public long heldBytes() {
    // Twice, for the page that the scanner fetches ahead.
    return 2 * pageBytes + scanner.mergeBytes();
  }

  @Override
  public long rowsScanned() {
    return rows;
  }

  @Override
  public void close() {
    scanner.close();
  }
}
