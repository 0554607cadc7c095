package basalt.server.control;

import basalt.api.BasaltException;
import basalt.runtime.NodeRuntime;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one task on its own thread: soon after it is asked for, and at intervals regardless. */
final class RepeatedTask implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RepeatedTask.class);
  private static final long MAX_REST_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final NodeRuntime runtime;
  private final String job;
  private final long intervalNanos;
  private final int restFactor;
  private final Semaphore requests = new Semaphore(0);
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile CompletableFuture<Boolean> ended = CompletableFuture.completedFuture(true);

  /** A failure that repeats is logged once. */
  private String lastFailure = "";

  /** After a run the thread rests for that run's time, multiplied by the factor. */
  RepeatedTask(NodeRuntime runtime, String job, long intervalMillis, int restFactor) {
    this.runtime = runtime;
    this.job = job;
    this.intervalNanos = TimeUnit.MILLISECONDS.toNanos(intervalMillis);
    this.restFactor = restFactor;
  }

  void start(Runnable task) {
    ended = new CompletableFuture<>();
    runtime.scheduler().startVital(job, () -> loop(task));
  }

  /** Never blocks. Requests made while the task runs become one more run. */
  void request() {
    requests.release();
  }

  private void loop(Runnable task) {
    try {
      while (closed.getCount() > 0) {
        long startNanos = runtime.clock().nanos();
        runOnce(task);
        long restNanos =
            Math.min(restFactor * (runtime.clock().nanos() - startNanos), MAX_REST_NANOS);
        if (!closed.await(restNanos, TimeUnit.NANOSECONDS)
            && requests.tryAcquire(intervalNanos, TimeUnit.NANOSECONDS)) {
          requests.drainPermits();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      ended.complete(true);
    }
  }

  private void runOnce(Runnable task) {
    try {
      task.run();
      lastFailure = "";
    } catch (BasaltException e) {
      if (closed.getCount() > 0 && !e.getMessage().equals(lastFailure)) {
        LOG.warn("Background work failed, and will be tried again. {}", e.getMessage());
      }
      lastFailure = e.getMessage();
    } catch (RuntimeException e) {
      LOG.error("Background work failed, and will be tried again.", e);
    }
  }

  /** Starts no further run. */
  void stop() {
    closed.countDown();
    request();
  }

  /** Waits for a run in progress. An interrupt would close the file that it was using. */
  @Override
  public void close() {
    stop();
    ended.join();
  }
}
