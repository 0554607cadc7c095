package basalt.storage.file;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.runtime.Heap;
import basalt.runtime.NodeRuntime;
import basalt.runtime.Randomness;
import basalt.storage.cell.CellCursor;
import basalt.storage.cell.Family;
import basalt.storage.cell.ReadContext;
import basalt.storage.cell.Shared;
import basalt.storage.io.Disk;
import basalt.storage.io.Format;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A sorted, immutable file of one family's cells. It is opened when first read.
 *
 * <pre>
 * magic and version | partitions | root index | footer
 * partition: data blocks, each perhaps after a large value | their index and Bloom filter
 * </pre>
 *
 * Blocks and indexes are {@link PageFormat}. Only the root stays in memory; the rest comes through
 * the cache. See {@link BlockBuilder}, {@link IndexPage} and {@link Footer}.
 */
public final class StoreFile extends Shared {
  public static final Format FORMAT = new Format("Store file", "BSTO", 1);

  private static final Logger LOG = LoggerFactory.getLogger(StoreFile.class);

  private static final int MAX_QUICK_BYTES = 256 << 10;
  private static final long APART_CACHE_BYTES = 1 << 20;

  /** What becomes of the blocks that a cursor reads from the disk. */
  enum Caching {
    NONE,
    ORDINARY,
    FAVOURED;

    static Caching of(Family family, ReadContext context) {
      return !family.blockCache() || !context.cachesBlocks()
          ? NONE
          : family.inMemory() ? FAVOURED : ORDINARY;
    }
  }

  /** What opening the file yields. The root has no pages of its own in the cache. */
  record Opened(Disk.Reader reader, BlockRun root, boolean filtersColumns) {}

  private record Damage(long offset, BasaltException failure) {}

  private final Disk disk;
  private final BlockCache cache;
  private final PageSlots<BlockRun> partitions;
  private final String path;
  private final long sizeBytes;
  private final FileSummary summary;
  private final Consumer<StoreFile> onDispose;
  private final LongAdder sharedSeeks = new LongAdder();
  private volatile @Nullable Opened opened;
  private volatile @Nullable Damage damage;

  /** False for a file that is read apart from any region, whose reader reports the damage. */
  private boolean isInService = true;

  StoreFile(
      Disk disk,
      BlockCache cache,
      PageSlots<BlockRun> partitions,
      String path,
      long sizeBytes,
      FileSummary summary,
      Consumer<StoreFile> onDispose) {
    this.disk = disk;
    this.cache = cache;
    this.partitions = partitions;
    this.path = path;
    this.sizeBytes = sizeBytes;
    this.summary = summary;
    this.onDispose = onDispose;
  }

  /** Returns a file to read by itself, past the cache. The caller releases it. */
  static StoreFile apart(Disk disk, String path, long sizeBytes, FileSummary summary) {
    StoreFile file =
        new StoreFile(
            disk,
            new BlockCache(APART_CACHE_BYTES, NodeRuntime.system()),
            new PageSlots<>(),
            path,
            sizeBytes,
            summary,
            disposed -> {});
    file.isInService = false;
    return file;
  }

  /** Opens it without its root and footer, and takes over the reader. */
  void openWithoutRoot(Disk.Reader reader, IndexPage anyIndex) {
    opened = new Opened(reader, new BlockRun(anyIndex, new PageSlots<>()), false);
  }

  /** Returns the damage that was last met in it, until that place has been read whole. */
  public Optional<BasaltException> damage() {
    return Optional.ofNullable(damage).map(Damage::failure);
  }

  /** Takes the outcome of a check of the whole file. */
  public void setChecked(@Nullable BasaltException found) {
    if (found == null) {
      damage = null;
    } else {
      noted(found, -1);
    }
  }

  public String path() {
    return path;
  }

  public long sizeBytes() {
    return sizeBytes;
  }

  public FileSummary summary() {
    return summary;
  }

  /** Counts a scan that had to seek in an older file of the store too. */
  public void countSharedSeek() {
    sharedSeeks.increment();
  }

  public long sharedSeeks() {
    return sharedSeeks.sum();
  }

  public CellCursor cursor(Family family, ReadContext context) {
    return new FileCursor(this, Caching.of(family, context), context);
  }

  /** Returns the partition in which a row would start, or -1 if the row is outside the file. */
  public int partitionOf(SoughtRow row, ReadContext context) {
    Bytes key = row.start.row();
    return key.compareTo(summary.firstRow()) < 0 || key.compareTo(summary.lastRow()) > 0
        ? -1
        : open(context).root().index().search(row.start);
  }

  /** Asks the Bloom filter of the row's {@link #partitionOf partition}. */
  public boolean mayHave(SoughtRow row, int partition, ReadContext context) {
    return partition(partition, context).index().mayContain(row.hash);
  }

  /** Returns a cursor that is on the row, or null if the file has none of these columns of it. */
  public @Nullable CellCursor find(
      SoughtRow row, int partition, List<Bytes> qualifiers, Family family, ReadContext context) {
    if (!qualifiers.isEmpty()
        && open(context).filtersColumns()
        && !mayHaveColumns(row.start.row(), row.hash, qualifiers, context)) {
      return null;
    }
    FileCursor cursor = new FileCursor(this, Caching.of(family, context), context);
    return cursor.findRow(row.start, partition) ? cursor : null;
  }

  private boolean mayHaveColumns(
      Bytes row, long rowHash, List<Bytes> qualifiers, ReadContext context) {
    return (summary.markerCount() > 0 && mayHaveColumn(CellKey.startOfRow(row), rowHash, context))
        || qualifiers.stream()
            .anyMatch(
                qualifier ->
                    mayHaveColumn(CellKey.startOfColumn(row, qualifier), rowHash, context));
  }

  private boolean mayHaveColumn(CellKey column, long rowHash, ReadContext context) {
    IndexPage root = open(context).root().index();
    int partition = root.search(column);
    return partition < root.count()
        && partition(partition, context)
            .index()
            .mayContain(
                BloomFilter.columnHash(
                    rowHash, column.qualifier().array(), 0, column.columnLength()));
  }

  /** Estimates how much of the file the range takes up. */
  public long bytesIn(KeyRange range) {
    KeyRange rows = summary.rows();
    if (rows.intersect(range).equals(rows)) {
      return sizeBytes;
    }
    return Math.max(1, offsetOfEnd(range) - offsetOf(range.start()));
  }

  /**
   * Returns a row, not the first, near the middle of the range's bytes; none if it has just one.
   */
  public Optional<Bytes> middleRow(KeyRange range) {
    FileCursor cursor = uncachedCursor();
    if (!cursor.seekRow(range.start()) || !cursor.nextRow() || !range.contains(cursor.copyRow())) {
      return Optional.empty();
    }
    Bytes second = cursor.copyRow();
    cursor.seekOffset((offsetOf(range.start()) + offsetOfEnd(range)) / 2);
    Bytes middle = cursor.copyRow();
    return Optional.of(middle.compareTo(second) > 0 && range.contains(middle) ? middle : second);
  }

  /**
   * Returns a row from each of so many equal shares of the range's bytes. Equal steps would keep
   * time with keys that repeat, so their places vary, in the same way for each call.
   */
  public List<Bytes> sampleRows(KeyRange range, int count) {
    long start = offsetOf(range.start());
    long bytes = offsetOfEnd(range) - start;
    FileCursor cursor = uncachedCursor();
    Randomness places = Randomness.seeded(count);
    List<Bytes> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      cursor.seekOffset(start + (long) (bytes * (i + places.nextDouble(1)) / count));
      rows.add(cursor.copyRow());
    }
    return rows;
  }

  private long offsetOfEnd(KeyRange range) {
    return offsetOf(range.end().isEmpty() ? summary.lastRow() : range.end());
  }

  private long offsetOf(Bytes row) {
    FileCursor cursor = uncachedCursor();
    return cursor.seekRow(row) || cursor.seekRowBefore(Bytes.EMPTY) ? cursor.offset() : 0;
  }

  FileCursor uncachedCursor() {
    return new FileCursor(this, Caching.NONE, new ReadContext(true, false));
  }

  BlockRun partition(int number, ReadContext context) {
    BlockRun cached = partitions.get(number, true);
    if (cached != null) {
      return cached;
    }
    Opened file = open(context);
    IndexPage root = file.root().index();
    int size = root.pageSize(number);

    IndexPage index =
        new IndexPage(fetch(file.reader(), root.pageOffset(number), size, byte[]::new, context));
    return cache.put(
        partitions, number, new BlockRun(index, new PageSlots<>()), index.sizeBytes(), true);
  }

  /** Returns a block or a large value, or null if it is not cached. */
  byte @Nullable [] cached(BlockRun partition, int slot, ReadContext context) {
    byte[] page = partition.pages().get(slot, context.cachesBlocks());
    if (page != null && context.cachesBlocks()) {
      cache.count(true);
    }
    return page;
  }

  /**
   * Reads a block or a large value that is not cached, and offers it to the cache. A block that is
   * not kept may come in a longer array, if the read allows that.
   */
  byte[] load(
      Disk.Reader from,
      BlockRun partition,
      int slot,
      long offset,
      int size,
      Caching caching,
      ReadContext context) {
    boolean isKept =
        (BlockRun.isBlock(slot) || size <= Heap.MAX_LASTING_ARRAY_BYTES)
            && (caching == Caching.FAVOURED
                || (caching == Caching.ORDINARY && cache.admitsFrom(context)));

    byte[] page =
        fetch(
            from,
            offset,
            size,
            isKept || !BlockRun.isBlock(slot) ? byte[]::new : context::arrayForBlock,
            context);
    if (context.cachesBlocks()) {
      cache.count(false);
    }
    if (isKept) {
      cache.put(partition.pages(), slot, page, page.length, caching == Caching.FAVOURED);
    }
    return page;
  }

  /** Handing a read to another thread costs more than copying a few pages that the system has. */
  private byte[] fetch(
      Disk.Reader from, long offset, int size, IntFunction<byte[]> arrays, ReadContext context) {
    return from.isQuick() && context.blockBytes() + size <= MAX_QUICK_BYTES
        ? readPage(from, offset, size, arrays, context)
        : context.readSlowly(this, offset, () -> readPage(from, offset, size, arrays, context));
  }

  private byte[] readPage(
      Disk.Reader reader, long offset, int size, IntFunction<byte[]> arrays, ReadContext context) {
    byte[] page;
    try {
      page = readSound(reader, offset, size, arrays);
    } catch (IOException e) {
      throw noted(unreadable(e, offset), offset);
    } catch (BasaltException e) {
      Format.requireDamage(e);
      context.beforeBlocking();
      page = readPageAgain(offset, size);
    }
    forgetDamageAt(offset);
    return page;
  }

  private byte[] readPageAgain(long offset, int size) {
    try {
      return disk.readAgain(path, again -> readSound(again, offset, size, byte[]::new));
    } catch (IOException e) {
      throw noted(unreadable(e, offset), offset);
    } catch (BasaltException e) {
      throw noted(e, offset);
    }
  }

  private byte[] readSound(Disk.Reader reader, long offset, int size, IntFunction<byte[]> arrays)
      throws IOException {
    byte[] page = null;
    if (size >= 0 && offset >= 0 && offset + size <= sizeBytes) {
      byte[] stored = arrays.apply(size);
      reader.read(offset, stored, 0, size);
      page = PageFormat.open(stored, size, offset);
    }
    if (page == null) {
      throw FORMAT.damaged(disk.describe(path), offset, "the block there fails its checksum");
    }
    return page;
  }

  Opened open(ReadContext context) {
    if (opened == null) {
      context.readSlowly(this, sizeBytes, this::openOnce);
    }
    return requireNonNull(opened);
  }

  private synchronized byte[] openOnce() {
    if (opened == null) {
      opened = readOrReport();
    }
    return Bytes.EMPTY.array();
  }

  /** That a new file is gone is no damage: its table may have been dropped while it was written. */
  void openWritten() throws IOException {
    opened = read();
  }

  private Opened readOrReport() {
    try {
      Opened result = read();
      forgetDamageAt(0);
      return result;
    } catch (IOException e) {
      throw noted(unreadable(e, 0), 0);
    } catch (BasaltException e) {
      throw noted(e, 0);
    }
  }

  private Opened read() throws IOException {
    Disk.Reader reader = disk.open(path);
    try {
      Opened found;
      try {
        found = readRoot(reader);
      } catch (BasaltException e) {
        Format.requireDamage(e);
        found = disk.readAgain(path, this::readRoot);
      }
      Opened result = new Opened(reader, found.root(), found.filtersColumns());
      reader = null;
      return result;
    } finally {
      close(reader);
    }
  }

  private Opened readRoot(Disk.Reader reader) throws IOException {
    if (reader.size() != sizeBytes) {
      throw FORMAT.damaged(
          disk.describe(path),
          Math.min(reader.size(), sizeBytes),
          "it has " + reader.size() + " bytes, not " + sizeBytes);
    }
    Footer footer = Footer.read(reader, sizeBytes, disk.describe(path));
    IndexPage root =
        new IndexPage(readSound(reader, footer.rootOffset(), footer.rootBytes(), byte[]::new));
    return new Opened(reader, new BlockRun(root, new PageSlots<>()), footer.filtersColumns());
  }

  private BasaltException unreadable(IOException cause, long offset) {
    if (cause instanceof NoSuchFileException || cause instanceof EOFException) {
      return FORMAT.damaged(disk.describe(path), offset, "it is missing or cut short");
    }
    return new BasaltException(
        ErrorCode.UNAVAILABLE,
        "Cannot read " + disk.describe(path) + " at offset " + offset + ": " + cause,
        cause);
  }

  /** Returns what to throw. */
  private BasaltException noted(BasaltException failure, long offset) {
    if (!isInService || failure.code() != ErrorCode.DAMAGED) {
      return failure;
    }
    BasaltException report = Format.withRemedy(failure);
    if (damage == null) {
      LOG.error("{}", report.getMessage());
    }
    damage = new Damage(offset, report);
    return report;
  }

  private void forgetDamageAt(long offset) {
    Damage known = damage;
    if (known != null && known.offset() == offset) {
      damage = null;
    }
  }

  @Override
  protected void dispose() {
    onDispose.accept(this);
    Opened result = opened;
    if (result != null) {
      cache.evictAll(partitions);
      close(result.reader());
    }
  }

  private void close(Disk.@Nullable Reader reader) {
    try {
      if (reader != null) {
        reader.close();
      }
    } catch (IOException e) {
      LOG.warn("Cannot close {}: {}", disk.describe(path), e.toString());
    }
  }
}
