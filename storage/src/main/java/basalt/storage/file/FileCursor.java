package basalt.storage.file;

import static basalt.storage.file.BlockBuilder.COLUMN_GOES_ON;
import static basalt.storage.file.BlockBuilder.COLUMN_WENT_BEFORE;
import static basalt.storage.file.BlockBuilder.ENTRIES;
import static basalt.storage.file.BlockBuilder.ENTRY_BYTES;
import static basalt.storage.file.BlockBuilder.HAS_TTL;
import static basalt.storage.file.BlockBuilder.JOIN_BITS;
import static basalt.storage.file.BlockBuilder.OWN_PAGE;
import static basalt.storage.file.BlockBuilder.PREFIX_LENGTH;
import static basalt.storage.file.BlockBuilder.ROW_GOES_ON;
import static basalt.storage.file.BlockBuilder.ROW_WENT_BEFORE;
import static basalt.storage.file.BlockBuilder.SAME_COLUMN;
import static basalt.storage.file.BlockBuilder.SAME_WRITE;
import static basalt.storage.file.BlockBuilder.STAMPED;
import static basalt.storage.file.BlockBuilder.TYPE_MASK;

import basalt.api.Bytes;
import basalt.api.CellType;
import basalt.api.Mutation;
import basalt.api.PutRun;
import basalt.storage.cell.CellCursor;
import basalt.storage.cell.CellTally;
import basalt.storage.cell.KeyHeads;
import basalt.storage.cell.ReadContext;
import basalt.storage.io.Binary;
import basalt.storage.io.Decoder;
import basalt.storage.io.Disk;
import basalt.storage.io.Prefetch;
import org.jspecify.annotations.Nullable;

/** Walks a store file. Within a row that spans blocks, it seeks by the index. */
final class FileCursor extends CellCursor {
  private static final int PREFETCH_BLOCKS = 4;

  /** Of a block that is read straight through, the processor fetches the rest by itself. */
  private static final int PREFETCH_HEAD_BYTES = 512;

  private static final int PUT = CellType.PUT.code();

  private final StoreFile file;
  private final IndexPage root;
  private final StoreFile.Caching caching;
  private final ReadContext context;
  private final Disk.Reader reader;

  /** The unread cells of the current row in the current block. */
  private final Decoder cells = new Decoder(Bytes.EMPTY.array());

  private final Decoder ahead = new Decoder(Bytes.EMPTY.array());

  private final PutRun run = new PutRun();

  /** Null until a page is not in the cache. */
  private @Nullable PageSource source;

  private int partitionNumber = -1;
  private BlockRun partition;
  private int blockNumber = -1;
  private byte[] block = Bytes.EMPTY.array();
  private int firstRow;
  private int rowCount;
  private int joins;
  private int rowNumber;
  private int blocksPrefetched;
  private boolean readsWholeRows;

  /** The stored size of the current value's own page, or 0 if it has none. */
  private int valuePageBytes;

  @SuppressWarnings("UnusedVariable") // See Prefetch.
  private int prefetchSink;

  FileCursor(StoreFile file, StoreFile.Caching caching, ReadContext context) {
    StoreFile.Opened opened = file.open(context);
    this.file = file;
    this.root = opened.root().index();
    this.reader = opened.reader();
    this.partition = opened.root();
    this.caching = caching;
    this.context = context;
  }

  /** Moves to exactly this row, given the partition in which it would start. */
  boolean findRow(CellKey start, int partitionOfRow) {
    enterPartition(partitionOfRow);
    enterBlock(partition.index().search(start));
    enterRow(searchRows(start.row()));
    return compareRow(start.row()) == 0;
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
  public void addLikeColumns(CellTally tally, long untilBytes) {
    if (ttlMillis != Mutation.FOREVER || valuePageBytes != 0) {
      return;
    }
    int like = PUT | SAME_WRITE | (stamped ? STAMPED : 0);
    while (cells.hasMore() && block[cells.position()] == like && tally.bytes() < untilBytes) {
      cells.skip(1);
      qualifierLength = cells.getSize();
      qualifierOffset = cells.skip(qualifierLength);
      valueLength = cells.getSize();
      valueOffset = cells.skip(valueLength);
      tally.add(this);
    }
  }

  @Override
  public boolean addFlatRow(CellTally tally, long fromTime, long toTime) {
    if (crossesEdge(ROW_GOES_ON)) {
      return false;
    }
    readsWholeRows = true;
    tally.startPuts(this);
    run.position = cells.position();
    run.end = cells.position() + cells.remaining();
    run.timestamp = 0;
    run.fromTime = fromTime;
    run.toTime = toTime;
    while (tally.addPuts(run)) {
      if (run.position < run.end && !addNextPut(tally)) {
        return false;
      }
      if (run.position >= run.end) {
        return true;
      }
    }
    return false;
  }

  /** Adds the cell at which the reply has left the run, if it is a lone put that is wanted. */
  private boolean addNextPut(CellTally tally) {
    int flags = block[run.position];
    int nameLength = block[run.position + 1];
    if ((flags & ~(STAMPED | SAME_WRITE)) != PUT || nameLength < 0) {
      return false;
    }
    int nameOffset = run.position + 2;
    ahead.reset(block, nameOffset + nameLength, run.end);
    if ((flags & SAME_WRITE) == 0) {
      run.timestamp += ahead.getSignedVarint();
      ahead.getVarint();
    }
    int length = ahead.getSize();
    int offset = ahead.position();
    run.position = offset + length;
    return run.timestamp >= run.fromTime
        && run.timestamp < run.toTime
        && tally.addPut(block, nameOffset, nameLength, run.timestamp, offset, length);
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
    if (!partition.index().endsBefore(blockNumber, key)) {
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

  /** Moves before the first cell of one block of any run, for {@link #nextInBlock}. */
  void enterAlone(BlockRun run, int number) {
    partition = run;
    blockNumber = -1;
    enterBlock(number);
    enterRow(0);
  }

  /** Moves to the next cell of any row, without leaving the block. */
  boolean nextInBlock() {
    if (!cells.hasMore()) {
      if (rowNumber + 1 == rowCount) {
        return false;
      }
      enterRow(rowNumber + 1);
    }
    readCell();
    return true;
  }

  /** Whether the block starts in the middle of a row. */
  boolean blockContinuesRow() {
    return (joins & ROW_WENT_BEFORE) != 0;
  }

  /** Whether the block ends in the middle of a row. */
  boolean blockLeavesRowOpen() {
    return (joins & ROW_GOES_ON) != 0;
  }

  int valuePageBytes() {
    return valuePageBytes;
  }

  /** Returns roughly where in the file the current row is. */
  long offset() {
    return partition.index().pageOffset(blockNumber)
        + (long) partition.index().pageSize(blockNumber) * rowNumber / rowCount;
  }

  /** Moves to the row that is roughly at an offset in the file. Only its key may be used. */
  void seekOffset(long offset) {
    // A partition's index follows its blocks.
    int number = root.searchOffset(offset);
    enterPartition(
        root.pageOffset(number) <= offset ? Math.min(number + 1, root.count() - 1) : number);
    enterBlock(partition.index().searchOffset(offset));
    long within = Math.max(0, offset - partition.index().pageOffset(blockNumber));
    enterRow(
        (int)
            Math.min(
                rowCount - 1, within * rowCount / partition.index().pageSize(blockNumber) + 1));
  }

  /** Reads the next cell, and returns whether it spelled out its qualifier. */
  private boolean readCell() {
    dropLargeValue();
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
    if ((flags & OWN_PAGE) == 0) {
      valueOffset = cells.skip(valueLength);
    } else {
      valuePageBytes = cells.getSize();
      lacksValue = true;
      value = Bytes.EMPTY.array();
      valueOffset = 0;
    }
    return (flags & SAME_COLUMN) == 0;
  }

  @Override
  public void loadValue() {
    if (lacksValue) {
      int slot = BlockRun.slotOfValue(blockNumber);
      byte[] page = file.cached(partition, slot, context);
      if (page == null) {
        context.announceLoad(valueLength);
        long offset = partition.index().pageOffset(blockNumber) - valuePageBytes;
        page = load(slot, offset, valuePageBytes);
      }
      context.countBlock(page.length);
      context.hold(page.length);
      value = page;
      lacksValue = false;
    }
  }

  @Override
  public void unloadValue() {
    if (valuePageBytes != 0) {
      context.hold(-value.length);
      value = Bytes.EMPTY.array();
      lacksValue = true;
    }
  }

  private byte[] load(int slot, long offset, int size) {
    if (source == null) {
      source = new PageSource(reader, file.sizeBytes(), context);
    }
    return file.load(source.readerFor(offset), partition, slot, offset, size, caching, context);
  }

  private void dropLargeValue() {
    if (valuePageBytes != 0) {
      context.hold(-value.length);
      valuePageBytes = 0;
      lacksValue = false;
      value = block;
    }
  }

  private boolean crossesEdge(int join) {
    return rowNumber == rowCount - 1 && (joins & join) != 0;
  }

  private boolean enterStartOfRow(int number) {
    enterRow(number);
    return number > 0 || (joins & ROW_WENT_BEFORE) == 0 || seekRow(copyRow());
  }

  private void enterRow(int number) {
    dropLargeValue();
    rowNumber = number;
    cells.reset(block, startOf(number), startOf(number + 1));
    rowLength = cells.getSize();
    rowOffset = cells.skip(rowLength);
    timestamp = 0;
    sequence = 0;
  }

  /** Returns the block's first row at or after the key. There must be one. */
  private int searchRows(Bytes key) {
    int prefixLength = Binary.getInt(block, PREFIX_LENGTH);
    int head = KeyHeads.shortOf(key.array(), 0, key.length(), prefixLength);
    int low = 0;
    for (int high = rowCount - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      if (headOf(middle) < head) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    // This is usually the row. Each cell says where the next is, so its lines would load in turn.
    int start = startOf(low);
    prefetchSink =
        Prefetch.lines(block, start, Math.min(startOf(low + 1) - start, Prefetch.ROW_BYTES));
    for (int high = rowCount - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      if (headOf(middle) == head && isRowBefore(middle, key)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    // Any row has the prefix, and this one is about to be read. A key without it is before all.
    enterRow(low);
    return KeyHeads.compareToPrefix(key, block, rowOffset, prefixLength) == 0 ? low : 0;
  }

  private int headOf(int number) {
    return Binary.getInt(block, ENTRIES + number * ENTRY_BYTES + Integer.BYTES);
  }

  private int startOf(int number) {
    return firstRow + Binary.getInt(block, ENTRIES + number * ENTRY_BYTES);
  }

  private boolean isRowBefore(int number, Bytes key) {
    enterRow(number);
    return compareRow(key) < 0;
  }

  private boolean enterBlockOf(CellKey key) {
    int number = root.search(key);
    if (number == root.count()) {
      return false;
    }
    enterPartition(number);
    enterBlock(partition.index().search(key));
    return true;
  }

  private boolean enterNextBlock() {
    int number = blockNumber + 1;
    if (number == partition.index().count()) {
      if (partitionNumber + 1 == root.count()) {
        return false;
      }
      enterPartition(partitionNumber + 1);
      number = 0;
    }
    if (--blocksPrefetched < 0) {
      prefetchBlocks(number);
    }
    enterBlock(number);
    enterRow(0);
    return true;
  }

  /** Cached blocks lie far apart in memory. Waiting for several costs little more than for one. */
  private void prefetchBlocks(int first) {
    int sum = 0;
    for (int number = first; number < first + PREFETCH_BLOCKS; number++) {
      byte[] page = partition.pages().get(BlockRun.slotOfBlock(number), false);
      sum += page == null ? 0 : page.length;
    }
    for (int number = first; number < first + PREFETCH_BLOCKS; number++) {
      byte[] page = partition.pages().get(BlockRun.slotOfBlock(number), false);
      if (page != null) {
        sum += readsWholeRows ? Prefetch.lines(page, 0, PREFETCH_HEAD_BYTES) : Prefetch.start(page);
      }
    }
    prefetchSink = sum;
    blocksPrefetched = PREFETCH_BLOCKS - 1;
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
    enterBlock(partition.index().count() - 1);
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
    dropLargeValue();
    int slot = BlockRun.slotOfBlock(number);
    byte[] page = file.cached(partition, slot, context);
    if (page == null) {
      IndexPage index = partition.index();
      page = load(slot, index.pageOffset(number), index.pageSize(number));
    }
    context.hold(page.length - block.length);
    block = page;
    blockNumber = number;
    joins = Binary.getInt(block, 0);
    rowCount = joins >>> JOIN_BITS;
    firstRow = ENTRIES + rowCount * ENTRY_BYTES + Integer.BYTES;
    // A borrowed array is longer than its block.
    context.countBlock(startOf(rowCount) + PageFormat.TRAILER_BYTES);
    row = block;
    qualifier = block;
    value = block;
    run.array = block;
  }
}
