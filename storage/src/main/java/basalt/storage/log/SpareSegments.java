package basalt.storage.log;

import basalt.storage.io.Disk;
import basalt.storage.io.SealedFile;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Files ready to become log segments. A sync inside a file that is already written to its full size
 * changes no metadata, and is several times faster. Safe for many threads.
 */
final class SpareSegments {
  private static final Logger LOG = LoggerFactory.getLogger(SpareSegments.class);

  /** A flush frees many segments at once, and a load soon needs as many again. */
  private static final int MAX_KEPT = 16;

  private static final int ZERO_BYTES = 256 << 10;

  private final Disk disk;
  private final String folder;
  private final long segmentBytes;
  private final Executor executor;
  private final Queue<String> ready = new ConcurrentLinkedQueue<>();
  private final AtomicLong lastName = new AtomicLong();
  private final AtomicBoolean preparing = new AtomicBoolean();

  private volatile boolean isWanted = true;

  SpareSegments(Disk disk, String folder, long segmentBytes, Executor executor) {
    this.disk = disk;
    this.folder = folder;
    this.segmentBytes = segmentBytes;
    this.executor = executor;
  }

  boolean hasOne() {
    return !ready.isEmpty();
  }

  @Nullable String take() {
    return ready.poll();
  }

  String newPath() {
    return folder + "/spare-" + lastName.incrementAndGet() + SealedFile.TEMPORARY_SUFFIX;
  }

  /** Starts writing a spare in the background, unless there is one. */
  void replenish() {
    if (isWanted && disk.canOverwrite() && ready.isEmpty() && !preparing.getAndSet(true)) {
      executor.execute(this::prepare);
    }
  }

  /** Keeps a segment that is no longer needed as a spare, or deletes it. Both are durable. */
  void recycle(String segment, boolean isFullSize) throws IOException {
    if (isWanted && isFullSize && disk.canOverwrite() && ready.size() < MAX_KEPT) {
      String path = newPath();
      disk.rename(segment, path);
      disk.syncFolder(folder);
      ready.add(path);
    } else {
      disk.delete(segment);
      disk.syncFolder(folder);
    }
  }

  /** While spares are not wanted, none is kept or made. */
  void setWanted(boolean wanted) throws IOException {
    isWanted = wanted;
    for (String spare = wanted ? null : take(); spare != null; spare = take()) {
      disk.delete(spare);
    }
  }

  /** Deletes every spare. Only while none is being written. */
  void deleteAll() throws IOException {
    ready.clear();
    for (String name : disk.list(folder)) {
      if (name.endsWith(SealedFile.TEMPORARY_SUFFIX)) {
        disk.delete(folder + "/" + name);
      }
    }
  }

  private void prepare() {
    String path = newPath();
    try {
      writeZeros(path);
      ready.add(path);
    } catch (IOException e) {
      LOG.debug("The log goes on without a spare segment", e);
    } finally {
      preparing.set(false);
    }
  }

  private void writeZeros(String path) throws IOException {
    byte[] zeros = new byte[(int) Math.min(ZERO_BYTES, segmentBytes)];
    try (Disk.Writer file = disk.create(path)) {
      for (long written = 0; written < segmentBytes; written += zeros.length) {
        file.append(zeros, 0, zeros.length);
      }
      file.sync();
    } catch (IOException e) {
      disk.delete(path);
      throw e;
    }
  }
}
