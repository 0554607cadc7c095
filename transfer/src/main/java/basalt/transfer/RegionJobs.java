package basalt.transfer;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.runtime.NodeRuntime;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Works on several regions at once, and shows how many rows that has come to. For one use. */
final class RegionJobs {
  private static final int ROWS_PER_REPORT = 64;

  interface Job<T, R> {
    R run(T region) throws IOException;
  }

  private final Progress progress;
  private final String rowsLabel;
  private final AtomicLong rows = new AtomicLong();
  private volatile boolean hasEnded;

  RegionJobs(Progress progress, String rowsLabel) {
    this.progress = progress;
    this.rowsLabel = rowsLabel;
  }

  /**
   * Hands on the results in order, on this thread. At a failure it ends the other jobs, and throws.
   */
  <T, R> void run(List<T> regions, int maxThreads, Job<T, R> job, Consumer<R> onResult) {
    runWaiting(regions, Math.min(maxThreads, NodeRuntime.CORES), job, onResult);
  }

  /** The same for jobs that mostly wait, and so need no core each. */
  <T, R> void runWaiting(List<T> regions, int threadCount, Job<T, R> job, Consumer<R> onResult) {
    ExecutorService threads = Executors.newFixedThreadPool(threadCount);
    List<CompletableFuture<R>> results =
        regions.stream()
            .map(region -> CompletableFuture.supplyAsync(() -> runOne(job, region), threads))
            .toList();
    try {
      results.forEach(result -> onResult.accept(BasaltException.await(result)));
    } finally {
      hasEnded = true;
      threads.shutdown();
      results.forEach(result -> result.handle((value, reportedOrLater) -> true).join());
    }
  }

  private <T, R> R runOne(Job<T, R> job, T region) {
    requireRunning();
    try {
      return job.run(region);
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
  }

  /** A job calls it for each row. It throws once another has failed. */
  void countRow() {
    long count = rows.incrementAndGet();
    if (count % ROWS_PER_REPORT == 0) {
      requireRunning();
      progress.count(count, rowsLabel);
    }
  }

  /** The same for the rows of a while. */
  void countRows(long more) {
    requireRunning();
    progress.count(rows.addAndGet(more), rowsLabel);
  }

  private void requireRunning() {
    if (hasEnded) {
      throw ErrorCode.UNAVAILABLE.exception("An earlier region has failed.");
    }
  }
}
