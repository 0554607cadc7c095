package basalt.storage.io;

import basalt.storage.Threads;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes local files. A large one loses its name at once and its space a step at a time, because a
 * disk that must discard gigabytes together slows all writes for a second. Safe for many threads.
 */
final class GradualDeletes {
  private static final Logger LOG = LoggerFactory.getLogger(GradualDeletes.class);

  static final long STEP_BYTES = 64 << 20;

  /** Beyond this, the space matters more than an even pace. */
  static final long MAX_HELD_BYTES = 256 * STEP_BYTES;

  static final Executor PACED =
      CompletableFuture.delayedExecutor(
          100, TimeUnit.MILLISECONDS, Executors.newCachedThreadPool(Threads.named("delete")));

  private static final class Unnamed {
    final Path formerName;
    final FileChannel channel;
    long bytes;

    Unnamed(Path formerName, FileChannel channel, long bytes) {
      this.formerName = formerName;
      this.channel = channel;
      this.bytes = bytes;
    }
  }

  private final Executor steps;
  private final Map<Object, Path> beingRead = new ConcurrentHashMap<>();

  /** Guarded by this. While it has any, a step is due. */
  private final List<Unnamed> held = new ArrayList<>();

  GradualDeletes(Executor steps) {
    this.steps = steps;
  }

  /** Call before opening a file to read. It then stays whole until the result is run. */
  Runnable keepWhole(Path file) {
    Object reader = new Object();
    beingRead.put(reader, file);
    return () -> beingRead.remove(reader);
  }

  /** Does nothing if the file is not there. */
  void delete(Path file) throws IOException {
    try {
      long bytes =
          Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS).size();
      if (bytes <= STEP_BYTES || !mayShrink(file) || !tryHold(file, bytes)) {
        Files.delete(file);
      }
    } catch (NoSuchFileException e) {
      LOG.debug("{} has gone already", file);
    }
  }

  /** A file with a second name has bytes that somebody still wants. */
  private static boolean mayShrink(Path file) throws IOException {
    return file.getFileSystem().supportedFileAttributeViews().contains("unix")
        && Files.getAttribute(file, "unix:nlink").equals(1)
        && Files.isWritable(file);
  }

  private synchronized boolean tryHold(Path file, long bytes) throws IOException {
    if (held.stream().mapToLong(one -> one.bytes).sum() + bytes > MAX_HELD_BYTES) {
      return false;
    }
    FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE);
    try {
      Files.delete(file);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
    held.add(new Unnamed(file, channel, bytes));
    if (held.size() == 1) {
      steps.execute(this::step);
    }
    return true;
  }

  private synchronized void step() {
    long allowed = STEP_BYTES;
    for (Unnamed file : List.copyOf(held)) {
      if (allowed > 0 && !beingRead.containsValue(file.formerName)) {
        long cut = Math.min(allowed, file.bytes);
        allowed -= cut;
        shrink(file, cut);
      }
    }
    if (!held.isEmpty()) {
      steps.execute(this::step);
    }
  }

  private void shrink(Unnamed file, long cut) {
    file.bytes -= cut;
    try {
      file.channel.truncate(file.bytes);
    } catch (IOException e) {
      LOG.debug("The rest of {} goes at once", file.formerName, e);
      file.bytes = 0;
    }
    if (file.bytes == 0) {
      release(file);
    }
  }

  /** Frees at once all that is left. */
  synchronized void finish() {
    List.copyOf(held).forEach(this::release);
  }

  private void release(Unnamed file) {
    held.remove(file);
    try {
      file.channel.close();
    } catch (IOException e) {
      LOG.warn("Cannot close the deleted file {}: {}", file.formerName, e.toString());
    }
  }
}
