package basalt.simulation.schedule;

import basalt.simulation.agent.Hooks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Runs real threads one at a time, in an order that a seed decides. Time is simulated: when every
 * thread waits, it jumps to the next timer. Only the thread whose turn it is may call this class,
 * so nothing in a simulation needs a lock. A JVM runs one simulation at a time.
 */
public final class SeededScheduler {
  private static final long TURN_NANOS = 2000;
  private static final long READING_NANOS = 50;
  private static final long MAX_NANOS = TimeUnit.HOURS.toNanos(1);
  private static final long MAX_TURNS = 20_000_000;

  /** In real time. Only a thread that waits where the agent cannot see keeps its turn so long. */
  private static final long STUCK_NANOS = TimeUnit.SECONDS.toNanos(120);

  private record Timer(long atNanos, long number, Runnable action) implements Comparable<Timer> {
    @Override
    public int compareTo(Timer other) {
      return atNanos == other.atNanos
          ? Long.compare(number, other.number)
          : Long.compare(atNanos, other.atNanos);
    }
  }

  final Monitors monitors = new Monitors();

  private final SplittableRandom random;
  private final Trace trace = new Trace(this::nanos);
  private final Thread caller = Thread.currentThread();
  private final PriorityQueue<Timer> timers = new PriorityQueue<>();
  private final List<SimulatedThread> runnable = new ArrayList<>();
  private final List<SimulatedProcess> processes = new ArrayList<>();

  private final Map<Long, SimulatedThread> threads = new HashMap<>();

  private final int meanStepsPerTurn;
  private LongSupplier stallNanos = () -> 0;
  private long nanos;
  private long timersSet;
  private int threadsMade;
  private int stepsLeft;
  private long turns;
  private boolean isEnding;
  private Throwable failure;
  private volatile boolean hasEnded;

  public SeededScheduler(long seed) {
    random = new SplittableRandom(seed);
    meanStepsPerTurn = 32 << 2 * random.nextInt(4);
  }

  /** Returns the scheduler of the calling thread, or null. */
  public static SeededScheduler current() {
    return Hooks.turn instanceof SimulatedThread own && own.thread() == Thread.currentThread()
        ? own.process.scheduler
        : null;
  }

  /** Runs the task until it ends or anything {@link #fail fails}, then ends every thread. */
  public void run(Runnable task) {

    newProcess("test")
        .start(
            "main",
            () -> {
              task.run();
              end();
            });
    passTurn();
    for (long seen = -1; !hasEnded; ) {
      long before = System.nanoTime();
      LockSupport.parkNanos(STUCK_NANOS);
      if (!hasEnded && seen == turns && System.nanoTime() - before >= STUCK_NANOS) {
        Thread stuck = Hooks.turn.thread();
        throw new IllegalStateException(
            stuck.getName() + " keeps its turn, at " + Arrays.toString(stuck.getStackTrace()));
      }
      seen = turns;
    }
  }

  /** Ends the simulation. The first failure counts. */
  public void fail(Throwable cause) {
    if (!isEnding) {
      failure = cause;
      trace.add("FAILED: " + cause);
      trace.close();
      processes.forEach(process -> process.addStacksTo(trace));
      end();
    }
  }

  /** Returns null if there was none. */
  public Throwable failure() {
    return failure;
  }

  private void end() {
    isEnding = true;
    trace.close();
    processes.forEach(SimulatedProcess::kill);
  }

  public SimulatedProcess newProcess(String name) {
    SimulatedProcess process = new SimulatedProcess(this, name);
    processes.add(process);
    if (isEnding) {
      process.kill();
    }
    return process;
  }

  /** Returns the process of the calling thread. */
  public SimulatedProcess process() {
    return own().process;
  }

  public SplittableRandom random() {
    return random;
  }

  public Trace trace() {
    return trace;
  }

  public long nanos() {
    return nanos;
  }

  /** Reading takes time, so that a loop which waits for a moment without parking ends. */
  long readNanos() {
    return nanos += READING_NANOS;
  }

  /** Runs the action between two turns. It must not wait, nor call Basalt's code. */
  public void after(long delayNanos, Runnable action) {
    timers.add(new Timer(nanos + Math.min(delayNanos, MAX_NANOS), timersSet++, action));
  }

  /** Holds the calling thread up, whatever tries to wake it. */
  public void sleep(long delayNanos) {
    own().await(delayNanos);
  }

  /** Returns whether the condition came to hold in time. */
  public boolean await(Duration patience, BooleanSupplier condition) {
    long deadline = nanos + patience.toNanos();
    for (long pause = 1_000_000; !condition.getAsBoolean(); pause += pause / 2) {
      if (nanos > deadline) {
        return false;
      }
      sleep(Math.min(pause, 500_000_000));
    }
    return true;
  }

  private static SimulatedThread own() {
    return (SimulatedThread) Hooks.turn;
  }

  SimulatedThread register(SimulatedProcess process, Thread thread) {
    SimulatedThread made = new SimulatedThread(process, thread, ++threadsMade);
    threads.put(thread.getId(), made);
    return made;
  }

  SimulatedThread find(Thread thread) {
    return threads.get(thread.getId());
  }

  void forget(SimulatedThread ended) {
    threads.remove(ended.thread().getId());
  }

  void makeRunnable(SimulatedThread thread) {
    runnable.add(thread);
  }

  /** Has the supplier decide how long a thread stands still when its turn is cut short. */
  public void setStalls(LongSupplier nanosOrZero) {
    stallNanos = nanosOrZero;
  }

  long nextStallNanos() {
    return stallNanos.getAsLong();
  }

  /** Counts a step, and returns whether it ends the turn. */
  boolean isTurnOver() {
    return --stepsLeft < 0;
  }

  /** Gives the turn to a thread that can run, which may be the calling one. */
  void passTurn() {
    nanos += TURN_NANOS;
    if (++turns > MAX_TURNS || nanos > MAX_NANOS) {
      fail(new AssertionError("The simulation does not end."));
    }
    SimulatedThread next = pick();
    if (next == null) {
      Hooks.turn = null;

      hasEnded = true;
      LockSupport.unpark(caller);
      return;
    }
    stepsLeft = random.nextInt(2 * meanStepsPerTurn);
    trace.mix(nanos + next.probe());
    next.giveTurn();
  }

  /** Returns null once every thread has ended. */
  private SimulatedThread pick() {
    while (true) {
      while (!isEnding && !timers.isEmpty() && timers.peek().atNanos() <= nanos) {
        try {
          timers.poll().action().run();
        } catch (RuntimeException | Error e) {
          fail(e);
        }
      }
      if (!runnable.isEmpty()) {
        SimulatedThread next = runnable.remove(random.nextInt(runnable.size()));
        if (next.process.admits(next)) {
          return next;
        }
      } else if (isEnding) {
        return null;
      } else if (timers.isEmpty()) {
        fail(new AssertionError("Every thread waits for another."));
      } else {
        nanos = timers.peek().atNanos();
      }
    }
  }
}
