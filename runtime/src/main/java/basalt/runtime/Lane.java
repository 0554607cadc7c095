package basalt.runtime;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** The threads of one job, which a {@link Scheduler} makes. Safe for many threads. */
public final class Lane implements Executor, AutoCloseable {
  private final Scheduler scheduler;
  private final ExecutorService threads;
  private final boolean isVital;
  private final List<Future<?>> repeated = new CopyOnWriteArrayList<>();

  Lane(Scheduler scheduler, ExecutorService threads, boolean isVital) {
    this.scheduler = scheduler;
    this.threads = threads;
    this.isVital = isVital;
  }

  /** Throws {@link RejectedExecutionException} if the lane is full or closed. */
  @Override
  public void execute(Runnable task) {
    try {
      threads.execute(task);
    } catch (Error e) {
      if (isVital) {
        scheduler.fail(e);
      }
      throw e;
    }
  }

  /**
   * Runs the task at intervals until the lane closes, also after it has thrown. A turn is skipped
   * while the last one has not ended.
   */
  public void every(Duration interval, Runnable task) {
    AtomicBoolean isPending = new AtomicBoolean();
    Runnable turn =
        () -> {
          try {
            task.run();
          } finally {
            isPending.set(false);
          }
        };
    Runnable handOver =
        () -> {
          if (!isPending.getAndSet(true) && !tryExecute(turn)) {
            isPending.set(false);
          }
        };
    long nanos = interval.toNanos();
    repeated.add(
        scheduler.timer().scheduleWithFixedDelay(handOver, nanos, nanos, TimeUnit.NANOSECONDS));
  }

  /** Runs the task later, unless it is cancelled or the lane refuses it then. */
  public Future<?> after(Duration delay, Runnable task) {
    return scheduler
        .timer()
        .schedule(() -> tryExecute(task), delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  private boolean tryExecute(Runnable task) {
    try {
      execute(task);
      return true;
    } catch (RejectedExecutionException | OutOfMemoryError e) {
      return false;
    }
  }

  /** Takes no more tasks. Those that it has still run. */
  @Override
  public void close() {
    repeated.forEach(turns -> turns.cancel(false));
    threads.shutdown();
  }

  /** Closes the lane, and waits so long at most for its tasks. Returns whether all have ended. */
  public boolean closeWithin(Duration patience) {
    close();
    try {
      return threads.awaitTermination(patience.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
