package basalt.storage.memtable;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.CellType;
import basalt.api.CellView;
import basalt.storage.cell.AsOfCursor;
import basalt.storage.cell.CellCursor;
import basalt.storage.cell.ReadContext;
import basalt.storage.cell.Shared;
import basalt.storage.cell.StoredCell;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The recent writes to one family of one region: a sorted list of rows, each with a list of
 * columns, each with a list of versions. A read of a much-rewritten row thus steps over old
 * versions at no cost. One writer at a time; readers take no lock.
 */
public final class Memtable extends Shared {
  /** The size at which a memtable must take no more writes. */
  public static final long MAX_BYTES = Arena.CAPACITY_BYTES;

  /** A smaller one fits the processor's cache. */
  private static final long MIN_SORTED_BYTES = 2 << 20;

  /** A smaller one makes a small file, which later costs about as much as scanning these rows. */
  private static final long SMALL_FILE_BYTES = 16 << 20;

  private static final long SMALL_FILE_COST_ROWS = 50_000;

  private static final long MIN_PREFETCHED_BYTES = 64 << 10;
  private static final int MAX_EXPECTED_ROWS = 256;

  private final MemoryBudget budget;
  private final Arena arena;
  private final SkipLists lists;
  private final RowIndex index;

  /** Row keys lie apart from cells, so that searching them stays within the processor's cache. */
  private final Arena.Lane rowLane;

  private final Arena.Lane cellLane;
  private final KeyNode key = new KeyNode();
  private final VersionNode version = new VersionNode();

  /** No version of any column comes before this one. */
  private final VersionNode newest = new VersionNode();

  /** The hashes of the rows that are {@link #expect expected}. */
  private int[] expected = new int[0];

  private int expectedCount;

  @SuppressWarnings("UnusedVariable") // See Prefetch.
  private int prefetchSink;

  private int row;
  private int rowHash;

  /** Whether the open row is still unknown to readers. */
  private boolean isRowNew;

  private int lastColumn;
  private long cellCount;
  private long lastSequence;

  /** Null until the first write. */
  private volatile @Nullable RowOrder order;

  private volatile boolean hasMarkers;
  private volatile long lastValidSequence = Long.MAX_VALUE;
  private volatile boolean retired;

  /** For each row, the last valid sequence number, where that is lower still. */
  private volatile @Nullable ToLongFunction<CellView> lastValidOfRows;

  /** Whether it has a transaction's own writes, which its reads see whatever their read point. */
  private boolean isPrivate;

  /** The rows added, less those that scans have passed. */
  private final LongAdder unscannedRows = new LongAdder();

  public Memtable(MemoryBudget budget) {
    this.budget = budget;
    this.arena = new Arena(budget);
    this.lists = new SkipLists(arena);
    this.index = new RowIndex(arena);
    this.rowLane = arena.newLane();
    this.cellLane = arena.newLane();
  }

  /**
   * Says that the cell's row is about to be written. Call {@link #prefetchExpected} after the last.
   */
  public void expect(CellView cell) {
    if (sizeBytes() >= MIN_PREFETCHED_BYTES && expectedCount < MAX_EXPECTED_ROWS) {
      expected = expected.length == 0 ? new int[MAX_EXPECTED_ROWS] : expected;
      expected[expectedCount++] = KeyNode.hash(cell.row, cell.rowOffset, cell.rowLength);
    }
  }

  /**
   * Loads the expected rows' slots, then their nodes, then their first columns. Each step waits for
   * memory about once, where the writes would wait once for each row.
   */
  public void prefetchExpected() {
    int count = expectedCount;
    expectedCount = 0;
    int sum = index.prefetch(expected, count);
    int found = 0;
    for (int i = 0; i < count; i++) {
      expected[found] = index.likelyNode(expected[i]);
      found += expected[found] == 0 ? 0 : 1;
    }
    for (int i = 0; i < found; i++) {
      sum += KeyNode.prefetch(arena, expected[i]);
    }
    for (int i = 0; i < found; i++) {
      sum += KeyNode.prefetchFirstChild(arena, expected[i]);
    }
    prefetchSink += sum;
  }

  /** Finds or adds the cell's row, for the calls of {@link #add} up to {@link #closeRow}. */
  public void openRow(CellView cell) {
    if (order == null) {
      order = new RowOrder(arena, rowLane);
    }
    rowHash = key.set(cell.row, cell.rowOffset, cell.rowLength).hash();
    row = index.find(key, rowHash);
    isRowNew = row == 0;
    if (isRowNew) {
      row = SkipLists.allocate(RowOrder.heightOf(rowHash), key.nodeBytes(), rowLane);
      key.writeTo(arena.chunk(row), Arena.offset(row));
    }
    lastColumn = 0;
  }

  public void add(StoredCell cell) {
    cellCount++;
    lastSequence = Math.max(lastSequence, cell.sequence);
    if (cell.type != CellType.PUT) {
      hasMarkers = true;
    }
    boolean isNewest = newest.raiseTo(version.set(cell));
    key.set(cell.qualifier, cell.qualifierOffset, CellCursor.columnLength(cell));
    int columns = KeyNode.childrenOf(row);
    // A mutation's columns usually come in order.
    boolean isInOrder = lastColumn != 0 && key.compareTo(arena, lastColumn) > 0;
    int column = lists.locate(columns, isInOrder ? lastColumn : columns, key);
    if (column != 0 && key.compareTo(arena, column) == 0) {
      addVersion(KeyNode.childrenOf(column), cell, isNewest);
    } else {
      column = addColumn(columns, cell);
    }
    lastColumn = column;
  }

  private void addVersion(int versions, StoredCell cell, boolean isNewest) {
    // Most writes are the newest, and so need not wait for memory to look at the other versions.
    if (isNewest) {
      lists.locateStart(versions);
    } else {
      lists.locate(versions, versions, version);
    }
    int node = lists.allocateFor(versions, VersionNode.nodeBytes(cell), cellLane);
    version.write(cell, arena.chunk(node), Arena.offset(node));
    lists.insert(versions, node, cellLane, !isRowNew);
  }

  private int addColumn(int columns, StoredCell cell) {
    int node = lists.allocateFor(columns, key.nodeBytes(), cellLane);
    int first = cellLane.allocate(VersionNode.nodeBytes(cell));
    byte[] chunk = arena.chunk(node);
    key.writeTo(chunk, Arena.offset(node));
    SkipLists.startWith(chunk, KeyNode.childrenOf(node), first);
    version.write(cell, arena.chunk(first), Arena.offset(first));
    lists.insert(columns, node, cellLane, !isRowNew);
    return node;
  }

  public void closeRow() {
    if (isRowNew) {
      index.add(rowHash, row);
      requireNonNull(order).add(row);
      unscannedRows.increment();
    }
    // It points into the write's record, which may be large.
    key.set(Bytes.EMPTY.array(), 0, 0);
  }

  /** Hides for good the cells of later writes, which failed. No more may be added afterwards. */
  public void voidAfter(long sequence) {
    lastValidSequence = Math.min(lastValidSequence, sequence);
  }

  /** The same for writes that came late with a low number, by their rows. */
  public void voidAfter(ToLongFunction<CellView> sequenceOfRow) {
    ToLongFunction<CellView> earlier = lastValidOfRows;
    lastValidOfRows =
        earlier == null
            ? sequenceOfRow
            : row -> Math.min(earlier.applyAsLong(row), sequenceOfRow.applyAsLong(row));
  }

  /** Returns one for a transaction's own writes. */
  public static Memtable ofTransaction(MemoryBudget budget) {
    Memtable own = new Memtable(budget);
    own.isPrivate = true;
    return own;
  }

  /** Returns a cursor over the cells up to the sequence number. Only if not {@link #isEmpty}. */
  public CellCursor cursor(long readPoint, ReadContext context) {
    CellCursor cursor = newCursor(requireNonNull(order).list(context), readPoint);
    ToLongFunction<CellView> lastValid = lastValidOfRows;
    return isPrivate
        ? cursor
        : context.narrowed(lastValid == null ? cursor : new AsOfCursor(cursor, lastValid));
  }

  /** Sorts the rows for a walk through all of them. Only if not {@link #isEmpty}. */
  public RowLookahead sortForWalk() {
    return new RowLookahead(arena, requireNonNull(order).linkAll());
  }

  /** Returns a cursor that is on the row and cannot leave it, or null if the row is not here. */
  public @Nullable CellCursor find(Bytes wanted, long readPoint) {
    if (isEmpty()) {
      return null;
    }
    KeyNode sought = KeyNode.of(wanted);
    int node = index.find(sought, sought.hash());
    if (node == 0) {
      return null;
    }
    MemtableCursor cursor = newCursor(0, readPoint);
    cursor.enterRow(node);
    ToLongFunction<CellView> lastValid = lastValidOfRows;
    if (lastValid != null) {
      cursor = newCursor(0, Math.min(readPoint, lastValid.applyAsLong(cursor)));
      cursor.enterRow(node);
    }
    return cursor;
  }

  /** Returns the keys of up to so many rows, chosen at random. */
  public List<Bytes> sampleRows(int count) {
    return Arrays.stream(index.sample(count))
        .mapToObj(node -> KeyNode.copyKey(arena.chunk(node), Arena.offset(node)))
        .toList();
  }

  private MemtableCursor newCursor(int rows, long readPoint) {
    return new MemtableCursor(
        arena,
        lists,
        rows,
        isPrivate ? Long.MAX_VALUE : Math.min(readPoint, lastValidSequence),
        unscannedRows);
  }

  public boolean isEmpty() {
    return order == null;
  }

  /** Exact only once it takes no more writes. */
  public long cellCount() {
    return cellCount;
  }

  /**
   * Returns the highest of any cell that was added before the caller last had the region's lock.
   */
  public long lastSequence() {
    return lastSequence;
  }

  public boolean hasMarkers() {
    return hasMarkers;
  }

  /**
   * Whether scans have spent on this memtable about what a flush would cost. A cached file scans
   * over twice as fast, since its rows lie in order.
   */
  public boolean isWorthSorting() {
    return sizeBytes() >= MIN_SORTED_BYTES
        && unscannedRows.sum() + (sizeBytes() < SMALL_FILE_BYTES ? SMALL_FILE_COST_ROWS : 0) <= 0;
  }

  public long sizeBytes() {
    return arena.allocatedBytes();
  }

  /** The owner's last call: the cells are in a file now, or no longer wanted. */
  public void retire() {
    retired = true;
    budget.retire(sizeBytes());
    release();
  }

  public boolean isRetired() {
    return retired;
  }

  @Override
  protected void dispose() {
    budget.free(sizeBytes());
  }
}
