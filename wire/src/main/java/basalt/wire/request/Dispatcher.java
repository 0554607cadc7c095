package basalt.wire.request;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.WriteResult;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers the requests of one caller. Safe for many threads. */
public interface Dispatcher {
  /**
   * Answers a request on this thread. Returns null if {@code mayBlock} is false and the work needs
   * the disk, a lock or much time. It has then changed nothing, though a sink may have received
   * cells.
   */
  <R> @Nullable R call(Request<R> request, Deadline deadline, boolean mayBlock);

  /** Answers a request on this thread, and may block. */
  default <R> R call(Request<R> request, Deadline deadline) {
    return requireNonNull(call(request, deadline, true));
  }

  /**
   * Makes a write whose refusal, like its result, shows only once that is asked for. It may block.
   */
  default Supplier<WriteResult> queue(Request.WriteRows request, Deadline deadline) {
    try {
      return call(request, deadline);
    } catch (BasaltException refusal) {
      return () -> {
        throw refusal;
      };
    }
  }

  WriteGroup startWrites();

  /** Says which threads a request may block. */
  Workload workloadOf(Request<?> request);

  /** Whether the reads and writes of a region are {@link Workload#RELAY}. */
  boolean waitsForOthers(Bytes region);

  Executor executor(Workload workload);

  int scanLeaseMillis();
}
