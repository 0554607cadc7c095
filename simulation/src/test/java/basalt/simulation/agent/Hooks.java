package basalt.simulation.agent;

import java.security.SecureRandom;
import java.util.UUID;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * What rewritten code calls in place of the JDK. On a thread that is not simulated, each method
 * does what the JDK would. It is on the boot class path, so it can name no other class of ours.
 */
public final class Hooks {
  public static final long FOREVER = Long.MAX_VALUE;

  private static final long HEAP_BYTES = 128 << 20;

  /** The simulated thread whose turn it is. */
  public interface Turn {
    Thread thread();

    long nanos();

    long millis();

    long random();

    /** Returns a number that is fixed for this thread, and never 0. */
    int probe();

    /** Marks a place where another thread may get a turn. */
    void step();

    void park(long nanos);

    void sleep(long nanos);

    void unpark(Thread other);

    void interrupt(Thread other);

    boolean isInterrupted(Thread other);

    void start(Thread other);

    void end();

    void enterMonitor(Object monitor);

    void exitMonitor();

    void waitOn(Object monitor, long nanos);

    void notifyWaiters(Object monitor);

    /** Counts the class initializers under way. They run once in a JVM, so they take no steps. */
    void addInitializers(int count);

    /** Returns the timer of CompletableFuture, of which each process needs its own. */
    ScheduledExecutorService delays();
  }

  /** Null between simulations. */
  public static volatile Turn turn;

  private static ScheduledExecutorService realDelays;

  private Hooks() {}

  /** Returns null unless the calling thread is simulated. */
  private static Turn own() {
    Turn current = turn;
    return current != null && current.thread() == Thread.currentThread() ? current : null;
  }

  public static long nanoTime() {
    Turn own = own();
    return own == null ? System.nanoTime() : own.nanos();
  }

  public static long currentTimeMillis() {
    Turn own = own();
    return own == null ? System.currentTimeMillis() : own.millis();
  }

  public static void step() {
    Turn own = own();
    if (own != null) {
      own.step();
    }
  }

  public static void park() {
    Turn own = own();
    if (own == null) {
      LockSupport.park();
    } else {
      own.park(FOREVER);
    }
  }

  public static void park(Object blocker) {
    park();
  }

  public static void parkNanos(long nanos) {
    Turn own = own();
    if (own == null) {
      LockSupport.parkNanos(nanos);
    } else if (nanos > 0) {
      own.park(nanos);
    }
  }

  public static void parkNanos(Object blocker, long nanos) {
    parkNanos(nanos);
  }

  public static void parkUntil(long millis) {
    parkNanos(TimeUnit.MILLISECONDS.toNanos(millis - currentTimeMillis()));
  }

  public static void parkUntil(Object blocker, long millis) {
    parkUntil(millis);
  }

  public static void unpark(Thread thread) {
    Turn own = own();
    if (own == null) {
      LockSupport.unpark(thread);
    } else if (thread != null) {
      own.unpark(thread);
    }
  }

  public static void sleep(long millis) throws InterruptedException {
    sleep(millis, 0);
  }

  public static void sleep(long millis, int nanos) throws InterruptedException {
    Turn own = own();
    if (own == null) {
      Thread.sleep(millis, nanos);
    } else {
      own.sleep(TimeUnit.MILLISECONDS.toNanos(millis) + nanos);
      throwIfInterrupted();
    }
  }

  public static void start(Thread thread) {
    Turn own = own();
    if (own == null) {
      thread.start();
    } else {
      own.start(thread);
    }
  }

  public static void interrupt(Thread thread) {
    Turn own = own();
    if (own == null || thread == own.thread()) {
      thread.interrupt();
    } else {
      own.interrupt(thread);
    }
  }

  public static boolean isInterrupted(Thread thread) {
    Turn own = own();
    return own == null || thread == own.thread()
        ? thread.isInterrupted()
        : own.isInterrupted(thread);
  }

  public static void threadEnds() {
    Turn own = own();
    if (own != null) {
      own.end();
    }
  }

  public static void enterMonitor(Object monitor) {
    Turn own = own();
    if (own != null) {
      own.enterMonitor(monitor);
    }
  }

  public static void exitMonitor() {
    Turn own = own();
    if (own != null) {
      own.exitMonitor();
    }
  }

  public static void waitOn(Object monitor) throws InterruptedException {
    waitOn(monitor, 0);
  }

  public static void waitOn(Object monitor, long millis) throws InterruptedException {
    own().waitOn(monitor, millis == 0 ? FOREVER : TimeUnit.MILLISECONDS.toNanos(millis));
    throwIfInterrupted();
  }

  public static void notifyWaiters(Object monitor) {
    Turn own = own();
    if (own != null) {
      own.notifyWaiters(monitor);
    }
  }

  public static void addInitializers(int count) {
    Turn own = own();
    if (own != null) {
      own.addInitializers(count);
    }
  }

  public static long nextSeed(long real) {
    Turn own = own();
    return own == null ? real : own.random();
  }

  public static int getProbe(int real) {
    Turn own = own();
    return own == null ? real : own.probe();
  }

  public static long nextLong(SecureRandom random) {
    Turn own = own();
    return own == null ? random.nextLong() : own.random();
  }

  public static UUID randomUuid() {
    Turn own = own();
    return own == null ? UUID.randomUUID() : new UUID(own.random(), own.random());
  }

  public static long heapBytes(Runtime runtime) {
    return HEAP_BYTES;
  }

  public static ScheduledFuture<?> delay(Runnable task, long delay, TimeUnit unit) {
    Turn own = own();
    return (own == null ? realDelays() : own.delays()).schedule(task, delay, unit);
  }

  private static synchronized ScheduledExecutorService realDelays() {
    if (realDelays == null) {
      realDelays = newDelays();
    }
    return realDelays;
  }

  public static ScheduledExecutorService newDelays() {
    return new ScheduledThreadPoolExecutor(
        1,
        task -> {
          Thread thread = new Thread(task, "delays");
          thread.setDaemon(true);
          return thread;
        });
  }

  private static void throwIfInterrupted() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }
}
