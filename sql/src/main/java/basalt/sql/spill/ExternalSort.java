package basalt.sql.spill;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Sorts more than fits in memory: it writes each full {@link SortBuffer} to the disk as a run, and
 * merges the runs. Equal keys keep their order. When a buffer is full is for its owner to say. One
 * thread at a time.
 */
public final class ExternalSort implements AutoCloseable {
  /** Each run being merged has a page in memory. */
  private static final int MAX_MERGED_RUNS = 128;

  private final @Nullable SpillFile sharedFile;

  /** Oldest first. */
  private final List<SortRun> runs = new ArrayList<>();

  private long largestBufferBytes;
  private int largestEntryBytes = 1;

  /** Gives each run a file of its own, which frees its space once it has been merged. */
  public ExternalSort() {
    this.sharedFile = null;
  }

  /** Keeps all runs in one file, which stays the caller's to close. */
  ExternalSort(SpillFile file) {
    this.sharedFile = file;
  }

  boolean hasRuns() {
    return !runs.isEmpty();
  }

  /** Writes the buffer's entries as the newest run. */
  public void spill(SortBuffer buffer) {
    largestBufferBytes = Math.max(largestBufferBytes, buffer.memoryBytes());
    SortRun run = write(buffer.sorted(Long.MAX_VALUE), 0);
    largestEntryBytes = Math.max(largestEntryBytes, run.largestEntryBytes());
    runs.add(run);
    // This bounds the files that are open.
    while (sharedFile == null
        && runs.size() >= MAX_MERGED_RUNS
        && runs.get(runs.size() - MAX_MERGED_RUNS).level == runs.get(runs.size() - 1).level) {
      mergeInGroups(runs.subList(runs.size() - MAX_MERGED_RUNS, runs.size()), MAX_MERGED_RUNS);
    }
  }

  /** Merges runs until a pass over them fits in the memory that one buffer took. */
  void narrow() {
    int width =
        (int) Math.max(2, Math.min(MAX_MERGED_RUNS, largestBufferBytes / 2 / largestEntryBytes));
    while (runs.size() > width) {
      mergeInGroups(runs, width);
    }
  }

  private void mergeInGroups(List<SortRun> some, int width) {
    for (int first = 0; first < some.size(); first++) {
      List<SortRun> group = some.subList(first, Math.min(some.size(), first + width));
      SortRun merged = write(new Merge(group, Collections.emptyIterator()), group.get(0).level + 1);
      discard(group);
      group.add(merged);
    }
  }

  /** Starts a pass over the runs, and over sorted entries that came after them. */
  public Iterator<SortEntry> mergedWith(Iterator<SortEntry> newest) {
    return runs.isEmpty() ? newest : new Merge(runs, newest);
  }

  private SortRun write(Iterator<SortEntry> sorted, int level) {
    return new SortRun(sharedFile != null ? sharedFile : new SpillFile(bytes -> {}), level, sorted);
  }

  private void discard(List<SortRun> some) {
    if (sharedFile == null) {
      some.forEach(run -> run.file.close());
    }
    some.clear();
  }

  @Override
  public void close() {
    discard(runs);
  }

  private static final class Merge implements Iterator<SortEntry> {
    private record Head(SortEntry entry, Iterator<SortEntry> rest, int rank) {}

    private final PriorityQueue<Head> heads =
        new PriorityQueue<>(Comparator.comparing(Head::entry).thenComparingInt(Head::rank));

    Merge(List<SortRun> runs, Iterator<SortEntry> newest) {
      for (int run = 0; run < runs.size(); run++) {
        offer(runs.get(run).read(), run);
      }
      offer(newest, runs.size());
    }

    private void offer(Iterator<SortEntry> entries, int rank) {
      if (entries.hasNext()) {
        heads.add(new Head(entries.next(), entries, rank));
      }
    }

    @Override
    public boolean hasNext() {
      return !heads.isEmpty();
    }

    @Override
    public SortEntry next() {
      Head head = heads.remove();
      offer(head.rest(), head.rank());
      return head.entry();
    }
  }
}
