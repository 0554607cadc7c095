package basalt.server.extension;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellView;
import basalt.api.ErrorCode;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.runtime.Clock;
import basalt.storage.read.RowReader;
import basalt.storage.read.Step;
import basalt.storage.read.Steps;
import basalt.storage.region.Region;
import basalt.storage.view.RegionRead;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A scan that runs users' code. It reads a batch of rows into copies and has them observed, so code
 * that overruns holds nothing of a reply.
 */
final class ObservedSteps implements Steps {
  private static final int BATCH_ROWS = 128;
  private static final long BATCH_BYTES = 1 << 20;
  private static final long BATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final Clock clock;
  private final Region region;
  private final Scan scan;
  private final TableCoprocessors.Filtering filtering;
  private final UnaryOperator<List<Row>> observers;
  private final long maxRowBytes;
  private final ObservedMemory.Share memory;
  private final CellView cell = new CellView();

  /** Held while a batch is read, which may outlast the scan. */
  private final Semaphore reading = new Semaphore(1);

  private volatile @Nullable RegionRead read;
  private volatile boolean isClosed;

  // What the reading of batches has got to.
  private final List<Cell> unfinished = new ArrayList<>();
  private long unfinishedBytes;
  private long batchBytes;
  private int batchRows;
  private boolean hasEnded;
  private boolean isFilterDone;

  private Iterator<Row> batch = Collections.emptyIterator();
  private @Nullable Iterator<Cell> cells;
  private Bytes position = Bytes.EMPTY;
  private @Nullable Bytes skipTarget;

  ObservedSteps(
      Clock clock,
      Region region,
      Scan scan,
      TableCoprocessors.Filtering filtering,
      UnaryOperator<List<Row>> observers,
      long maxRowBytes,
      ObservedMemory.Share memory) {
    this.clock = clock;
    this.memory = memory;
    this.region = region;
    this.scan = scan.select(filtering.selection());
    this.filtering = filtering;
    this.observers = observers;
    this.maxRowBytes = maxRowBytes;
    batchRows = Math.max(1, Math.min(BATCH_ROWS, scan.limit()));
  }

  @Override
  public Step advance() {
    if (cells == null && !batch.hasNext() && !hasEnded) {
      batch = Collections.emptyIterator();
      List<Row> found = filtering.run(this::readBatch);
      batch = (found.isEmpty() ? found : observers.apply(found)).iterator();
      batchRows = Math.min(BATCH_ROWS, 2 * batchRows);
      if (!batch.hasNext()) {
        position = requireNonNull(read).reader().position();
      }
    }
    if (cells == null) {
      if (!batch.hasNext()) {
        return hasEnded ? Step.END : Step.PAUSE;
      }
      Row row = batch.next();
      position = row.key();
      if (isSkipped(position)) {
        return Step.PAUSE;
      }
      cells = row.cells().iterator();
    }
    if (!cells.hasNext()) {
      cells = null;
      return Step.ROW_END;
    }
    cell.pointAt(cells.next());
    return Step.CELL;
  }

  private List<Row> readBatch() {
    if (!reading.tryAcquire()) {
      throw ErrorCode.SCANNER_EXPIRED.exception("The scanner has been closed.");
    }
    try {
      RegionRead open = read == null ? region.scan(scan, true) : read;
      read = open;
      return readRows(open.reader());
    } finally {
      reading.release();
      if (isClosed) {
        close();
      }
    }
  }

  private List<Row> readRows(RowReader reader) {
    List<Row> rows = new ArrayList<>();
    long startNanos = clock.nanos();
    batchBytes = 0;
    makeRoomFor(0);
    reader.beforeLoading(this::makeRoomFor);
    if (skipTarget != null) {
      reader.skipRowsTo(skipTarget);
    }
    while (!hasEnded && rows.size() < batchRows && batchBytes < BATCH_BYTES) {
      Step step = reader.advance();
      hasEnded = step == Step.END;
      if (step == Step.CELL) {
        hold(reader.cell());
      } else if (step == Step.ROW_END) {
        rows.add(new Row(unfinished.get(0).row(), unfinished));
        batchBytes += unfinishedBytes;
        unfinished.clear();
        unfinishedBytes = 0;
      }
      if (step != Step.CELL && clock.nanos() - startNanos > BATCH_NANOS) {
        break;
      }
    }
    isFilterDone = hasEnded && reader.isFilterDone();
    return rows;
  }

  private void makeRoomFor(int valueBytes) {
    memory.hold(batchBytes + unfinishedBytes + valueBytes);
  }

  private void hold(CellView found) {
    makeRoomFor(found.valueLength);
    Cell copy = found.toCell(unfinished.isEmpty() ? found.copyRow() : unfinished.get(0).row());
    unfinished.add(copy);
    unfinishedBytes += copy.heapBytes();
    if (unfinishedBytes > maxRowBytes) {
      throw ErrorCode.ROW_TOO_BIG.exception(
          "A coprocessor must see all of row '%s' at once, but that is over the limit of %d bytes.",
          found.copyRow().brief(), maxRowBytes);
    }
  }

  @Override
  public CellView cell() {
    return cell;
  }

  @Override
  public Bytes position() {
    return position;
  }

  @Override
  public boolean hasMoreRows() {
    return batch.hasNext() || !hasEnded;
  }

  @Override
  public void skipRowsTo(Bytes key) {
    if (!isSkipped(key)) {
      skipTarget = key;
    }
  }

  private boolean isSkipped(Bytes key) {
    return skipTarget != null && (key.compareTo(skipTarget) < 0) != scan.reversed();
  }

  @Override
  public boolean isFilterDone() {
    return isFilterDone;
  }

  @Override
  public long rowsScanned() {
    return read == null ? 0 : read.reader().rowsScanned();
  }

  @Override
  public long rowsFiltered() {
    return read == null ? 0 : read.reader().rowsFiltered();
  }

  @Override
  public long blockBytes() {
    return read == null ? 0 : read.reader().blockBytes();
  }

  @Override
  public long heldBytes() {
    return (read == null ? 0 : read.reader().heldBytes()) + batchBytes + unfinishedBytes;
  }

  @Override
  public boolean pinsFlushedMemory() {
    RegionRead open = read;
    return open != null && open.pinsFlushedMemory();
  }

  /** If a batch is still being read, its end closes the read. */
  @Override
  public void close() {
    isClosed = true;
    memory.close();
    if (reading.tryAcquire() && read != null) {
      read.close();
    }
  }
}
