package basalt.storage;

import basalt.storage.compaction.CoreShare;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Background work on threads. */
final class ThreadWorkers implements Workers {
  private static final Logger LOG = LoggerFactory.getLogger(ThreadWorkers.class);

  /** Two, so that one long flush or compaction does not hold up all others. */
  private static final int THREADS = Math.max(2, CoreShare.CORES);

  private final ExecutorService log = Executors.newSingleThreadExecutor(Threads.named("log"));
  private final ExecutorService flushes =
      Executors.newFixedThreadPool(THREADS, Threads.named("flush"));
  private final ExecutorService compactions =
      Executors.newFixedThreadPool(THREADS, Threads.named("compaction"));
  private final ExecutorService backlogs =
      Executors.newFixedThreadPool(CoreShare.CORES, Threads.named("backlog"));
  private final ScheduledExecutorService ticks =
      Executors.newSingleThreadScheduledExecutor(Threads.named("tick"));
  private final AtomicInteger unfinished = new AtomicInteger(1);
  private final CompletableFuture<Boolean> finished = new CompletableFuture<>();

  @Override
  public Executor log() {
    return counting(log);
  }

  @Override
  public Executor flushes() {
    return counting(flushes);
  }

  @Override
  public Executor compactions() {
    return counting(compactions);
  }

  @Override
  public Executor backlogs() {
    return counting(backlogs);
  }

  @Override
  public void onEveryTick(Runnable task) {
    Threads.repeat(ticks, TICK_MILLIS, () -> counting(Runnable::run).execute(task));
  }

  @Override
  public void close() {
    ticks.shutdown();
    leave();
    finished.join();
    List.of(log, flushes, compactions, backlogs).forEach(ExecutorService::shutdown);
  }

  private Executor counting(Executor threads) {
    return task -> {
      if (unfinished.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
        return;
      }
      threads.execute(
          () -> {
            try {
              task.run();
            } catch (RuntimeException | Error e) {
              LOG.error("Background work failed", e);
            } finally {
              leave();
            }
          });
    };
  }

  private void leave() {
    if (unfinished.decrementAndGet() == 0) {
      finished.complete(true);
    }
  }
}
