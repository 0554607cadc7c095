package basalt.storage.file;

import static basalt.storage.file.BlockBuilder.COLUMN_GOES_ON;
import static basalt.storage.file.BlockBuilder.COLUMN_WENT_BEFORE;
import static basalt.storage.file.BlockBuilder.HAS_TTL;
import static basalt.storage.file.BlockBuilder.JOIN_BITS;
import static basalt.storage.file.BlockBuilder.ROW_GOES_ON;
import static basalt.storage.file.BlockBuilder.ROW_WENT_BEFORE;
import static basalt.storage.file.BlockBuilder.SAME_COLUMN;
import static basalt.storage.file.BlockBuilder.SAME_WRITE;
import static basalt.storage.file.BlockBuilder.STAMPED;
import static basalt.storage.file.BlockBuilder.TYPE_MASK;

import basalt.api.Bytes;
import basalt.api.CellType;
import basalt.api.Mutation;
import basalt.storage.cell.CellCursor;
import basalt.storage.cell.ReadContext;
import basalt.storage.io.Binary;
import basalt.storage.io.Decoder;

/** Walks a store file. Within a row that spans blocks, it seeks by the index. */
final class FileCursor extends CellCursor {
  private final StoreFile file;
  private final IndexPage root;
  private final boolean cacheBlocks;
  private final boolean favoured;
  private final ReadContext context;

  /** The unread cells of the current row in the current block. */
  private final Decoder cells = new Decoder(Bytes.EMPTY.array());

  private int partitionNumber = -1;
  private IndexPage partition;
  private int blockNumber = -1;
  private byte[] block = Bytes.EMPTY.array();
  private int rowOffsets;
  private int rowCount;
  private int joins;
  private int rowNumber;

  FileCursor(
      StoreFile file, IndexPage root, boolean cacheBlocks, boolean favoured, ReadContext context) {
    this.file = file;
    this.root = root;
    this.partition = root;
    this.cacheBlocks = cacheBlocks;
    this.favoured = favoured;
    this.context = context;
  }

  /** Moves to exactly this row, which is not past the file's last. Asks the Bloom filter first. */
  boolean findRow(Bytes key, long hash) {
    CellKey start = CellKey.startOfRow(key);
    enterPartition(root.search(start));
    if (!partition.mayContain(hash)) {
      return false;
    }
    enterBlock(partition.search(start));
    enterRow(searchRows(key));
    return compareRow(key) == 0;
  }

  @Override
  public boolean seekRow(Bytes key) {
    if (!enterBlockOf(CellKey.startOfRow(key))) {
      return false;
    }
    enterRow(searchRows(key));
    return true;
  }

  @Override
  public boolean seekRowBefore(Bytes key) {
    if (key.isEmpty() || !enterBlockOf(CellKey.startOfRow(key))) {
      enterLastBlockOf(root.count() - 1);
      return enterStartOfRow(rowCount - 1);
    }
    int number = searchRows(key);
    return number > 0
        ? enterStartOfRow(number - 1)
        : previousBlock() && enterStartOfRow(rowCount - 1);
  }

  @Override
  public boolean nextRow() {
    if (rowNumber + 1 < rowCount) {
      enterRow(rowNumber + 1);
      return true;
    }
    if (crossesEdge(ROW_GOES_ON)) {
      return seekRow(copyRow().successor());
    }
    return enterNextBlock();
  }

  @Override
  public boolean previousRow() {
    return rowNumber > 0 ? enterStartOfRow(rowNumber - 1) : seekRowBefore(copyRow());
  }

  @Override
  public boolean firstColumn() {
    readCell();
    return true;
  }

  @Override
  public boolean nextColumn() {
    while (true) {
      while (cells.hasMore()) {
        if (readCell()) {
          return true;
        }
      }
      if (!crossesEdge(COLUMN_GOES_ON)) {
        return crossesEdge(ROW_GOES_ON) && enterNextBlock() && readCell();
      }
      jumpTowards(CellKey.inColumnOf(this, -1), COLUMN_WENT_BEFORE);
    }
  }

  @Override
  public boolean seekColumn(Bytes target) {
    if (crossesEdge(ROW_GOES_ON)
        && jumpTowards(CellKey.startOfColumn(copyRow(), target), ROW_WENT_BEFORE)
        && !isBeforeColumn(target)) {
      return true;
    }
    while (nextColumn()) {
      if (!isBeforeColumn(target)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean nextVersion() {
    if (cells.hasMore()
        ? (block[cells.position()] & SAME_COLUMN) != 0
        : crossesEdge(COLUMN_GOES_ON) && enterNextBlock()) {
      readCell();
      return true;
    }
    return false;
  }

  @Override
  public boolean seekVersion(long target) {
    if (crossesEdge(COLUMN_GOES_ON)
        && jumpTowards(CellKey.inColumnOf(this, target), COLUMN_WENT_BEFORE)
        && timestamp <= target) {
      return true;
    }
    while (nextVersion()) {
      if (timestamp <= target) {
        return true;
      }
    }
    return false;
  }

  /**
   * Skips the blocks that end before a key in the current row or column. Returns true if that lands
   * on a block's first cell. If the row or column ends with the block before, stops at its end
   * instead.
   */
  private boolean jumpTowards(CellKey key, int join) {
    if (!partition.endsBefore(blockNumber, key)) {
      return false;
    }
    if (!enterBlockOf(key)) {
      enterLastBlockOf(root.count() - 1);
    } else if ((joins & join) != 0) {
      enterRow(0);
      return readCell();
    } else {
      previousBlock();
    }
    enterRow(rowCount - 1);
    cells.reset(block, 0, 0);
    return false;
  }

  /** Returns roughly where in the file the current row is. */
  long offset() {
    return partition.pageOffset(blockNumber)
        + (long) partition.pageSize(blockNumber) * rowNumber / rowCount;
  }

  /** Moves to the row that is roughly at an offset in the file. Only its key may be used. */
  void seekOffset(long offset) {
    // A partition's index follows its blocks.
    int number = root.searchOffset(offset);
    enterPartition(
        root.pageOffset(number) <= offset ? Math.min(number + 1, root.count() - 1) : number);
    enterBlock(partition.searchOffset(offset));
    long within = Math.max(0, offset - partition.pageOffset(blockNumber));
    enterRow((int) Math.min(rowCount - 1, within * rowCount / partition.pageSize(blockNumber) + 1));
  }

  /** Reads the next cell, and returns whether it spelled out its qualifier. */
  private boolean readCell() {
    int flags = cells.getByte();
    type = CellType.ofCode(flags & TYPE_MASK);
    stamped = (flags & STAMPED) != 0;
    if ((flags & SAME_COLUMN) == 0) {
      qualifierLength = cells.getSize();
      qualifierOffset = cells.skip(qualifierLength);
    }
    if ((flags & SAME_WRITE) == 0) {
      timestamp += cells.getSignedVarint();
      sequence += cells.getSignedVarint();
    }
    ttlMillis = (flags & HAS_TTL) == 0 ? Mutation.FOREVER : cells.getVarint();
    valueLength = cells.getSize();
    valueOffset = cells.skip(valueLength);
    return (flags & SAME_COLUMN) == 0;
  }

  private boolean crossesEdge(int join) {
    return rowNumber == rowCount - 1 && (joins & join) != 0;
  }

  private boolean enterStartOfRow(int number) {
    enterRow(number);
    return number > 0 || (joins & ROW_WENT_BEFORE) == 0 || seekRow(copyRow());
  }

  private void enterRow(int number) {
    rowNumber = number;
    int entry = rowOffsets + number * Integer.BYTES;
    cells.reset(block, Binary.getInt(block, entry), Binary.getInt(block, entry + Integer.BYTES));
    rowLength = cells.getSize();
    rowOffset = cells.skip(rowLength);
    timestamp = 0;
    sequence = 0;
  }

  /** Returns the block's first row at or after the key. There must be one. */
  private int searchRows(Bytes key) {
    int low = 0;
    for (int high = rowCount - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      enterRow(middle);
      if (compareRow(key) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private boolean enterBlockOf(CellKey key) {
    int number = root.search(key);
    if (number == root.count()) {
      return false;
    }
    enterPartition(number);
    enterBlock(partition.search(key));
    return true;
  }

  private boolean enterNextBlock() {
    if (blockNumber + 1 < partition.count()) {
      enterBlock(blockNumber + 1);
    } else if (partitionNumber + 1 < root.count()) {
      enterPartition(partitionNumber + 1);
      enterBlock(0);
    } else {
      return false;
    }
    enterRow(0);
    return true;
  }

  private boolean previousBlock() {
    if (blockNumber > 0) {
      enterBlock(blockNumber - 1);
    } else if (partitionNumber > 0) {
      enterLastBlockOf(partitionNumber - 1);
    } else {
      return false;
    }
    return true;
  }

  private void enterLastBlockOf(int number) {
    enterPartition(number);
    enterBlock(partition.count() - 1);
  }

  private void enterPartition(int number) {
    if (number != partitionNumber) {
      partition = file.partition(number, context);
      partitionNumber = number;
      blockNumber = -1;
    }
  }

  private void enterBlock(int number) {
    if (number == blockNumber) {
      return;
    }
    block = file.page(partition, number, cacheBlocks, favoured, context);
    context.countBlock(block.length);
    blockNumber = number;
    int trailer = Pages.contentBytes(block) - Integer.BYTES;
    joins = Binary.getInt(block, trailer);
    rowCount = joins >>> JOIN_BITS;
    rowOffsets = trailer - (rowCount + 1) * Integer.BYTES;
    row = block;
    qualifier = block;
    value = block;
  }
}
