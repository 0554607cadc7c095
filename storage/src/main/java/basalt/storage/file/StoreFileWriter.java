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
  private static final int WRITE_BYTES = 256 << 10;

  /** Syncing as it goes keeps a large file from holding up the log's syncs all at once. */
  private static final int SYNC_BYTES = 8 << 20;

  private static final int PARTITION_INDEX_BYTES = 8 << 10;
  private static final int PARTITION_KEYS = 16 << 10;

  private final Disk disk;
  private final BlockCache cache;
  private final String path;
  private final Family family;
  private final long cacheId;
  private final Disk.Writer file;
  private final Encoder unwritten = new Encoder();
  private final BlockBuilder block = new BlockBuilder();
  private final IndexPage.Builder partitions = new IndexPage.Builder();
  private final CellView last = new CellView();
  private IndexPage.Builder blocks = new IndexPage.Builder();
  private long[] hashes = new long[64];
  private int hashCount;
  private long rowHash;
  private long writtenBytes;
  private long syncedBytes;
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
    this.cacheId = cache.newFileId();
    this.file = disk.create(path);
    StoreFile.FORMAT.putHeader(unwritten);
  }

  /** Adds the next cell in order. The first of a row also starts a column. */
  public void add(StoredCell cell, boolean startsRow, boolean startsColumn) throws IOException {
    // A row may overshoot a little, so that a get of a small row needs only one block.
    if (block.sizeBytes()
        >= (startsRow ? family.blockBytes() : family.blockBytes() + family.blockBytes() / 2)) {
      endBlock(!startsRow, !startsColumn);
      if (blocks.sizeBytes() >= PARTITION_INDEX_BYTES || hashCount >= PARTITION_KEYS) {
        endPartition();
      }
    }
    block.add(cell, startsRow, startsColumn);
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
    last.copyFrom(cell);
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
    long rootOffset = position();
    Pages.write(
        partitions.finish(Bytes.EMPTY.array()),
        FamilySchema.Compression.NONE,
        rootOffset,
        unwritten);
    new Footer(rootOffset, (int) (position() - rootOffset), filtersColumns(), summary)
        .write(unwritten);
    drain();
    file.finish();
    StoreFile result = new StoreFile(disk, cache, cacheId, path, writtenBytes, summary, onDispose);
    result.openWritten();
    finished = true;
    return result;
  }

  private void endBlock(boolean rowGoesOn, boolean columnGoesOn) throws IOException {
    writePage(
        block.finish(rowGoesOn, columnGoesOn),
        family.compression(),
        blocks,
        family.blockCache(),
        family.inMemory());
    block.reset();
  }

  private void endPartition() throws IOException {
    writePage(
        blocks.finish(BloomFilter.build(hashes, hashCount)),
        FamilySchema.Compression.NONE,
        partitions,
        true,
        true);
    blocks = new IndexPage.Builder();
    hashCount = 0;
  }

  private void writePage(
      Encoder content,
      FamilySchema.Compression codec,
      IndexPage.Builder parent,
      boolean cacheable,
      boolean favoured)
      throws IOException {
    long offset = position();
    Pages.write(content, codec, offset, unwritten);
    parent.add(last, offset, (int) (position() - offset));
    // What was just in memory should not have to come back from the disk while there is room.
    if (cacheable && warmsCache && cache.hasRoom()) {
      cache.put(
          new BlockCache.Key(cacheId, offset),
          Arrays.copyOf(content.array(), content.size() + Pages.TRAILER_BYTES),
          favoured);
    }
    if (unwritten.size() >= WRITE_BYTES) {
      drain();
      if (writtenBytes - syncedBytes >= SYNC_BYTES) {
        file.startSync();
        syncedBytes = writtenBytes;
      }
    }
  }

  private long position() {
    return writtenBytes + unwritten.size();
  }

  private void drain() throws IOException {
    file.append(unwritten.array(), 0, unwritten.size());
    writtenBytes += unwritten.size();
    unwritten.truncate(0);
  }

  @Override
  public void close() throws IOException {
    file.close();
    if (!finished) {
      cache.evictFile(cacheId);
      disk.delete(path);
    }
  }
}
