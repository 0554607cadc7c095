package basalt.storage.file;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.storage.cell.ReadContext;
import basalt.storage.cell.StoredCell;
import basalt.storage.io.Disk;
import basalt.storage.io.Format;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads every cell that a damaged store file still has. A damaged block or large value costs its
 * own cells. A damaged index or footer costs none, since the blocks can be found without.
 */
public final class StoreFileSalvage {
  /** Takes cells in the file's order. */
  public interface Sink {
    void add(StoredCell cell) throws IOException;
  }

  private final Disk.Reader reader;
  private final StoreFile file;
  private final FileCursor cursor;
  private final Sink sink;
  private final ReadContext context = new ReadContext(true, false);
  private final List<KeyRange> lost = new ArrayList<>();

  /** The lowest row that the next block can have. */
  private Bytes nextRow;

  /** Whether cells are missing between the last block that was read and the next. */
  private boolean isInGap;

  private long cells;

  private StoreFileSalvage(Disk.Reader reader, StoreFile file, Sink sink) {
    this.reader = reader;
    this.file = file;
    this.sink = sink;
    cursor = file.uncachedCursor();
    nextRow = file.summary().firstRow();
  }

  /** Returns the rows that may have lost cells, in order. The file may be missing. */
  public static List<KeyRange> read(
      Disk disk, String path, long sizeBytes, FileSummary summary, Sink sink) throws IOException {
    Disk.Reader reader;
    try {
      reader = disk.open(path);
    } catch (NoSuchFileException e) {
      return List.of(summary.rows());
    }
    StoreFile indexed = StoreFile.apart(disk, path, sizeBytes, summary);
    StoreFile blocks = StoreFile.apart(disk, path, Math.min(sizeBytes, reader.size()), summary);
    try {
      blocks.openWithoutRoot(reader, IndexPage.of(0, 0));
      return new StoreFileSalvage(reader, blocks, sink).readAll(indexed);
    } finally {
      blocks.release();
      indexed.release();
    }
  }

  private List<KeyRange> readAll(StoreFile indexed) throws IOException {
    IndexPage root = unlessDamaged(() -> indexed.open(context).root().index());
    long offset = Format.HEADER_BYTES;
    for (int i = 0; root != null && i < root.count(); i++) {
      int number = i;
      BlockRun partition = unlessDamaged(() -> indexed.partition(number, context));
      if (partition == null) {
        if (walk(offset, root.pageOffset(i)) < root.pageOffset(i)) {
          isInGap = true;
        }
      } else {
        for (int block = 0; block < partition.index().count(); block++) {
          readBlock(partition, block);
        }
      }
      offset = root.pageOffset(i) + root.pageSize(i);
    }
    if (root == null) {
      walk(offset, file.sizeBytes());
      isInGap |= cells < file.summary().cellCount();
    }
    endGap(file.summary().lastRow().successor());
    return lost;
  }

  /** Reads the blocks between two offsets without their index, and returns how far that got. */
  private long walk(long from, long limit) throws IOException {
    List<PageWalk.Place> pages = PageWalk.pages(reader, from, limit);
    Deque<PageWalk.Place> blocks = new ArrayDeque<>();
    // From the end, since only a block can tell that the page before it is its large value.
    int next = pages.size() - 1;
    while (next >= 0) {
      PageWalk.Place page = pages.get(next--);
      if (isBlock(page)) {
        blocks.addFirst(page);
        next -= cursor.valuePageBytes() > 0 ? 1 : 0;
      }
    }
    for (PageWalk.Place block : blocks) {
      readBlock(alone(block), 0);
    }
    return from + pages.stream().mapToLong(PageWalk.Place::sizeBytes).sum();
  }

  private static BlockRun alone(PageWalk.Place page) {
    return new BlockRun(IndexPage.of(page.offset(), page.sizeBytes()), new PageSlots<>());
  }

  /**
   * Leaves the cursor on the block's last cell. The last page before damage may also be a large
   * value whose block is lost.
   */
  private boolean isBlock(PageWalk.Place page) {
    BlockRun alone = alone(page);
    byte[] content =
        file.load(
            reader, alone, 0, page.offset(), page.sizeBytes(), StoreFile.Caching.NONE, context);
    if (IndexPage.isAt(content, page.offset())) {
      return false;
    }
    try {
      cursor.enterAlone(alone, 0);
      boolean hasCells = false;
      while (cursor.nextInBlock()) {
        hasCells = true;
        if (!file.summary().rows().contains(cursor.copyRow())) {
          return false;
        }
      }
      return hasCells;
    } catch (RuntimeException e) {
      if (e instanceof BasaltException known && known.code() == ErrorCode.UNAVAILABLE) {
        throw e;
      }
      return false;
    }
  }

  private void readBlock(BlockRun partition, int number) throws IOException {
    if (!isSound(() -> cursor.enterAlone(partition, number))) {
      isInGap = true;
      return;
    }
    while (cursor.nextInBlock()) {
      if (isInGap) {
        endGap(cursor.blockContinuesRow() ? cursor.copyRow().successor() : cursor.copyRow());
      }
      cells++;
      if (!cursor.lacksValue || isSound(cursor::loadValue)) {
        sink.add(cursor);
      } else {
        lose(new KeyRange(cursor.copyRow(), cursor.copyRow().successor()));
      }
    }
    nextRow = cursor.blockLeavesRowOpen() ? cursor.copyRow() : cursor.copyRow().successor();
  }

  private void endGap(Bytes end) {
    if (isInGap) {
      lose(new KeyRange(nextRow, end));
    }
    isInGap = false;
  }

  private void lose(KeyRange rows) {
    int last = lost.size() - 1;
    if (last >= 0 && lost.get(last).end().compareTo(rows.start()) >= 0) {
      lost.set(last, new KeyRange(lost.get(last).start(), rows.end()));
    } else if (!rows.isEmpty()) {
      lost.add(rows);
    }
  }

  private static boolean isSound(Runnable read) {
    return unlessDamaged(
            () -> {
              read.run();
              return true;
            })
        != null;
  }

  private static <T> @Nullable T unlessDamaged(Supplier<T> read) {
    try {
      return read.get();
    } catch (BasaltException e) {
      Format.requireDamage(e);
      return null;
    }
  }
}
