package basalt.client;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.wire.client.Deadline;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Repeats attempts whose failure may pass, with growing pauses, until their deadline. */
final class Retries {
  private static final long FIRST_PAUSE_MILLIS = 4;
  private static final long LONGEST_PAUSE_MILLIS = 250;

  /** No pause is longer than needed to leave this much for a last attempt. */
  private static final long LAST_ATTEMPT_MILLIS = 2;

  private Retries() {}

  static <T> CompletableFuture<T> run(Deadline deadline, Supplier<CompletableFuture<T>> attempt) {
    CompletableFuture<T> result = new CompletableFuture<>();
    run(deadline, attempt, result, 0);
    return result;
  }

  private static <T> void run(
      Deadline deadline,
      Supplier<CompletableFuture<T>> attempt,
      CompletableFuture<T> result,
      int failures) {
    Futures.whenDone(
        Futures.guard(attempt),
        result::complete,
        cause -> {
          if (!retry(
              deadline, cause, failures, () -> run(deadline, attempt, result, failures + 1))) {
            result.completeExceptionally(giveUp(deadline, cause));
          }
        });
  }

  /**
   * Schedules another attempt, on a thread that may block. Returns false if there is to be none.
   */
  static boolean retry(
      Deadline deadline, BasaltException cause, int earlierFailures, Runnable attempt) {
    long spareMillis = deadline.remainingMillis() - LAST_ATTEMPT_MILLIS;
    if (!cause.code().isRetriable() || spareMillis <= 0) {
      return false;
    }
    long ceiling =
        Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(earlierFailures, Short.SIZE));
    long pauseMillis =
        cause.code() == ErrorCode.REPLY_FULL
            ? 0
            : Math.min(spareMillis, ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling));
    CompletableFuture.delayedExecutor(pauseMillis, TimeUnit.MILLISECONDS, Futures.STEPS)
        .execute(attempt);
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
