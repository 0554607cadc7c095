package basalt.client;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.wire.client.ClientRuntime;
import basalt.wire.request.Deadline;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Repeats attempts whose failure may pass, with growing pauses, until their deadline. */
final class Retries {
  private static final long FIRST_PAUSE_MILLIS = 4;
  private static final long LONGEST_PAUSE_MILLIS = 250;

  /** No pause is longer than needed to leave this much for a last attempt. */
  private static final long LAST_ATTEMPT_MILLIS = 2;

  private Retries() {}

  static <T> CompletableFuture<T> run(
      ClientRuntime runtime, Deadline deadline, Supplier<CompletableFuture<T>> attempt) {
    CompletableFuture<T> result = new CompletableFuture<>();
    run(runtime, deadline, attempt, result, 0);
    return result;
  }

  private static <T> void run(
      ClientRuntime runtime,
      Deadline deadline,
      Supplier<CompletableFuture<T>> attempt,
      CompletableFuture<T> result,
      int failures) {
    Futures.whenDone(
        Futures.guard(attempt),
        result::complete,
        cause -> {
          if (!retry(
              runtime,
              deadline,
              cause,
              failures,
              () -> run(runtime, deadline, attempt, result, failures + 1))) {
            result.completeExceptionally(giveUp(deadline, cause));
          }
        });
  }

  /**
   * Schedules another attempt, on a thread that may block. Returns false if there is to be none.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // It is never cancelled.
  static boolean retry(
      ClientRuntime runtime,
      Deadline deadline,
      BasaltException cause,
      int earlierFailures,
      Runnable attempt) {
    long spareMillis = deadline.remainingMillis() - LAST_ATTEMPT_MILLIS;
    if (!cause.code().isRetriable() || spareMillis <= 0) {
      return false;
    }
    long ceiling =
        Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(earlierFailures, Short.SIZE));
    long pauseMillis =
        cause.code() == ErrorCode.REPLY_FULL
            ? 0
            : Math.min(spareMillis, runtime.random().nextLong(ceiling / 2, ceiling));
    runtime.steps().after(Duration.ofMillis(pauseMillis), attempt);
    return true;
  }

  /** Returns what to tell the caller when a failure is not retried. */
  static BasaltException giveUp(Deadline deadline, BasaltException cause) {
    return cause.code().isRetriable()
        ? new BasaltException(
            ErrorCode.DEADLINE_EXCEEDED,
            "Gave up after " + deadline.timeout().toMillis() + " ms. " + cause.getMessage(),
            cause)
        : cause;
  }
}
