package basalt.storage.log;

import basalt.storage.io.Disk;
import basalt.storage.io.Mark;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Mark} of a log. Its name has a serial number, the first and last segment, and how much
 * of the last is certain. Its body lists the regions that have written, so that the loss of a log
 * stops no other. Safe for many threads.
 */
public final class LogMark {
  /**
   * What a mark says.
   *
   * @param starts by region id, the first logged write of the newest memtables that had one. Null
   *     if the list is damaged.
   */
  public record Extent(
      long firstSegment, long lastSegment, long lastBytes, @Nullable Map<Long, Long> starts) {
    /** Whether the log may have later writes of a region whose files reach a sequence number. */
    public boolean mayHaveWritesAfter(long regionId, long sequence) {
      return starts == null || starts.getOrDefault(regionId, 0L) > sequence;
    }
  }

  private record Start(long sequence, long segment) {}

  private final Mark mark;
  private final Map<Long, Long> announced = new ConcurrentHashMap<>();

  // Guarded by this.
  private final Map<Long, Start> starts = new HashMap<>();
  private long serial;
  private long firstSegment;
  private long lastBytes;

  private volatile long lastSegment;

  LogMark(Disk disk, String folder) {
    mark = markOf(disk, folder);
  }

  /** Takes the log's folder, fenced or not. A log has no mark until its first write. */
  public static Optional<Extent> read(Disk disk, String folder) throws IOException {
    Mark mark = markOf(disk, folder);
    long[] numbers = mark.find().filter(found -> found.length == 4).orElse(null);
    if (numbers == null) {
      return Optional.empty();
    }
    Optional<Map<Long, Long>> starts =
        mark.read(
            numbers,
            in ->
                in.getList(() -> Map.entry(in.getVarint(), in.getVarint())).stream()
                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    return Optional.of(new Extent(numbers[1], numbers[2], numbers[3], starts.orElse(null)));
  }

  public static Mark markOf(Disk disk, String folder) {
    return new Mark(disk, folder.replace(Disk.FENCED_SUFFIX, ""));
  }

  /** Never blocks. */
  void announce(long regionId, long sequence) {
    announced.put(regionId, sequence);
  }

  /**
   * Call before writing a batch. It has work only for a new segment, a region that was announced,
   * or a seal.
   */
  void beforeBatch(long segment, long syncedBytes, boolean isSeal) throws IOException {
    if (isSeal || segment != lastSegment || !announced.isEmpty()) {
      update(segment, syncedBytes);
    }
  }

  private synchronized void update(long segment, long syncedBytes) throws IOException {
    firstSegment = firstSegment == 0 ? segment : firstSegment;
    Map<Long, Long> added = Map.copyOf(announced);
    added.forEach((region, sequence) -> starts.put(region, new Start(sequence, segment)));
    if (!added.isEmpty() || !mark.raise(numbers(segment, syncedBytes))) {
      mark.write(
          numbers(segment, syncedBytes),
          out ->
              out.putList(
                  starts.entrySet(),
                  start -> {
                    out.putVarint(start.getKey());
                    out.putVarint(start.getValue().sequence());
                  }));
    }
    added.forEach(announced::remove);
    lastSegment = segment;
    lastBytes = syncedBytes;
  }

  /** Call before deleting the segments below one that exists. */
  synchronized void startAt(long segment) throws IOException {
    firstSegment = segment;
    starts.values().removeIf(start -> start.segment() < segment);
    if (mark.raise(segment > lastSegment ? numbers(segment, 0) : numbers(lastSegment, lastBytes))) {
      mark.sync();
    }
  }

  synchronized void delete() throws IOException {
    mark.delete();
  }

  private long[] numbers(long segment, long bytes) {
    return new long[] {++serial, firstSegment, segment, bytes};
  }
}
