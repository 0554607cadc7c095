package basalt.storage.file;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.storage.cell.CellCursor;
import basalt.storage.cell.KeyHeads;
import basalt.storage.io.Binary;
import basalt.storage.io.Encoder;
import java.util.Objects;

/**
 * Points at a run of pages, each by the key of its last cell.
 *
 * <pre>
 * entries | int offset of each entry | Bloom filter | int filter size | int entry count
 * entry: long page offset | int page size | int row size | row | int qualifier size | qualifier | long timestamp
 * </pre>
 *
 * The qualifier size of a family marker is -1.
 */
final class IndexPage {
  private static final int PAGE_SIZE = Long.BYTES;
  private static final int ROW_SIZE = PAGE_SIZE + Integer.BYTES;
  private static final int ROW = ROW_SIZE + Integer.BYTES;

  private final byte[] page;
  private final int count;
  private final int filterBytes;
  private final int filter;
  private final int offsets;

  /** How many bytes all the rows share, and the {@link KeyHeads heads} that follow them. */
  private final int prefixLength;

  private final long[] heads;

  IndexPage(byte[] page) {
    this.page = page;
    int end = PageFormat.contentBytes(page);
    count = Binary.getInt(page, end - Integer.BYTES);
    filterBytes = Binary.getInt(page, end - 2 * Integer.BYTES);
    filter = end - 2 * Integer.BYTES - filterBytes;
    // The page may be of another kind: see isAt.
    offsets = filter - Objects.checkIndex(count, end / Integer.BYTES) * Integer.BYTES;
    prefixLength =
        KeyHeads.sharedLength(
            page, entry(0) + ROW, rowSize(0), page, entry(count - 1) + ROW, rowSize(count - 1));
    heads = new long[count];
    for (int i = 0; i < count; i++) {
      heads[i] = KeyHeads.of(page, entry(i) + ROW, rowSize(i), prefixLength);
    }
  }

  int sizeBytes() {
    return page.length + count * Long.BYTES;
  }

  int count() {
    return count;
  }

  long pageOffset(int index) {
    return Binary.getLong(page, entry(index));
  }

  int pageSize(int index) {
    return Binary.getInt(page, entry(index) + PAGE_SIZE);
  }

  boolean mayContain(long hash) {
    return filterBytes == 0 || BloomFilter.mayContain(page, filter, filterBytes, hash);
  }

  /** Returns the first page whose last cell is at or after the key, or {@link #count}. */
  int search(CellKey key) {
    // The first entry starts the page.
    int side = KeyHeads.compareToPrefix(key.row(), page, ROW, prefixLength);
    if (side != 0) {
      return side < 0 ? 0 : count;
    }
    long head = KeyHeads.of(key.row().array(), 0, key.row().length(), prefixLength);
    int low = 0;
    for (int high = count; low < high; ) {
      int middle = (low + high) >>> 1;
      if (heads[middle] < head || (heads[middle] == head && endsBefore(middle, key))) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Returns the last page that starts at or before the offset in the file, or else the first. */
  int searchOffset(long offset) {
    int index = 0;
    while (index + 1 < count && pageOffset(index + 1) <= offset) {
      index++;
    }
    return index;
  }

  boolean endsBefore(int index, CellKey key) {
    int row = entry(index) + ROW;
    int rowSize = rowSize(index);
    int order = Bytes.compare(page, row, rowSize, key.row().array(), 0, key.row().length());
    if (order != 0) {
      return order < 0;
    }
    int qualifier = row + rowSize + Integer.BYTES;
    int qualifierSize = Binary.getInt(page, qualifier - Integer.BYTES);
    order =
        CellCursor.compareColumns(
            page, qualifier, qualifierSize, key.qualifier().array(), 0, key.columnLength());
    return order != 0
        ? order < 0
        : Binary.getLong(page, qualifier + Math.max(0, qualifierSize)) > key.timestamp();
  }

  Bytes lastRowOf(int index) {
    return Bytes.copyOf(page, entry(index) + ROW, rowSize(index));
  }

  private int rowSize(int index) {
    return Binary.getInt(page, entry(index) + ROW_SIZE);
  }

  private int entry(int index) {
    return Binary.getInt(page, offsets + index * Integer.BYTES);
  }

  /** Returns an index of one page, whose key is not known. */
  static IndexPage of(long pageOffset, int pageSize) {
    Builder index = new Builder();
    index.add(new CellView(), pageOffset, pageSize);
    return new IndexPage(PageFormat.inMemory(index.finish(Bytes.EMPTY.array())));
  }

  /** Whether a sound page is an index, as its last entry shows by ending where the index starts. */
  static boolean isAt(byte[] page, long offset) {
    try {
      IndexPage index = new IndexPage(page);
      int last = index.count - 1;
      return index.pageOffset(last) + index.pageSize(last) == offset;
    } catch (IndexOutOfBoundsException | NegativeArraySizeException e) {
      return false;
    }
  }

  static final class Builder {
    private final Encoder entries = new Encoder();
    private final Encoder offsets = new Encoder();

    void add(CellView last, long pageOffset, int pageSize) {
      offsets.putInt(entries.size());
      entries.putLong(pageOffset);
      entries.putInt(pageSize);
      entries.putInt(last.rowLength);
      entries.putRaw(last.row, last.rowOffset, last.rowLength);
      entries.putInt(CellCursor.columnLength(last));
      entries.putRaw(last.qualifier, last.qualifierOffset, last.qualifierLength);
      entries.putLong(last.timestamp);
    }

    int sizeBytes() {
      return entries.size();
    }

    int count() {
      return offsets.size() / Integer.BYTES;
    }

    /** Returns the page's content. The builder is used up. */
    Encoder finish(byte[] bloomFilter) {
      entries.putRaw(offsets.array(), 0, offsets.size());
      entries.putRaw(bloomFilter, 0, bloomFilter.length);
      entries.putInt(bloomFilter.length);
      entries.putInt(count());
      return entries;
    }
  }
}
