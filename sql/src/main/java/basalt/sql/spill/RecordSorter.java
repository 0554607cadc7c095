package basalt.sql.spill;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Sorts payloads by key, in runs on the disk if need be. Equal keys keep their order. */
public final class RecordSorter implements AutoCloseable {
  /** What the JVM spends on an entry besides its bytes. */
  private static final int ENTRY_BYTES = 56;

  /** Each run being merged has a page in memory. */
  private static final int MAX_RUNS = 128;

  /** The head is the key's first bytes, which settle most comparisons without a cache miss. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Entry(long head, byte[] bytes, int keyLength) implements Comparable<Entry> {
    @Override
    public int compareTo(Entry other) {
      return head != other.head
          ? Long.compareUnsigned(head, other.head)
          : Bytes.compare(bytes, 0, keyLength, other.bytes, 0, other.keyLength);
    }
  }

  private final Workspace workspace;
  private final Workspace.Claim claim;
  private final long limit;
  private final boolean maySpill;
  private final List<Entry> entries = new ArrayList<>();
  private final List<Records> runs = new ArrayList<>();
  private long entryBytes;
  private long largestRunBytes;
  private int largestEntryBytes = 1;
  private @Nullable Entry threshold;

  /** Only the first {@code limit} entries will be read. */
  public RecordSorter(Workspace workspace, long limit, boolean maySpill) {
    this.workspace = workspace;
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
                threshold.bytes(),
                0,
                Math.min(prefix.size(), threshold.keyLength()))
            <= 0;
  }

  /** Takes a key with its payload after it. */
  public void add(Packer entry, int keyLength) {
    entries.add(entryOf(entry.toArray(), keyLength));
    entryBytes += ENTRY_BYTES + entry.size();
    largestEntryBytes = Math.max(largestEntryBytes, entry.size());
    if (entries.size() / 2 > Math.max(limit, 64)) {
      sortEntries();
    } else if (!claim.holds(entryBytes) && maySpill) {
      spill();
    }
  }

  private static Entry entryOf(byte[] bytes, int keyLength) {
    long head = 0;
    for (int i = 0; i < Long.BYTES; i++) {
      head = (head << Byte.SIZE) | (i < keyLength ? bytes[i] & 0xFF : 0);
    }
    return new Entry(head, bytes, keyLength);
  }

  private void sortEntries() {
    Collections.sort(entries);
    if (entries.size() > limit) {
      threshold = entries.get((int) Math.max(0, limit - 1));
      entries.subList((int) limit, entries.size()).clear();
      entryBytes = entries.stream().mapToLong(entry -> ENTRY_BYTES + entry.bytes().length).sum();
    }
  }

  private void spill() {
    largestRunBytes = Math.max(largestRunBytes, entryBytes);
    sortEntries();
    runs.add(write(entries.iterator()));
    entries.clear();
    entryBytes = 0;
    claim.release();
  }

  private Records write(Iterator<Entry> sorted) {
    Records run = Records.onDisk(workspace);
    sorted.forEachRemaining(entry -> run.add(entry.keyLength(), entry.bytes()));
    run.seal();
    return run;
  }

  /** Ends the adding, and returns the entries in order. */
  public Sorted sorted() {
    if (runs.isEmpty()) {
      sortEntries();
      return new Sorted(entries.iterator());
    }
    spill();
    // A merge holds an entry of each run, and its page. That must fit where one run did.
    int width = (int) Math.max(2, Math.min(MAX_RUNS, largestRunBytes / 2 / largestEntryBytes));
    while (runs.size() > width) {
      List<Records> merged = new ArrayList<>();
      while (!runs.isEmpty()) {
        List<Records> next = runs.subList(0, Math.min(runs.size(), width));
        merged.add(write(new Merge(next)));
        next.clear();
      }
      runs.addAll(merged);
    }
    return new Sorted(new Merge(runs));
  }

  @Override
  public void close() {
    entries.clear();
    claim.release();
  }

  /** A cursor that starts before the first entry. */
  public static final class Sorted {
    private final Iterator<Entry> entries;
    private final Unpacker payload = new Unpacker();
    private @Nullable Entry entry;
    private boolean isNewKey;

    private Sorted(Iterator<Entry> entries) {
      this.entries = entries;
    }

    public boolean next() {
      if (!entries.hasNext()) {
        return false;
      }
      Entry next = entries.next();
      isNewKey = entry == null || entry.compareTo(next) != 0;
      entry = next;
      return true;
    }

    /** Whether the entry before had another key. */
    public boolean isNewKey() {
      return isNewKey;
    }

    public Unpacker payload() {
      Entry current = requireNonNull(entry);
      return payload.pointAt(
          current.bytes(), current.keyLength(), current.bytes().length - current.keyLength());
    }

    /** Appends the key's length, the key and the payload. */
    Packer copyTo(Packer out) {
      Entry current = requireNonNull(entry);
      return out.count(current.keyLength()).raw(current.bytes(), 0, current.bytes().length);
    }
  }

  private static final class Merge implements Iterator<Entry> {
    private record Head(Entry entry, int run, int position) {}

    private final List<Records> runs;
    private final Unpacker reader = new Unpacker();
    private final PriorityQueue<Head> heads =
        new PriorityQueue<>(Comparator.comparing(Head::entry).thenComparingInt(Head::run));

    Merge(List<Records> runs) {
      this.runs = runs;
      for (int run = 0; run < runs.size(); run++) {
        offer(run, 0);
      }
    }

    private void offer(int run, int position) {
      if (position < runs.get(run).size()) {
        int keyLength = runs.get(run).get(position, reader).count();
        byte[] bytes =
            Arrays.copyOfRange(
                reader.array(), reader.position(), reader.position() + reader.remaining());
        runs.get(run).unloadIfLast(position);
        reader.pointAt(bytes, 0, 0);
        heads.add(new Head(entryOf(bytes, keyLength), run, position));
      }
    }

    @Override
    public boolean hasNext() {
      return !heads.isEmpty();
    }

    @Override
    public Entry next() {
      Head head = heads.remove();
      offer(head.run(), head.position() + 1);
      return head.entry();
    }
  }
}
