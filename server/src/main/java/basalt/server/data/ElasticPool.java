package basalt.server.data;

import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Threads for code that may compute for long, or wait for calls that need this same pool. Only a
 * few compute at once, but one that waits for a future is replaced meanwhile.
 */
public final class ElasticPool implements Executor, AutoCloseable {

  private static final int MAX_WAITING_CALLS = 4096;

  private final ForkJoinPool pool;

  /**
   * Starts no thread yet.
   *
   * @param failsWhenFull whether a wait that no thread can stand in for throws {@link
   *     RejectedExecutionException}, since it might otherwise never end
   */
  public ElasticPool(String job, int computingThreads, int maxThreads, boolean failsWhenFull) {
    AtomicInteger count = new AtomicInteger();
    pool =
        new ForkJoinPool(
            computingThreads,
            owner -> {
              ForkJoinWorkerThread thread =
                  ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(owner);
              thread.setName("basalt-" + job + "-" + count.incrementAndGet());
              return thread;
            },
            null,
            true,
            0,
            Math.max(maxThreads, 2 * computingThreads),
            computingThreads,
            saturated -> !failsWhenFull,
            1,
            TimeUnit.MINUTES);
  }

  @Override
  public void execute(Runnable task) {
    if (pool.getQueuedSubmissionCount() >= MAX_WAITING_CALLS) {
      throw new RejectedExecutionException();
    }
    pool.execute(task);
  }

  @Override
  public void close() {
    pool.shutdown();
  }
}
