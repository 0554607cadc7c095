package basalt.server.extension;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the code of one coprocessor on another thread, so that its caller gets an answer or an
 * exception in time whatever the code does. Code that overruns is interrupted. Java has no safe way
 * to stop it if it takes no notice.
 */
final class CoprocessorRunner {
  private static final Logger LOG = LoggerFactory.getLogger(CoprocessorRunner.class);

  /** With this many calls past their time, it gets no more until one ends. */
  private static final int MAX_OVERDUE = 16;

  private static final int MAX_DEPTH = 16;

  /** How many guarded calls the thread is inside. */
  private static final ThreadLocal<Integer> DEPTH = ThreadLocal.withInitial(() -> 0);

  private final String subject;
  private final Executor threads;
  private final BooleanSupplier isStopping;
  private final Duration limit;

  /** The results of the calls that have a thread. One is cancelled once nobody waits for it. */
  private final Map<Thread, Future<?>> running = new ConcurrentHashMap<>();

  private volatile ClassLoader loader = CoprocessorRunner.class.getClassLoader();

  /** Takes what its messages start with, and threads that refuse work rather than queue it. */
  CoprocessorRunner(String subject, Executor threads, BooleanSupplier isStopping, Duration limit) {
    this.isStopping = isStopping;
    this.subject = subject;
    this.threads = threads;
    this.limit = limit;
  }

  /** Sets the context class loader of later calls. */
  void use(ClassLoader codeLoader) {
    loader = codeLoader;
  }

  <T> T call(String what, Callable<T> code) {
    return call(what, limit, code);
  }

  <T> T call(String what, Duration timeout, Callable<T> code) {
    if (DEPTH.get() > 0) {
      // The outermost call is being timed already.
      return runHere(what, code);
    }
    CompletableFuture<T> result = new CompletableFuture<>();
    Future<?> task = start(what, code, result);
    try {
      return result.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw BasaltException.from(e);
    } catch (TimeoutException e) {
      result.cancel(false);
      task.cancel(true);
      LOG.warn("{} has been in {} for over {} ms", subject, what, timeout.toMillis());
      throw failure(what, "took over its " + timeout.toMillis() + " ms", null);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failure(what, "was not waited for, as its caller was interrupted", e);
    }
  }

  /** Starts code that nobody waits for. The future ends when it does, and a failure is logged. */
  @SuppressWarnings("FutureReturnValueIgnored") // It is never cancelled.
  CompletableFuture<Boolean> launch(String what, Runnable code) {
    CompletableFuture<Boolean> ended = new CompletableFuture<>();
    try {
      start(
          what,
          () -> {
            code.run();
            return true;
          },
          ended);
    } catch (BasaltException e) {
      ended.completeExceptionally(e);
    }
    return ended.exceptionally(
        failure -> {
          LOG.warn("{}", BasaltException.from(failure).getMessage());
          return false;
        });
  }

  private <T> Future<?> start(String what, Callable<T> code, CompletableFuture<T> result) {
    if (running.size() >= MAX_OVERDUE
        && running.values().stream().filter(Future::isCancelled).count() >= MAX_OVERDUE) {
      throw failure(
          what, "was not run: " + MAX_OVERDUE + " earlier calls have still not ended", null);
    }
    FutureTask<Boolean> task =
        new FutureTask<>(
            () -> {
              running.put(Thread.currentThread(), result);
              try {
                result.complete(runHere(what, code));
              } catch (RuntimeException | Error e) {
                result.completeExceptionally(e);
              } finally {
                running.remove(Thread.currentThread());
              }
            },
            true);
    try {
      threads.execute(task);
      return task;
    } catch (RejectedExecutionException e) {
      if (isStopping.getAsBoolean()) {
        throw ErrorCode.UNAVAILABLE.exception("The node is stopping.");
      }
      throw failure(
          what, "was not run: no thread is free. Do coprocessors call each other without end?", e);
    }
  }

  private <T> T runHere(String what, Callable<T> code) {
    int depth = DEPTH.get();
    if (depth >= MAX_DEPTH) {
      throw failure(
          what,
          "is " + MAX_DEPTH + " calls deep in coprocessors. Does it observe its own writes?",
          null);
    }
    Thread thread = Thread.currentThread();
    ClassLoader outer = thread.getContextClassLoader();
    DEPTH.set(depth + 1);
    thread.setContextClassLoader(loader);
    try {
      return requireNonNull(code.call(), "it returned null");
    } catch (BasaltException e) {
      throw e;
    } catch (Throwable e) {
      Throwable cause =
          e instanceof InvocationTargetException
                  || e instanceof CompletionException
                  || e instanceof ExceptionInInitializerError
              ? requireNonNullElse(e.getCause(), e)
              : e;
      if (cause instanceof BasaltException known) {
        throw known;
      }
      LOG.debug("{} failed in {}", subject, what, cause);
      StackTraceElement[] stack = cause.getStackTrace();
      throw failure(what, "threw " + cause + (stack.length == 0 ? "" : " at " + stack[0]), cause);
    } finally {
      thread.setContextClassLoader(outer);
      DEPTH.set(depth);
    }
  }

  private BasaltException failure(String what, String complaint, @Nullable Throwable cause) {
    return new BasaltException(
        ErrorCode.COPROCESSOR_FAILED, "%s: %s %.1000s".formatted(subject, what, complaint), cause);
  }
}
