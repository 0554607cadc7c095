package basalt.sql.spill;

import static java.util.Objects.requireNonNull;

import basalt.sql.value.Packer;
import basalt.sql.value.SqlError;
import basalt.sql.value.Unpacker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list of byte strings, in pages that go to the disk once memory is short. */
public final class Records implements AutoCloseable {
  private static final int PAGE_BYTES = 16 << 10;

  /** Enough for the cursors of a window. */
  private static final int LOADED_PAGES = 6;

  private static final class Page {
    final int first;
    final int count;
    @Nullable Contents contents;
    SpillFile.@Nullable Extent extent;

    Page(int first, int count) {
      this.first = first;
      this.count = count;
    }
  }

  /** Each record is its length and its bytes. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Contents(byte[] bytes, int[] starts) {}

  private final Workspace workspace;
  private final Workspace.Claim claim;
  private final List<Page> pages = new ArrayList<>();
  private final Deque<Page> loaded = new ArrayDeque<>(LOADED_PAGES);
  private final int loadedPages;
  private Packer tail = new Packer();
  private int[] tailStarts = new int[8];
  private int tailFirst;
  private int size;
  private long residentBytes;
  private boolean spills;
  private int lastPage;

  public Records(Workspace workspace) {
    this(workspace, false, LOADED_PAGES);
  }

  private Records(Workspace workspace, boolean spills, int loadedPages) {
    this.workspace = workspace;
    this.claim = workspace.claim();
    this.spills = spills;
    this.loadedPages = loadedPages;
  }

  /** Returns a list that goes straight to the disk, to be read in order. */
  static Records onDisk(Workspace workspace) {
    return new Records(workspace, true, 1);
  }

  public int size() {
    return size;
  }

  boolean hasSpilled() {
    return spills;
  }

  public void add(Packer record) {

    if (size == Integer.MAX_VALUE) {
      throw SqlError.LIMIT.exception("A statement can hold at most %d rows.", size);
    }
    if (size - tailFirst == tailStarts.length) {
      tailStarts = Arrays.copyOf(tailStarts, 2 * tailStarts.length);
    }
    tailStarts[size++ - tailFirst] = tail.size();
    tail.count(record.size()).raw(record.array(), 0, record.size());
    if (tail.size() >= PAGE_BYTES) {
      seal();
    }
  }

  /** Ends the last page. */
  void seal() {
    Page page = new Page(tailFirst, size - tailFirst);
    if (page.count == 0) {
      return;
    }
    long pageBytes = tail.size() + (long) Integer.BYTES * page.count;
    spills = spills || !claim.holds(residentBytes + pageBytes);
    if (spills) {
      claim.holds(residentBytes);
      page.extent = workspace.file().write(tail.array(), tail.size());
    } else {
      page.contents = new Contents(tail.toArray(), Arrays.copyOf(tailStarts, page.count));
      residentBytes += pageBytes;
    }
    pages.add(page);
    tail = new Packer();
    tailFirst = size;
  }

  /** Points the reader at a record, whose bytes never change. */
  public Unpacker get(int index, Unpacker reader) {
    byte[] bytes = tail.array();
    int start;
    if (index >= tailFirst) {
      start = tailStarts[index - tailFirst];
    } else {
      Page page = pageOf(index);
      Contents contents = page.contents != null ? page.contents : load(page);
      bytes = contents.bytes();
      start = contents.starts()[index - page.first];
    }
    int length = reader.pointAt(bytes, start, bytes.length - start).count();
    return reader.pointAt(bytes, reader.position(), length);
  }

  private Page pageOf(int index) {
    int low = 0;
    int high = pages.size() - 1;
    Page page = pages.get(lastPage);
    while (index < page.first || index >= page.first + page.count) {
      if (index < page.first) {
        high = lastPage - 1;
      } else {
        low = lastPage + 1;
      }
      lastPage = (low + high) >>> 1;
      page = pages.get(lastPage);
    }
    return page;
  }

  private Contents load(Page page) {
    if (loaded.size() == loadedPages) {
      loaded.removeFirst().contents = null;
    }
    Contents contents =
        new Contents(workspace.file().read(requireNonNull(page.extent)), new int[page.count]);
    Unpacker reader = new Unpacker(contents.bytes());
    for (int i = 0; i < page.count; i++) {
      contents.starts()[i] = reader.position();
      reader.skip(reader.count());
    }
    page.contents = contents;
    loaded.addLast(page);
    return contents;
  }

  int pageCount() {
    return pages.size();
  }

  int firstOfPage(int page) {
    return page < pages.size() ? pages.get(page).first : size;
  }

  @Override
  public void close() {
    pages.clear();
    claim.release();
  }
}
