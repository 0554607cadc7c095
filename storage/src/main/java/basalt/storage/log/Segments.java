package basalt.storage.log;

import basalt.runtime.Randomness;
import basalt.storage.io.Disk;
import basalt.storage.io.Encoder;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The files of a log. Only the log's thread writes and rolls; any one thread may retire. */
final class Segments {
  private static final Pattern NAME = Pattern.compile("(\\d{1,18})\\.log");

  /** Batches this long share a sync's cost well enough: a spare would only write them twice. */
  private static final long LONG_BATCH_BYTES = 32 << 10;

  /** One for each replica that a segment usually has. */
  private static final int MAX_ATTEMPTS = 3;

  private final Disk disk;
  private final String folder;
  private final long segmentBytes;
  private final SpareSegments spares;
  private final LogMark mark;
  private final Randomness salts;

  /** The size of each segment before the current one. */
  private final NavigableMap<Long, Long> finished = new ConcurrentSkipListMap<>();

  private volatile long number;
  private volatile long syncedBytes;

  /**
   * The regions should flush what they have before this segment. A segment was left with one
   * replica there, and HDFS can take minutes to copy it.
   */
  private volatile long oldestReplicated;

  private boolean isOnOneReplica;
  private long lastNumberTried;
  private Batch format = new Batch(Batch.HEADER_BYTES, 0);
  private int batches;
  private boolean isPrewritten;
  private boolean askedForSpare;
  private volatile Disk.@Nullable Writer file;

  Segments(Disk disk, String folder, long segmentBytes, Randomness salts, Executor background) {
    this.salts = salts;
    this.disk = disk;
    this.folder = folder;
    this.segmentBytes = segmentBytes;
    this.spares = new SpareSegments(disk, folder, segmentBytes, background);
    this.mark = new LogMark(disk, folder);
  }

  LogMark mark() {
    return mark;
  }

  SpareSegments spares() {
    return spares;
  }

  static String path(String folder, long number) {
    return String.format(Locale.ROOT, "%s/%010d.log", folder, number);
  }

  static NavigableSet<Long> list(Disk disk, String folder) throws IOException {
    return disk.list(folder).stream()
        .map(NAME::matcher)
        .filter(Matcher::matches)
        .map(name -> Long.parseLong(name.group(1)))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Returns a segment that nothing written from now on will precede. */
  long current() {
    return number;
  }

  /** Returns the oldest segment that can be kept with the log within a size, and replicated. */
  long oldestWithin(long maxBytes) {
    long total = syncedBytes;
    for (Map.Entry<Long, Long> segment : finished.descendingMap().entrySet()) {
      total += segment.getValue();
      if (total > maxBytes) {
        return Math.max(oldestReplicated, segment.getKey() + 1);
      }
    }
    return oldestReplicated;
  }

  /**
   * Whether the segment should end even if the log is idle: only a closed file is re-replicated.
   */
  boolean lacksReplicas() {
    Disk.Writer open = file;
    return open != null && open.lacksReplicas();
  }

  /** Writes and syncs a batch. After a failure the segment is never written again. */
  void write(Encoder batch) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        writeOnce(batch);
        return;
      } catch (Disk.ReplicaLostException e) {
        // The next segment's header disowns whatever this attempt left.
        if (attempt == MAX_ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private void writeOnce(Encoder batch) throws IOException {
    Disk.Writer target = file;
    if (target == null
        || syncedBytes >= segmentBytes
        || (!isPrewritten && spares.hasOne())
        || target.lacksReplicas()) {
      target = roll();
    }
    format.writeHeader(batch, syncedBytes);
    try {
      mark.beforeBatch(number, syncedBytes, batch.size() == Batch.HEADER_BYTES);
      target.append(batch.array(), 0, batch.size());
      target.sync();
    } catch (IOException e) {
      closeFile();
      throw e;
    }
    long end = syncedBytes + batch.size();
    syncedBytes = end;
    batches++;
    // A server that writes next to nothing needs no spare.
    if (!askedForSpare
        && end > segmentBytes / (isPrewritten ? 2 : 64)
        && batches * LONG_BATCH_BYTES > end) {
      askedForSpare = true;
      spares.replenish();
    }
  }

  /** Starts a new segment, whose header fixes where the last one ends. */
  Disk.Writer roll() throws IOException {
    closeFile();
    SegmentHeader header =
        new SegmentHeader(
            SegmentHeader.FORMAT.version(),
            ++lastNumberTried,
            salts.nextLong(),
            number,
            syncedBytes);
    String spare = spares.take();
    String temporary = spare == null ? spares.newPath() : spare;
    Disk.Writer next = spare == null ? disk.createInLog(temporary) : disk.overwrite(temporary);
    try {
      next.append(header.encode(), 0, header.sizeBytes());
      next.sync();
      disk.rename(temporary, path(folder, header.number()));
      disk.syncFolder(folder);
    } catch (IOException e) {
      next.close();
      disk.delete(temporary);
      disk.delete(path(folder, header.number()));
      throw e;
    }
    if (number > 0) {
      finished.put(number, syncedBytes);
    }
    if (isOnOneReplica && next.replicas() > 1) {
      oldestReplicated = header.number();
    }
    file = next;
    number = header.number();
    format = Batch.in(header);
    syncedBytes = header.sizeBytes();
    isPrewritten = spare != null;
    askedForSpare = false;
    batches = 0;
    return next;
  }

  /** Removes the segments below a number, oldest first, so that a gap can only be damage. */
  synchronized void retireBelow(long limit) throws IOException {
    if (finished.isEmpty() || finished.firstKey() >= limit) {
      return;
    }
    long current = number;
    long first = Math.min(current, Objects.requireNonNullElse(finished.ceilingKey(limit), current));
    mark.startAt(first);
    // Listing also finds any that a failed roll left behind.
    for (long segment : list(disk, folder).headSet(first)) {
      spares.recycle(path(folder, segment), finished.getOrDefault(segment, 0L) >= segmentBytes);
    }
    finished.headMap(first).clear();
  }

  /** Deletes every file, when no region needs any and nothing more will be written. */
  synchronized void deleteAll() throws IOException {
    closeFile();
    mark.delete();
    for (long segment : list(disk, folder)) {
      spares.recycle(path(folder, segment), false);
    }
    spares.deleteAll();
    disk.delete(folder);
  }

  void closeFile() throws IOException {
    Disk.Writer open = file;
    file = null;
    if (open != null) {
      isOnOneReplica = open.replicas() == 1;
      open.close();
    }
  }
}
