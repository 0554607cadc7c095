package basalt.simulation.schedule;

import basalt.simulation.agent.Hooks;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.locks.LockSupport;

/** A real thread that runs only when it has the turn. */
final class SimulatedThread implements Hooks.Turn {
  /** Unwinds a thread of a process that has died. Each further wait throws it again. */
  private static final class Killed extends Error {
    Killed() {
      super("The process has died.", null, false, false);
    }
  }

  private static final int MAX_STEPS_BETWEEN_WAITS = 200_000;

  final SimulatedProcess process;

  private final SeededScheduler scheduler;
  private final Thread thread;
  private final int number;
  private boolean isStarted;
  private boolean isWaiting;
  private boolean isParked;
  private boolean hasPermit;
  private boolean isInterruptDue;
  private long waits;
  private int stepsSinceWait;
  private int initializers;

  SimulatedThread(SimulatedProcess process, Thread thread, int number) {
    this.process = process;
    this.scheduler = process.scheduler;
    this.thread = thread;
    this.number = number;

    thread.setUncaughtExceptionHandler(
        (self, cause) -> {
          if (process.isAlive()) {
            scheduler.fail(cause);
          }
        });
  }

  void giveTurn() {
    boolean isNew = !isStarted;
    isStarted = true;
    Hooks.turn = this;
    if (isNew) {
      if (isInterruptDue) {
        isInterruptDue = false;
        thread.interrupt();
      }
      thread.start();
    } else if (thread != Thread.currentThread()) {
      LockSupport.unpark(thread);
    }
  }

  /** Waits until {@link #wake}, or for so long. */
  void await(long nanos) {
    throwIfKilled();
    isWaiting = true;
    stepsSinceWait = 0;
    long wait = ++waits;
    if (nanos != Hooks.FOREVER) {
      scheduler.after(
          nanos,
          () -> {
            if (waits == wait) {
              wake();
            }
          });
    }
    giveUpTurn();
  }

  void wake() {
    if (isWaiting) {
      isWaiting = false;
      scheduler.makeRunnable(this);
    }
  }

  private void giveUpTurn() {
    // A real park would return at once while the thread is interrupted.
    isInterruptDue |= Thread.interrupted();
    scheduler.passTurn();
    while (Hooks.turn != this) {
      LockSupport.park();
    }
    if (isInterruptDue) {
      isInterruptDue = false;
      thread.interrupt();
    }
    throwIfKilled();
  }

  private void throwIfKilled() {
    if (!process.isAlive()) {
      throw new Killed();
    }
  }

  @Override
  public Thread thread() {
    return thread;
  }

  @Override
  public long nanos() {
    return initializers > 0 ? scheduler.nanos() : scheduler.readNanos();
  }

  @Override
  public long millis() {
    return process.millis();
  }

  @Override
  public long random() {
    return initializers > 0 ? 1 : scheduler.random().nextLong();
  }

  @Override
  public int probe() {
    return number * 0x9e3779b9;
  }

  @Override
  public void step() {
    if (initializers > 0) {
      return;
    }
    if (!process.isAlive()) {
      // Its first steps release locks as it unwinds.
      if (++stepsSinceWait > MAX_STEPS_BETWEEN_WAITS) {
        throwIfKilled();
      }
      return;
    }
    if (++stepsSinceWait == MAX_STEPS_BETWEEN_WAITS) {
      scheduler.fail(new AssertionError(thread.getName() + " loops without waiting."));
    }
    if (process.step() || scheduler.isTurnOver()) {
      throwIfKilled();
      long stallNanos = scheduler.nextStallNanos();
      if (stallNanos > 0) {
        await(stallNanos);
      } else {
        scheduler.makeRunnable(this);
        giveUpTurn();
      }
    }
  }

  @Override
  public void park(long nanos) {
    throwIfKilled();
    if (!hasPermit && !thread.isInterrupted()) {
      isParked = true;
      await(nanos);
      isParked = false;
    }
    hasPermit = false;
  }

  @Override
  public void sleep(long nanos) {
    long deadline = scheduler.nanos() + nanos;
    while (scheduler.nanos() < deadline && !thread.isInterrupted()) {
      park(deadline - scheduler.nanos());
    }
  }

  @Override
  public void unpark(Thread other) {
    SimulatedThread target = scheduler.find(other);
    if (target != null) {
      target.permit();
    }
  }

  void permit() {
    hasPermit = true;
    if (isParked) {
      wake();
    }
  }

  @Override
  public void interrupt(Thread other) {
    SimulatedThread target = scheduler.find(other);
    if (target != null) {
      target.isInterruptDue = true;
      target.permit();
    }
  }

  @Override
  public boolean isInterrupted(Thread other) {
    SimulatedThread target = scheduler.find(other);
    return target != null && target.isInterruptDue;
  }

  @Override
  public void start(Thread other) {
    process.add(other);
  }

  @Override
  public void end() {
    process.remove(this);
    scheduler.forget(this);
    scheduler.passTurn();
  }

  @Override
  public void enterMonitor(Object monitor) {
    scheduler.monitors.enter(this, monitor);
  }

  @Override
  public void exitMonitor() {
    scheduler.monitors.exitInnermost(this);
  }

  @Override
  public void waitOn(Object monitor, long nanos) {
    scheduler.monitors.waitOn(this, monitor, nanos);
  }

  @Override
  public void notifyWaiters(Object monitor) {
    scheduler.monitors.notifyWaiters(monitor);
  }

  @Override
  public void addInitializers(int count) {
    initializers += count;
  }

  @Override
  public ScheduledExecutorService delays() {
    return process.delays;
  }
}
