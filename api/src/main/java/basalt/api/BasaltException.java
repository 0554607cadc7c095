package basalt.api;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** Every failure that Basalt reports. The message names the thing, the cause and any remedy. */
public final class BasaltException extends RuntimeException {
  private final ErrorCode code;

  public BasaltException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  /** Classifies any failure: I/O faults may pass, and all that is unexpected is a bug. */
  public static BasaltException from(Throwable failure) {
    if (failure instanceof BasaltException known) {
      return known;
    }
    Throwable cause = failure.getCause();
    if (cause != null
        && (failure instanceof CompletionException
            || failure instanceof ExecutionException
            || failure instanceof UncheckedIOException)) {
      return from(cause);
    }
    if (failure instanceof RejectedExecutionException) {
      return new BasaltException(ErrorCode.OVERLOADED, "No thread is free. Try again.", failure);
    }
    return failure instanceof IOException
        ? new BasaltException(ErrorCode.UNAVAILABLE, "I/O failed: " + failure, failure)
        : new BasaltException(ErrorCode.INTERNAL, "Internal error: " + failure, failure);
  }

  /** Returns the answer of a node whose vital work has died. */
  public static BasaltException stoppedBy(Throwable failure) {
    return new BasaltException(
        ErrorCode.INTERNAL,
        "Basalt has stopped after "
            + failure
            + ". Start or open it again. No write that it acknowledged is lost, and one that it did"
            + " not may have happened.",
        failure);
  }

  /** Waits for the future, and throws its failure as this class. */
  public static <T extends @Nullable Object> T await(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      throw from(e);
    }
  }

  public ErrorCode code() {
    return code;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
