package basalt.storage.log;

import static java.util.Objects.requireNonNull;

import basalt.storage.io.Decoder;
import basalt.storage.io.Disk;
import java.io.IOException;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads a log that nobody writes: its segments in order, and the gaps where some are missing. */
public final class LogReader {
  /** Receives the records in the order they were written. */
  @FunctionalInterface
  public interface Listener {
    void onRecord(Decoder record);

    /**
     * Takes damage, in its place among the records. Reading goes on after it, unless this throws.
     */
    default void onGap(Gap gap) {
      throw gap.damage();
    }

    /** After each segment, tells what share of them is done. */
    default void onProgress(double share) {}
  }

  private final Disk disk;
  private final String folder;
  private final Listener listener;

  private LogReader(Disk disk, String folder, Listener listener) {
    this.disk = disk;
    this.folder = folder;
    this.listener = listener;
  }

  /** Reads the log in a folder that {@link Disk#fence} returned. Every reader finds the same. */
  public static void replay(Disk disk, String folder, Listener listener) throws IOException {
    new LogReader(disk, folder, listener).read(true);
  }

  /**
   * Reads a log that may still be written. On a shared disk it leaves out the newest segment, whose
   * length is not known until its writer is fenced.
   */
  public static void check(Disk disk, String folder, Listener listener) throws IOException {
    new LogReader(disk, folder, listener).read(false);
  }

  public static boolean isSegment(byte[] start) {
    return SegmentHeader.FORMAT.matches(start);
  }

  /** Reads one segment as far as it goes. */
  public static void readSegment(Disk disk, String path, Listener listener) throws IOException {
    new SegmentReader(disk, path, listener).read(0, Long.MAX_VALUE);
  }

  private void read(boolean isFenced) throws IOException {
    LogMark.Extent extent = LogMark.read(disk, folder).orElse(null);
    NavigableSet<Long> present = Segments.list(disk, folder);
    NavigableSet<Long> missing = new TreeSet<>();
    if (extent != null) {
      missing.addAll(List.of(extent.firstSegment(), extent.lastSegment()));
      missing.removeAll(present);
    }
    if (isFenced && disk.canOverwrite() && !present.isEmpty()) {
      // A killed process leaves bytes that can be read now, yet would not survive a power cut.
      try (Disk.Writer last = disk.overwrite(Segments.path(folder, present.last()))) {
        last.sync();
      }
      disk.syncFolder(folder);
    }
    // From the oldest on, so that the wait for the last segment's fence overlaps the reading.
    SegmentHeader next = null;
    for (long segment : present) {
      reportMissing(missing.headSet(segment));
      Long later = present.higher(segment);
      if (later == null && !isFenced && disk.isShared()) {
        break;
      }
      SegmentHeader header = next != null && next.number() == segment ? next : headerOf(segment);
      if (header != null && header.number() != segment) {
        report(segment, "it calls itself segment " + header.number());
        continue;
      }
      // Each header names the segment before it. One that no header names never held a batch.
      next = later == null ? null : headerOf(later);
      next = next != null && later != null && next.number() == later ? next : null;
      SegmentReader reader = new SegmentReader(disk, Segments.path(folder, segment), listener);
      if (next != null && next.previous() == segment) {
        reader.read(next.previousBytes(), next.previousBytes());
      } else if (next == null || next.previous() > segment) {
        boolean isMarked = extent != null && extent.lastSegment() == segment;
        reader.read(isMarked ? requireNonNull(extent).lastBytes() : 0, Long.MAX_VALUE);
        if (next != null) {
          missing.add(next.previous());
        }
      }
      listener.onProgress((double) present.headSet(segment, true).size() / present.size());
    }
    reportMissing(missing);
  }

  /** The segment's own reader reports any damage. */
  private @Nullable SegmentHeader headerOf(long segment) throws IOException {
    return SegmentReader.headerOf(disk, Segments.path(folder, segment), damage -> {});
  }

  private void reportMissing(Set<Long> segments) {
    for (long segment : segments) {
      String path = Segments.path(folder, segment);
      listener.onGap(
          new Gap(path, SegmentHeader.FORMAT.missing(disk.describe(path)), Batch.ANY_REGION));
    }
    segments.clear();
  }

  private void report(long segment, String symptom) {
    String path = Segments.path(folder, segment);
    listener.onGap(
        new Gap(
            path, SegmentHeader.FORMAT.damaged(disk.describe(path), 0, symptom), Batch.ANY_REGION));
  }
}
