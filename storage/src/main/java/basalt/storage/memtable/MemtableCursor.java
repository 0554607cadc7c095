package basalt.storage.memtable;

import basalt.api.Bytes;
import basalt.api.CellType;
import basalt.api.Mutation;
import basalt.storage.cell.CellCursor;
import basalt.storage.cell.CellTally;
import basalt.storage.io.Prefetch;
import java.util.concurrent.atomic.LongAdder;

/** Walks a memtable as it was at one sequence number. It may stop at a row that was empty then. */
final class MemtableCursor extends CellCursor {
  private static final SkipLists.Probe END = (chunk, nodeOffset) -> true;

  private static final int MAX_PREFETCH_ROWS = 8;

  private static final int ONE_CELL_BYTES = 128;

  private final Arena arena;
  private final SkipLists lists;
  private final int rows;
  private final long readPoint;
  private final LongAdder unscannedRows;
  private int rowNode;
  private int columnNode;
  private int versionNode;
  private boolean readsWholeRows;
  private int rowsPrefetched;

  /** It starts small: most of a short scan's rows are usually in files. */
  private int rowsToPrefetch = 1;

  @SuppressWarnings("UnusedVariable") // See Prefetch.
  private int prefetchSink;

  MemtableCursor(Arena arena, SkipLists lists, int rows, long readPoint, LongAdder unscannedRows) {
    this.unscannedRows = unscannedRows;
    this.arena = arena;
    this.lists = lists;
    this.rows = rows;
    this.readPoint = readPoint;
  }

  @Override
  public boolean seekRow(Bytes key) {
    return enterRow(lists.firstFrom(rows, KeyNode.of(key)));
  }

  @Override
  public boolean seekRowBefore(Bytes key) {
    int node = lists.lastBefore(rows, key.isEmpty() ? END : KeyNode.of(key));
    return node != rows && enterRow(node);
  }

  @Override
  public boolean nextRow() {
    if (--rowsPrefetched < 0) {
      prefetchRows();
    }
    return enterRow(lists.next(rowNode));
  }

  /**
   * Neighbouring rows lie far apart in memory. Waiting for several at once costs little more than
   * for one.
   */
  private void prefetchRows() {
    int count = rowsToPrefetch;
    rowsToPrefetch = Math.min(MAX_PREFETCH_ROWS, 2 * count);
    int[] firstColumns = new int[count];
    int node = lists.next(rowNode);
    for (int i = 0; i < count && node != 0; i++, node = lists.next(node)) {
      firstColumns[i] = lists.next(KeyNode.childrenOf(node));
    }
    for (int column : firstColumns) {
      prefetchSink += arena.prefetch(column, readsWholeRows ? Prefetch.ROW_BYTES : ONE_CELL_BYTES);
    }
    rowsPrefetched = count - 1;
    unscannedRows.add(-count);
  }

  boolean enterRow(int node) {
    if (node == 0) {
      return false;
    }
    rowNode = node;

    byte[] chunk = arena.chunk(node);
    int offset = Arena.offset(node);
    setRow(chunk, offset + KeyNode.KEY, KeyNode.keyLength(chunk, offset));
    return true;
  }

  @Override
  public boolean firstColumn() {
    return enterColumn(lists.next(KeyNode.childrenOf(rowNode)));
  }

  @Override
  public boolean nextColumn() {
    int next = lists.next(columnNode);
    // Who reads a second column usually reads them all.
    if (next != 0 && !readsWholeRows) {
      prefetchRow(next);
    }
    return enterColumn(next);
  }

  /** Cells written together lie together. */
  private void prefetchRow(int column) {
    readsWholeRows = true;
    prefetchSink += arena.prefetch(column, Prefetch.ROW_BYTES);
  }

  @Override
  public boolean addFlatRow(CellTally tally, long fromTime, long toTime) {
    int first = lists.next(KeyNode.childrenOf(rowNode));
    if (!readsWholeRows) {
      prefetchRow(first);
    }
    byte[] chunk = arena.chunk(first);
    tally.startPuts(this);
    for (int column = first; column != 0; column = lists.next(column)) {
      int node = lists.next(KeyNode.childrenOf(column));
      if (!Arena.shareChunk(first, column)
          || !Arena.shareChunk(first, node)
          || lists.next(node) != 0) {
        return false;
      }
      int name = Arena.offset(column);
      VersionNode.read(chunk, Arena.offset(node), this);
      if (type != CellType.PUT
          || ttlMillis != Mutation.FOREVER
          || sequence > readPoint
          || timestamp < fromTime
          || timestamp >= toTime
          || !tally.addPut(
              chunk,
              name + KeyNode.KEY,
              KeyNode.keyLength(chunk, name),
              timestamp,
              valueOffset,
              valueLength)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean seekColumn(Bytes target) {
    return enterColumn(lists.firstFrom(KeyNode.childrenOf(rowNode), KeyNode.of(target)));
  }

  private boolean enterColumn(int first) {
    for (int node = first; node != 0; node = lists.next(node)) {
      if (enterVersion(lists.next(KeyNode.childrenOf(node)))) {
        columnNode = node;
        byte[] chunk = arena.chunk(node);
        int offset = Arena.offset(node);
        setQualifier(chunk, offset + KeyNode.KEY, Math.max(0, KeyNode.keyLength(chunk, offset)));
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean nextVersion() {
    return enterVersion(lists.next(versionNode));
  }

  @Override
  public boolean seekVersion(long target) {
    return enterVersion(lists.firstFrom(KeyNode.childrenOf(columnNode), VersionNode.of(target)));
  }

  private boolean enterVersion(int first) {
    for (int node = first; node != 0; node = lists.next(node)) {
      VersionNode.read(arena.chunk(node), Arena.offset(node), this);
      if (sequence <= readPoint) {
        versionNode = node;
        return true;
      }
    }
    return false;
  }
}
