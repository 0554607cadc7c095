package basalt.simulation.schedule;

import basalt.simulation.agent.Hooks;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Threads that pause and die together. A thread belongs to the process of the one that made it. */
public final class SimulatedProcess {
  private static final long FIRST_MILLIS = 1_700_000_000_000L;

  final SeededScheduler scheduler;
  final ScheduledExecutorService delays = Hooks.newDelays();

  private final String name;
  private final List<SimulatedThread> threads = new ArrayList<>();
  private final List<SimulatedThread> held = new ArrayList<>();
  private final Deque<SimulatedThread> idleWorkers = new ArrayDeque<>();
  private final Deque<Runnable> tasks = new ArrayDeque<>();

  private LongSupplier clockOffsetMillis = () -> 0;
  private Consumer<Throwable> onLogged = cause -> {};
  private boolean isAlive = true;
  private int pauses;
  private int stepsUntilTrigger;
  private Runnable trigger;

  SimulatedProcess(SeededScheduler scheduler, String name) {
    this.scheduler = scheduler;
    this.name = name;
  }

  public void start(String job, Runnable task) {
    Thread thread = new Thread(task, job);
    thread.setDaemon(true);
    add(thread);
  }

  /** Runs the task on an idle thread of this process, or on a new one. */
  public void execute(Runnable task) {
    tasks.add(task);
    if (idleWorkers.isEmpty()) {
      start("worker", this::work);
    } else {
      idleWorkers.pop().wake();
    }
  }

  private void work() {
    SimulatedThread own = (SimulatedThread) Hooks.turn;
    while (isAlive) {
      tasks.remove().run();
      idleWorkers.push(own);
      own.await(Hooks.FOREVER);
    }
  }

  /** Ends its threads wherever they are. They unwind, but can no longer wait for anything. */
  public void kill() {
    isAlive = false;
    releaseHeld();
    threads.forEach(SimulatedThread::wake);
  }

  public boolean isAlive() {
    return isAlive;
  }

  /** Gives its threads no turn for so long. */
  public void pause(long nanos) {
    pauses++;
    scheduler.after(
        nanos,
        () -> {
          pauses--;
          releaseHeld();
        });
  }

  /** Runs the action in the middle of whichever of its threads takes that many more steps. */
  public void afterSteps(int steps, Runnable action) {
    stepsUntilTrigger = steps + 1;
    trigger = action;
  }

  /** Has the listener told of each exception that one of its threads logs. */
  public void onLogged(Consumer<Throwable> listener) {
    onLogged = listener;
  }

  public void logged(Throwable cause) {
    onLogged.accept(cause);
  }

  public void setClockOffset(LongSupplier millis) {
    clockOffsetMillis = millis;
  }

  /** Returns its time of day. */
  public long millis() {
    return FIRST_MILLIS
        + TimeUnit.NANOSECONDS.toMillis(scheduler.nanos())
        + clockOffsetMillis.getAsLong();
  }

  /** Returns whether the step has triggered an action. */
  boolean step() {
    if (stepsUntilTrigger == 0 || --stepsUntilTrigger > 0) {
      return false;
    }
    trigger.run();
    return true;
  }

  void add(Thread thread) {
    if (isAlive) {
      SimulatedThread added = scheduler.register(this, thread);
      threads.add(added);
      scheduler.makeRunnable(added);
    }
  }

  void remove(SimulatedThread ended) {
    threads.remove(ended);
  }

  /** Returns whether the thread may run now. If not, it is runnable again after the pause. */
  boolean admits(SimulatedThread thread) {
    if (isAlive && pauses > 0) {
      held.add(thread);
      return false;
    }
    return true;
  }

  void addStacksTo(Trace trace) {
    threads.stream()
        .map(SimulatedThread::thread)
        .forEach(one -> trace.addStack(name + " " + one.getName(), one.getStackTrace()));
  }

  private void releaseHeld() {
    held.forEach(scheduler::makeRunnable);
    held.clear();
  }

  @Override
  public String toString() {
    return name;
  }
}
