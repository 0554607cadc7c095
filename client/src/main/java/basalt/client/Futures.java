package basalt.client;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.wire.client.ClientRuntime;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The plumbing between transports' threads, which must never be held up, and callers' code. */
final class Futures {

  private static final long GRACE_SECONDS = 5;

  private Futures() {}

  /**
   * Waits for a call's result. The call ends itself in time, unless a thread that it needs has
   * died.
   */
  static <T> T await(CompletableFuture<T> call, Duration timeout) {
    try {
      if (!call.isDone()) {
        call.get(
            Math.min(Integer.MAX_VALUE, timeout.toSeconds()) + GRACE_SECONDS, TimeUnit.SECONDS);
      }
    } catch (TimeoutException e) {
      throw ErrorCode.DEADLINE_EXCEEDED.exception(
          "Gave up after %d ms, with no answer. A write may have happened.", timeout.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException e) {
      throw BasaltException.from(e);
    }
    return BasaltException.await(call);
  }

  /** Starts a call, turning a throw into a failed future. */
  static <T> CompletableFuture<T> guard(Supplier<CompletableFuture<T>> call) {
    try {
      return call.get();
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled here.
  static <T> void whenDone(
      CompletableFuture<T> future, Consumer<T> onSuccess, Consumer<BasaltException> onFailure) {
    future.whenComplete(
        (result, failure) -> {
          if (failure == null) {
            onSuccess.accept(result);
          } else {
            onFailure.accept(BasaltException.from(failure));
          }
        });
  }

  /** Returns all the results in order, or the first failure as soon as there is one. */
  static <T> CompletableFuture<List<T>> all(List<CompletableFuture<T>> futures) {
    CompletableFuture<List<T>> all =
        CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
            .thenApply(none -> futures.stream().map(CompletableFuture::join).toList());
    futures.forEach(future -> whenDone(future, result -> {}, all::completeExceptionally));
    return all;
  }

  /** Returns a future for a caller, whose callbacks then cannot run on a transport's thread. */
  static <T> CompletableFuture<T> handOver(ClientRuntime runtime, CompletableFuture<T> inner) {
    CompletableFuture<T> outer = new CompletableFuture<>();
    Executor executor = inner.isDone() ? Runnable::run : runtime.callbacks();
    whenDone(
        inner,
        result -> executor.execute(() -> outer.complete(result)),
        cause -> executor.execute(() -> outer.completeExceptionally(cause)));
    return outer;
  }
}
