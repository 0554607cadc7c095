package basalt.storage.memtable;

import basalt.api.Bytes;
import basalt.api.CellType;
import basalt.api.CellView;
import basalt.storage.cell.CellCursor;
import basalt.storage.cell.Shared;
import basalt.storage.cell.StoredCell;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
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

  private final MemoryBudget budget;
  private final Arena arena;
  private final SkipLists lists;
  private final RowIndex index;

  /** Row keys lie apart from cells, so that searching them stays within the processor's cache. */
  private final Arena.Lane rowLane;

  private final Arena.Lane cellLane;
  private final KeyNode key = new KeyNode();
  private final VersionNode version = new VersionNode();
  private int lastColumn;
  private long cellCount;

  /** The list of rows, or 0 until the first write. */
  private volatile int rows;

  private volatile boolean hasMarkers;
  private volatile long lastValidSequence = Long.MAX_VALUE;
  private volatile boolean retired;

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

  /** Finds or adds the cell's row, and returns it for the calls of {@link #add} that follow. */
  public int openRow(CellView cell) {
    if (rows == 0) {
      rows = rowLane.allocate(SkipLists.LIST_BYTES);
    }
    int hash = RowIndex.hash(cell.row, cell.rowOffset, cell.rowLength);
    int row = index.find(key.set(cell.row, cell.rowOffset, cell.rowLength), hash);
    if (row == 0) {
      row = findOrInsertKey(rows, rows, rowLane);
      index.add(hash, row);
      unscannedRows.increment();
    }
    lastColumn = 0;
    return row;
  }

  public void add(int row, StoredCell cell) {
    cellCount++;
    if (cell.type != CellType.PUT) {
      hasMarkers = true;
    }
    key.set(cell.qualifier, cell.qualifierOffset, CellCursor.columnLength(cell));
    // A mutation's columns usually come in order.
    int columns = KeyNode.childrenOf(row);
    boolean isInOrder =
        lastColumn != 0 && key.isAfter(arena.chunk(lastColumn), Arena.offset(lastColumn));
    lastColumn = findOrInsertKey(columns, isInOrder ? lastColumn : columns, cellLane);
    int versions = KeyNode.childrenOf(lastColumn);
    lists.locate(versions, versions, version.set(cell));
    int node = lists.allocate(versions, VersionNode.nodeBytes(cell), cellLane);
    version.write(cell, arena.chunk(node), Arena.offset(node));
    lists.insert(versions, node, cellLane);
  }

  private int findOrInsertKey(int list, int hint, Arena.Lane lane) {
    int node = lists.locate(list, hint, key);
    if (node == 0 || !key.matches(arena, node)) {
      node = lists.allocate(list, key.nodeBytes(), lane);
      key.writeTo(arena.chunk(node), Arena.offset(node));
      lists.insert(list, node, lane);
    }
    return node;
  }

  /** Hides for good the cells of later writes, which failed. No more may be added afterwards. */
  public void voidAfter(long sequence) {
    lastValidSequence = Math.min(lastValidSequence, sequence);
  }

  /** Returns a cursor over the cells up to the sequence number. Only if not {@link #isEmpty}. */
  public CellCursor cursor(long readPoint) {
    return newCursor(readPoint);
  }

  /** Returns a cursor that is on the row, or null if the row is not here. */
  public @Nullable CellCursor find(Bytes row, long readPoint) {
    int node =
        isEmpty() ? 0 : index.find(KeyNode.of(row), RowIndex.hash(row.array(), 0, row.length()));
    if (node == 0) {
      return null;
    }
    MemtableCursor cursor = newCursor(readPoint);
    cursor.enterRow(node);
    return cursor;
  }

  /** Returns the keys of up to so many rows, chosen at random. */
  public List<Bytes> sampleRows(int count) {
    return Arrays.stream(index.sample(count))
        .mapToObj(node -> KeyNode.copyKey(arena.chunk(node), Arena.offset(node)))
        .toList();
  }

  private MemtableCursor newCursor(long readPoint) {
    return new MemtableCursor(
        arena, lists, rows, Math.min(readPoint, lastValidSequence), unscannedRows);
  }

  public boolean isEmpty() {
    return rows == 0;
  }

  /** Exact only once it takes no more writes. */
  public long cellCount() {
    return cellCount;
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
