package basalt.sql.spill;

import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;
import java.util.Iterator;

/** Sorted entries on the disk, in pages that follow each other. Each is its size and its bytes. */
final class SortRun {
  private static final int PAGE_BYTES = 16 << 10;

  final SpillFile file;

  /** How many times its entries have been merged. */
  final int level;

  private final long start;

  /** The length and checksum of each page. They are packed, since an import may have millions. */
  private final Packer pages = new Packer();

  private int largestEntryBytes = 1;

  /** Writes the entries. Nothing else may be written to the file meanwhile. */
  SortRun(SpillFile file, int level, Iterator<SortEntry> sorted) {
    this.file = file;
    this.level = level;
    this.start = file.sizeBytes();
    Packer page = new Packer();
    while (sorted.hasNext()) {
      SortEntry entry = sorted.next();
      int size = entry.size();
      largestEntryBytes = Math.max(largestEntryBytes, size);
      page.count(size).raw(entry.page(), entry.end() - size, size);
      if (page.size() >= PAGE_BYTES || !sorted.hasNext()) {
        pages.count(page.size()).number(file.write(page.array(), page.size()).checksum());
        page.clear();
      }
    }
  }

  int largestEntryBytes() {
    return largestEntryBytes;
  }

  /** Reads it from the start, with one page in memory. */
  Iterator<SortEntry> read() {
    Unpacker extents = new Unpacker().pointAt(pages.array(), 0, pages.size());
    return new Iterator<>() {
      private Unpacker page = new Unpacker();
      private long position = start;

      @Override
      public boolean hasNext() {
        return page.remaining() > 0 || extents.remaining() > 0;
      }

      @Override
      public SortEntry next() {
        if (page.remaining() == 0) {
          int length = extents.count();
          page =
              new Unpacker(
                  file.read(new SpillFile.Extent(position, length, (int) extents.number())));
          position += length;
        }
        int end = page.count() + page.position();
        int keyLength = page.count();
        return SortEntry.at(page.array(), page.skip(end - page.position()), keyLength, end);
      }
    };
  }
}
