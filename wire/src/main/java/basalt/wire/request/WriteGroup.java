package basalt.wire.request;

import basalt.api.BasaltException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes that are answered together, and share one sync. One thread at a time. Once a write fails
 * for a passing reason, so do later ones to its region, so that retries keep their order.
 */
public interface WriteGroup {
  /** Calls back, briefly and on any thread, once the results may be passed on or have failed. */
  void finish(Consumer<@Nullable BasaltException> callback);

  /** The same, as a future. */
  default CompletableFuture<Boolean> finish() {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    finish(
        failure -> {
          if (failure == null) {
            done.complete(true);
          } else {
            done.completeExceptionally(failure);
          }
        });
    return done;
  }
}
