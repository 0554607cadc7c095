package basalt.storage.file;

import basalt.api.Bytes;
import basalt.api.CellType;
import basalt.api.CellView;
import basalt.api.schema.FamilySchema;
import basalt.storage.cell.CellCursor;
import basalt.storage.cell.Family;
import basalt.storage.cell.StoredCell;
import basalt.storage.io.Disk;
import basalt.storage.io.Encoder;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Consumer;

/** Writes a {@link StoreFile}. Closing it before {@link #finish} deletes the file. */
public final class StoreFileWriter implements Closeable {
  /**
   * A value of this size, or of two blocks, gets a page of its own. A read then holds only those
   * that it returns, not one for each file that it merges.
   */
  private static final int LARGE_VALUE_BYTES = 128 << 10;

  private static final int PARTITION_INDEX_BYTES = 8 << 10;
  private static final int PARTITION_KEYS = 16 << 10;

  private final Disk disk;
  private final BlockCache cache;
  private final String path;
  private final Family family;
  private final FamilySchema.Compression codec;
  private final PageOutput file;
  private final PageSlots<BlockRun> cachedPartitions = new PageSlots<>();
  private final BlockBuilder block = new BlockBuilder();
  private final IndexPage.Builder partitions = new IndexPage.Builder();
  private final CellView last = new CellView();
  private IndexPage.Builder blocks = new IndexPage.Builder();
  private PageSlots<byte[]> cachedBlocks = new PageSlots<>();
  private boolean hasLargeValue;
  private long[] hashes = new long[64];
  private int hashCount;
  private long rowHash;

  private boolean finished;
  private boolean warmsCache = true;

  private Bytes firstRow = Bytes.EMPTY;
  private long minPutTimestamp = Long.MAX_VALUE;
  private long maxTimestamp;
  private long expiresAt;
  private long cellCount;
  private long markerCount;

  StoreFileWriter(Disk disk, BlockCache cache, String path, Family family) throws IOException {
    this.disk = disk;
    this.cache = cache;
    this.path = path;
    this.family = family;
    // A flush that failed for this would soon stop all writes.
    this.codec =
        Codecs.failureOf(family.compression()).isEmpty()
            ? family.compression()
            : FamilySchema.Compression.NONE;
    this.file = new PageOutput(disk.create(path));
    StoreFile.FORMAT.putHeader(file.unwritten());
  }

  /** Adds the next cell in order. The first of a row also starts a column. */
  public void add(StoredCell cell, boolean startsRow, boolean startsColumn) throws IOException {
    // A row may overshoot a little, so that a get of a small row needs only one block.
    if (hasLargeValue
        || block.sizeBytes()
            >= (startsRow ? family.blockBytes() : family.blockBytes() + family.blockBytes() / 2)) {
      endBlock(!startsRow, !startsColumn);
      if (blocks.sizeBytes() >= PARTITION_INDEX_BYTES || hashCount >= PARTITION_KEYS) {
        endPartition();
      }
    }
    hasLargeValue = cell.valueLength >= Math.min(LARGE_VALUE_BYTES, 2 * family.blockBytes());
    block.add(
        cell,
        startsRow,
        startsColumn,
        hasLargeValue
            ? PageFormat.write(cell.value, cell.valueOffset, cell.valueLength, codec, file)
            : 0);
    addToFilter(cell, startsRow, startsColumn);
    if (cellCount++ == 0) {
      firstRow = cell.copyRow();
    }
    if (cell.type == CellType.PUT) {
      minPutTimestamp = Math.min(minPutTimestamp, cell.timestamp);
    } else {
      markerCount++;
    }
    maxTimestamp = Math.max(maxTimestamp, cell.timestamp);
    expiresAt = Math.max(expiresAt, cell.type == CellType.PUT ? cell.expiresAt() : Long.MAX_VALUE);
    last.setRow(cell.row, cell.rowOffset, cell.rowLength);
    last.setQualifier(cell.qualifier, cell.qualifierOffset, cell.qualifierLength);
    last.timestamp = cell.timestamp;
    last.type = cell.type;
  }

  /** Adds the next cell in order, and finds out what it starts. */
  public void add(StoredCell cell) throws IOException {
    boolean startsRow = isEmpty() || cell.compareRow(last) != 0;
    add(
        cell,
        startsRow,
        startsRow
            || cell.type.isFamilyMarker() != last.type.isFamilyMarker()
            || cell.compareQualifier(last) != 0);
  }

  private void addToFilter(StoredCell cell, boolean startsRow, boolean startsColumn) {
    if (family.bloom() == FamilySchema.Bloom.NONE) {
      return;
    }
    boolean startsPartition = hashCount == 0;
    if (startsRow || startsPartition) {
      rowHash = BloomFilter.rowHash(cell.row, cell.rowOffset, cell.rowLength);
      addHash(rowHash);
    }
    if ((startsColumn || startsPartition) && filtersColumns()) {
      addHash(
          BloomFilter.columnHash(
              rowHash, cell.qualifier, cell.qualifierOffset, CellCursor.columnLength(cell)));
    }
  }

  private boolean filtersColumns() {
    return family.bloom() == FamilySchema.Bloom.ROWCOL;
  }

  private void addHash(long hash) {
    if (hashCount == hashes.length) {
      hashes = Arrays.copyOf(hashes, 2 * hashCount);
    }
    hashes[hashCount++] = hash;
  }

  /** For cells that nobody has been reading. */
  public void bypassCache() {
    warmsCache = false;
  }

  public boolean isEmpty() {
    return cellCount == 0;
  }

  /** Completes and syncs the file, which must not be empty. Its name is not durable yet. */
  StoreFile finish(Consumer<StoreFile> onDispose) throws IOException {
    endBlock(false, false);
    endPartition();
    FileSummary summary =
        new FileSummary(
            firstRow,
            last.copyRow(),
            minPutTimestamp,
            maxTimestamp,
            expiresAt,
            cellCount,
            markerCount);
    long rootOffset = file.position();
    int rootBytes =
        writePage(partitions.finish(Bytes.EMPTY.array()), FamilySchema.Compression.NONE);
    new Footer(rootOffset, rootBytes, filtersColumns(), summary).write(file.unwritten());
    file.finish();
    StoreFile result =
        new StoreFile(disk, cache, cachedPartitions, path, file.position(), summary, onDispose);
    result.openWritten();
    finished = true;
    return result;
  }

  private void endBlock(boolean rowGoesOn, boolean columnGoesOn) throws IOException {
    Encoder content = block.finish(rowGoesOn, columnGoesOn);
    // What was just in memory should not have to come back from the disk while there is room.
    if (family.blockCache() && warmsCache && cache.hasRoom()) {
      byte[] page = PageFormat.inMemory(content);
      cache.put(
          cachedBlocks, BlockRun.slotOfBlock(blocks.count()), page, page.length, family.inMemory());
    }
    blocks.add(last, file.position(), writePage(content, codec));
  }

  private void endPartition() throws IOException {
    Encoder content = blocks.finish(BloomFilter.build(hashes, hashCount));
    if (warmsCache) {
      IndexPage index = new IndexPage(PageFormat.inMemory(content));
      cache.put(
          cachedPartitions,
          partitions.count(),
          new BlockRun(index, cachedBlocks),
          index.sizeBytes(),
          true);
    }
    partitions.add(last, file.position(), writePage(content, FamilySchema.Compression.NONE));
    blocks = new IndexPage.Builder();
    cachedBlocks = new PageSlots<>();
    hashCount = 0;
  }

  private int writePage(Encoder content, FamilySchema.Compression compression) throws IOException {
    return PageFormat.write(content.array(), 0, content.size(), compression, file);
  }

  @Override
  public void close() throws IOException {
    file.close();
    if (!finished) {
      cache.evictAll(cachedBlocks);
      cache.evictAll(cachedPartitions);
      disk.delete(path);
    }
  }
}
