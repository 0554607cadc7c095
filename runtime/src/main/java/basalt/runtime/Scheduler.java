package basalt.runtime;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes every thread of a node, in {@link Lane lanes} that are named for their job. Threads start
 * when there is work, end when idle, and do not keep a process alive. Safe for many threads.
 *
 * <p>Some lanes are vital: a promise to users rests on their work. If such work throws, nothing
 * could finish it and callers would wait for ever. So the node {@link #onFailure fails} instead. It
 * also does if any thread dies for lack of memory, which can strike between any two steps.
 */
public final class Scheduler {
  private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);
  private static final long IDLE_SECONDS = 60;
  private static final long OUT_OF_MEMORY_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final List<Consumer<Throwable>> failureListeners = new CopyOnWriteArrayList<>();

  private volatile @Nullable Throwable failure;

  /** It only hands tasks to their lanes, so a slow one delays no other. */
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, threads("timer", true));

  static {
    // Java needs memory to link a class at its first use here, and a failure may find none.
    LockSupport.parkNanos(0);
    LOG.trace("{} stops a node", OutOfMemoryError.class);
  }

  Scheduler() {
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
  }

  /** Returns a lane that runs so many tasks at once, and refuses more than it can queue. */
  public Lane lane(String job, int threads, int maxQueued) {
    return fixed(job, threads, new LinkedBlockingQueue<>(maxQueued), false);
  }

  /** Returns a lane for a node's own background work, whose amount its owner bounds. */
  public Lane lane(String job, int threads) {
    return lane(job, threads, Integer.MAX_VALUE);
  }

  /** The same, for work that must not die. */
  public Lane vitalLane(String job, int threads) {
    return fixed(job, threads, new LinkedBlockingQueue<>(), true);
  }

  private Lane fixed(String job, int threads, BlockingQueue<Runnable> queue, boolean isVital) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads, threads, IDLE_SECONDS, TimeUnit.SECONDS, queue, threads(job, isVital));
    pool.allowCoreThreadTimeOut(true);
    return new Lane(this, pool, isVital);
  }

  /** Returns a lane for tasks that mostly wait. Each starts at once, or is refused. */
  public Lane growingLane(String job, int maxThreads) {
    ExecutorService pool =
        new ThreadPoolExecutor(
            0,
            maxThreads,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            threads(job, false));
    return new Lane(this, pool, false);
  }

  /**
   * Returns a lane for tasks that may compute for long, or wait for others of the same lane. Only a
   * few compute at once, but one that waits for a future or for memory is replaced meanwhile.
   *
   * @param failsWhenFull whether a wait that no thread can stand in for throws {@link
   *     RejectedExecutionException}, since it might otherwise never end
   */
  public Lane elasticLane(
      String job, int computingThreads, int maxThreads, int maxQueued, boolean failsWhenFull) {
    AtomicInteger count = new AtomicInteger();
    ForkJoinPool pool =
        new ForkJoinPool(
            computingThreads,
            owner -> {
              ForkJoinWorkerThread thread =
                  ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(owner);
              thread.setName(threadName(job, count));
              return thread;
            },
            this::report,
            true,
            0,
            Math.max(maxThreads, 2 * computingThreads),
            computingThreads,
            saturated -> !failsWhenFull,
            IDLE_SECONDS,
            TimeUnit.SECONDS) {
          @Override
          public void execute(Runnable task) {
            if (getQueuedSubmissionCount() >= maxQueued) {
              throw new RejectedExecutionException();
            }
            super.execute(task);
          }
        };
    return new Lane(this, pool, false);
  }

  /** Runs one long task on a thread of its own. */
  public void start(String job, Runnable task) {
    threads(job, false).newThread(task).start();
  }

  /** The same, for a task that must not die. */
  public void startVital(String job, Runnable task) {
    threads(job, true).newThread(task).start();
  }

  /**
   * Has the listener told when vital work dies, after those that were added before it. It must not
   * wait for a lane. If it runs out of memory, it is called again.
   */
  public void onFailure(Consumer<Throwable> listener) {
    failureListeners.add(listener);
  }

  public void removeFailureListener(Consumer<Throwable> listener) {
    failureListeners.remove(listener);
  }

  /** Returns what vital work died of, if any has. The node must then serve nothing more. */
  public Optional<Throwable> failure() {
    return Optional.ofNullable(failure);
  }

  /** The usual cause is a full heap, so this allocates nothing until it can try again. */
  void fail(Throwable cause) {
    synchronized (this) {
      if (failure != null) {
        return;
      }
      failure = cause;
    }
    while (!tryTellListeners(cause)) {
      LockSupport.parkNanos(OUT_OF_MEMORY_PAUSE_NANOS);
    }
  }

  private boolean tryTellListeners(Throwable cause) {
    try {
      LOG.error(
          "Basalt stops, because its thread {} failed.", Thread.currentThread().getName(), cause);
      for (Consumer<Throwable> listener : failureListeners) {
        listener.accept(cause);
      }
      return true;
    } catch (OutOfMemoryError stillFull) {
      return false;
    }
  }

  /** Runs a step that may be repeated, on a thread of its own, once the heap has room for it. */
  public void startWhenThereIsMemory(String job, Runnable step) {
    start(
        job,
        () -> {
          while (!hasMemoryFor(step)) {
            LockSupport.parkNanos(OUT_OF_MEMORY_PAUSE_NANOS);
          }
        });
  }

  private static boolean hasMemoryFor(Runnable step) {
    try {
      step.run();
      return true;
    } catch (OutOfMemoryError stillFull) {
      return false;
    }
  }

  ScheduledThreadPoolExecutor timer() {
    return timer;
  }

  private ThreadFactory threads(String job, boolean isVital) {
    AtomicInteger count = new AtomicInteger();
    return task -> {
      Thread thread = new Thread(task, threadName(job, count));
      thread.setDaemon(true);
      thread.setUncaughtExceptionHandler(isVital ? (dead, cause) -> fail(cause) : this::report);
      return thread;
    };
  }

  private static String threadName(String job, AtomicInteger count) {
    return "basalt-" + job + "-" + count.incrementAndGet();
  }

  private void report(Thread thread, Throwable cause) {
    if (cause instanceof OutOfMemoryError) {
      fail(cause);
    } else {
      LOG.error("A task of {} failed", thread.getName(), cause);
    }
  }
}
