package basalt.storage;

import basalt.runtime.Lane;
import basalt.runtime.Scheduler;
import basalt.storage.compaction.CoreShare;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Background work on the scheduler's lanes. All of it is vital: writers and callers wait for it.
 */
final class LaneWorkers implements Workers {
  /** Two, so that one long flush or compaction does not hold up all others. */
  private static final int THREADS = Math.max(2, CoreShare.CORES);

  private final Scheduler scheduler;
  private final Lane log;
  private final Lane flushes;
  private final Lane compactions;
  private final Lane backlogs;
  private final List<Lane> ticks = new ArrayList<>();
  private boolean isClosing;
  private final AtomicInteger unfinished = new AtomicInteger(1);
  private final CompletableFuture<Boolean> finished = new CompletableFuture<>();

  LaneWorkers(Scheduler scheduler) {
    this.scheduler = scheduler;
    log = scheduler.vitalLane("log", 1);
    flushes = scheduler.vitalLane("flush", THREADS);
    compactions = scheduler.vitalLane("compaction", THREADS);
    backlogs = scheduler.vitalLane("backlog", CoreShare.CORES);
  }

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
  public void onEveryTick(String job, Runnable task) {
    Lane lane = scheduler.lane(job, 1);
    ticks.add(lane);
    lane.every(TICK, () -> counting(Runnable::run).execute(task));
  }

  @Override
  public void close() {
    List<Lane> lanes = List.of(log, flushes, compactions, backlogs);
    ticks.forEach(Lane::close);
    if (scheduler.failure().isPresent() && !finished.isDone()) {
      // A full heap may have left a lane with tasks and no thread.
      lanes.forEach(lane -> lane.execute(() -> {}));
    }
    if (!isClosing) {
      isClosing = true;
      leave();
    }
    finished.join();
    lanes.forEach(Lane::close);
  }

  private Executor counting(Executor threads) {
    return task -> {
      AtomicBoolean isClaimed = new AtomicBoolean();
      Runnable counted =
          () -> {
            if (!isClaimed.getAndSet(true)) {
              try {
                task.run();
              } finally {
                leave();
              }
            }
          };
      if (unfinished.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
        return;
      }
      try {
        threads.execute(counted);
      } catch (Error e) {
        // It may be in the queue all the same.
        if (!isClaimed.getAndSet(true)) {
          leave();
        }
        throw e;
      }
    };
  }

  private void leave() {
    if (unfinished.decrementAndGet() == 0) {
      finished.complete(true);
    }
  }
}
