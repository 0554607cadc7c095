package basalt.server.control;

import basalt.api.BasaltException;
import basalt.storage.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one task on its own thread: soon after it is asked for, and at intervals regardless. */
final class Chores implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Chores.class);
  private static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** After a run the thread rests this many times as long, so that changes get their turn. */
  private static final int REST_FACTOR = 4;

  private final Semaphore requests = new Semaphore(0);
  private final CountDownLatch closed = new CountDownLatch(1);
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  void start(Runnable task) {
    Threads.named("master").newThread(() -> loop(task)).start();
  }

  /** Never blocks. Requests made while the task runs become one more run. */
  void request() {
    requests.release();
  }

  private void loop(Runnable task) {
    try {
      while (closed.getCount() > 0) {
        long startNanos = System.nanoTime();
        runOnce(task);
        long restNanos = Math.min(REST_FACTOR * (System.nanoTime() - startNanos), INTERVAL_NANOS);
        if (!closed.await(restNanos, TimeUnit.NANOSECONDS)
            && requests.tryAcquire(INTERVAL_NANOS, TimeUnit.NANOSECONDS)) {
          requests.drainPermits();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      ended.complete(true);
    }
  }

  private static void runOnce(Runnable task) {
    try {
      task.run();
    } catch (BasaltException e) {
      LOG.warn("Background work failed, and will be tried again. {}", e.getMessage());
    } catch (RuntimeException e) {
      LOG.error("Background work failed, and will be tried again.", e);
    }
  }

  /** Waits for a run in progress. An interrupt would close the file that it was using. */
  @Override
  public void close() {
    closed.countDown();
    request();
    ended.join();
  }
}
