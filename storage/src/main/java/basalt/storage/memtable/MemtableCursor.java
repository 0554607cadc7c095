package basalt.storage.memtable;

import basalt.api.Bytes;
import basalt.api.CellRun;
import basalt.api.CellView;
import basalt.storage.cell.CellCursor;
import basalt.storage.cell.PlainCells;
import basalt.storage.io.Prefetch;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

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
  public void extendRun(CellRun run, PlainCells plain, @Nullable CellView bound) {
    int column = lists.next(columnNode);
    if (column != 0 && !readsWholeRows) {
      prefetchRow(column);
    }
    int lastColumn = columnNode;
    int lastVersion = versionNode;
    int count = run.count();
    long bytes = run.bytes();
    byte[] names = qualifier;
    byte[] values = value;
    for (int maxCount = run.makeRoom();
        count < maxCount
            && Arena.shareChunk(column, lastColumn)
            && (plain.hideLaterVersions() || Arena.follow(values, lastVersion) == 0);
        column = Arena.follow(names, column)) {
      int node = Arena.follow(names, KeyNode.childrenOf(column));
      int name = Arena.offset(column) + KeyNode.KEY;
      int nameLength = KeyNode.keyLength(names, Arena.offset(column));
      int at = Arena.offset(node);
      if (!Arena.shareChunk(node, lastVersion)
          || !VersionNode.isPlain(values, at, plain, readPoint)
          || (bound != null
              && Bytes.compare(
                      names,
                      name,
                      nameLength,
                      bound.qualifier,
                      bound.qualifierOffset,
                      bound.qualifierLength)
                  >= 0)) {
        break;
      }
      int length = VersionNode.valueLength(values, at);
      if (bytes + length > CellRun.FULL_BYTES) {
        break;
      }
      run.set(
          count++,
          VersionNode.timestamp(values, at),
          name,
          nameLength,
          at + VersionNode.BODY,
          length);
      bytes += nameLength + length;
      lastColumn = column;
      lastVersion = node;
    }
    if (lastColumn != columnNode) {
      run.extend(count, bytes);
      enterVersion(lastVersion);
      enterName(lastColumn);
    }
  }

  @Override
  public boolean seekColumn(Bytes target) {
    return enterColumn(lists.firstFrom(KeyNode.childrenOf(rowNode), KeyNode.of(target)));
  }

  private boolean enterColumn(int first) {
    for (int node = first; node != 0; node = lists.next(node)) {
      if (enterVersion(lists.next(KeyNode.childrenOf(node)))) {
        enterName(node);
        return true;
      }
    }
    return false;
  }

  private void enterName(int node) {
    columnNode = node;
    byte[] chunk = arena.chunk(node);
    int offset = Arena.offset(node);
    setQualifier(chunk, offset + KeyNode.KEY, Math.max(0, KeyNode.keyLength(chunk, offset)));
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
