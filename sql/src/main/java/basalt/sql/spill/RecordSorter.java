package basalt.sql.spill;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Sorts payloads by key for a statement: in its share of memory, and past that in an {@link
 * ExternalSort}. Equal keys keep their order.
 */
public final class RecordSorter implements AutoCloseable {
  private final Workspace.Claim claim;
  private final long limit;
  private final boolean maySpill;
  private final ExternalSort runs;
  private SortBuffer buffer = new SortBuffer();

  /** The last of the first entries so far. */
  private @Nullable SortEntry threshold;

  /** Only the first {@code limit} entries will be read. */
  public RecordSorter(Workspace workspace, long limit, boolean maySpill) {
    this.runs = new ExternalSort(workspace.file());
    this.claim = workspace.claim();
    workspace.noteSorter();
    this.limit = limit;
    this.maySpill = maySpill;
  }

  public RecordSorter(Workspace workspace) {
    this(workspace, Long.MAX_VALUE, true);
  }

  /** Returns false if no entry whose key starts like this could be among the first. */
  public boolean wants(Packer prefix) {
    return threshold == null
        || Bytes.compare(
                prefix.array(),
                0,
                prefix.size(),
                threshold.page(),
                threshold.keyOffset(),
                Math.min(prefix.size(), threshold.keyLength()))
            <= 0;
  }

  /** Takes a key with its payload after it. */
  public void add(Packer entry, int keyLength) {
    buffer.add(entry.array(), 0, keyLength, entry.size());
    if (buffer.size() / 2 > Math.max(limit, 64)) {
      keepFirst();
    } else if (!claim.holds(buffer.memoryBytes()) && maySpill) {
      spill();
    }
  }

  private void keepFirst() {
    Iterator<SortEntry> first = buffer.sorted(Math.max(1, limit));
    buffer = new SortBuffer();
    while (first.hasNext()) {
      threshold = first.next();
      buffer.take(threshold);
    }
  }

  private void spill() {
    if (buffer.size() > limit) {
      keepFirst();
    }
    runs.spill(buffer);
    buffer = new SortBuffer();
    claim.release();
  }

  /** Ends the adding, and returns the entries in order. */
  public Sorted sorted() {
    if (runs.hasRuns()) {
      spill();
      runs.narrow();
    }
    return new Sorted(runs.mergedWith(buffer.sorted(limit)));
  }

  @Override
  public void close() {
    buffer.release();
    claim.release();
  }

  /** A cursor that starts before the first entry. */
  public static final class Sorted {
    private final Iterator<SortEntry> entries;
    private final Unpacker payload = new Unpacker();
    private @Nullable SortEntry entry;
    private boolean isNewKey;

    private Sorted(Iterator<SortEntry> entries) {
      this.entries = entries;
    }

    public boolean next() {
      if (!entries.hasNext()) {
        return false;
      }
      SortEntry next = entries.next();
      isNewKey = entry == null || entry.compareTo(next) != 0;
      entry = next;
      return true;
    }

    /** Whether the entry before had another key. */
    public boolean isNewKey() {
      return isNewKey;
    }

    public Unpacker payload() {
      SortEntry current = requireNonNull(entry);
      int start = current.keyOffset() + current.keyLength();
      return payload.pointAt(current.page(), start, current.end() - start);
    }

    /** Appends the key's length, the key and the payload. */
    Packer copyTo(Packer out) {
      SortEntry current = requireNonNull(entry);
      return out.raw(current.page(), current.start(), current.size());
    }
  }
}
