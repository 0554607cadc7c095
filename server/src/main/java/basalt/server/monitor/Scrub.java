package basalt.server.monitor;

import basalt.api.BasaltException;
import basalt.api.CellView;
import basalt.api.ErrorCode;
import basalt.api.admin.NodeStatus;
import basalt.runtime.NodeRuntime;
import basalt.storage.Engine;
import basalt.storage.file.StoreFile;
import basalt.storage.file.StoreFileCheck;
import basalt.storage.io.Disk;
import basalt.storage.region.Tasks;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Slowly reads all store files of a node, past the cache, so that damage is found before a reader
 * meets it. Safe for many threads.
 */
public final class Scrub implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Scrub.class);

  /** A node that has just started has better things to do. */
  private static final long MAX_FIRST_DELAY_MILLIS = Duration.ofMinutes(10).toMillis();

  private static final int STEP_BYTES = 64 << 10;
  private static final int CELL_OVERHEAD_BYTES = 16;

  private final NodeRuntime runtime;
  private final Disk disk;
  private final Engine engine;
  private final long bytesPerSecond;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private final Runnable mendSmallFiles;
  private final AtomicLong checkedBytes = new AtomicLong();
  private final AtomicLong passes = new AtomicLong();

  /** What has been read since the last pause. Only the scrub's thread uses it. */
  private long unpaidBytes;

  private Scrub(
      NodeRuntime runtime, Disk disk, Engine engine, long bytesPerSecond, Runnable mendSmallFiles) {
    this.runtime = runtime;
    this.mendSmallFiles = mendSmallFiles;
    this.disk = disk;
    this.engine = engine;
    this.bytesPerSecond = bytesPerSecond;
  }

  /**
   * With an interval of 0 it never runs.
   *
   * @param mendSmallFiles checks the files that are kept twice, at the start of each pass
   */
  public static Scrub start(
      NodeRuntime runtime,
      Disk disk,
      Engine engine,
      long intervalMillis,
      long bytesPerSecond,
      Runnable mendSmallFiles) {
    Scrub scrub = new Scrub(runtime, disk, engine, bytesPerSecond, mendSmallFiles);
    if (intervalMillis > 0) {
      runtime.scheduler().start("scrub", () -> scrub.run(intervalMillis));
    }
    return scrub;
  }

  private void run(long intervalMillis) {
    long delayNanos =
        TimeUnit.MILLISECONDS.toNanos(Math.min(intervalMillis, MAX_FIRST_DELAY_MILLIS));
    while (pause(delayNanos)) {
      long startNanos = runtime.clock().nanos();
      pass();
      delayNanos =
          TimeUnit.MILLISECONDS.toNanos(intervalMillis) - (runtime.clock().nanos() - startNanos);
    }
  }

  private void pass() {
    try {
      mendSmallFiles.run();
    } catch (BasaltException e) {
      LOG.warn("The scrub cannot check the manifests. {}", e.getMessage());
    }
    List<StoreFile> files = new ArrayList<>(engine.storeFiles());
    // So that passes which restarts cut short do not always miss the same files.
    Collections.rotate(files, runtime.random().nextInt(files.size() + 1));
    long totalBytes = files.stream().mapToLong(StoreFile::sizeBytes).sum();
    long doneBytes = 0;
    try (Tasks.Running task =
        engine.tasks().start(NodeStatus.Task.Kind.SCRUB, files.size() + " store files")) {
      for (StoreFile file : files) {
        if (!pause(0)) {
          return;
        }
        check(file);
        doneBytes += file.sizeBytes();
        task.advance((double) doneBytes, (double) totalBytes);
      }
    }
    passes.incrementAndGet();
  }

  private void check(StoreFile file) {
    String path = file.path();
    try {
      if (engine.usesFile(path)) {
        StoreFileCheck.read(disk, path, file.sizeBytes(), cell -> pace(path, cell));
        checkedBytes.addAndGet(file.sizeBytes());
        file.setChecked(null);
      }
    } catch (CancellationException e) {
      LOG.debug("Left {} unchecked", path);
    } catch (IOException | RuntimeException e) {
      report(file, BasaltException.from(e));
    }
  }

  /** A file that a compaction has replaced meanwhile may be gone, and is no loss. */
  private void report(StoreFile file, BasaltException failure) {
    if (!engine.storeFiles().contains(file)) {
      return;
    }
    if (failure.code() == ErrorCode.DAMAGED) {
      file.setChecked(failure);
    } else {
      LOG.warn("The scrub cannot read {}. {}", disk.describe(file.path()), failure.getMessage());
    }
  }

  private void pace(String path, CellView cell) {
    unpaidBytes += CELL_OVERHEAD_BYTES + cell.qualifierLength + cell.valueLength;
    if (unpaidBytes >= STEP_BYTES) {
      long nanos = TimeUnit.SECONDS.toNanos(unpaidBytes) / bytesPerSecond;
      unpaidBytes = 0;
      if (!pause(nanos) || !engine.usesFile(path)) {
        throw new CancellationException();
      }
    }
  }

  /** Returns false once it is to stop. */
  private boolean pause(long nanos) {
    try {
      return !stopped.await(nanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  long checkedBytes() {
    return checkedBytes.get();
  }

  long passes() {
    return passes.get();
  }

  @Override
  public void close() {
    stopped.countDown();
  }
}
