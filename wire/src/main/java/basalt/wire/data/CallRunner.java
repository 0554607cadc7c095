package basalt.wire.data;

import basalt.api.Bytes;
import basalt.api.Mutation;
import basalt.api.WriteResult;
import basalt.runtime.Clock;
import basalt.wire.request.Deadline;
import basalt.wire.request.Dispatcher;
import basalt.wire.request.Request;
import basalt.wire.request.Workload;
import basalt.wire.rpc.Call;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands the requests of a service's calls to its dispatcher, and chooses their threads. */
record CallRunner(Dispatcher dispatcher, Executor relays, Clock clock) {
  private static final Duration NO_TIMEOUT = Duration.ofHours(1);

  Deadline deadlineOf(Call call) {
    return Deadline.after(
        clock, call.timeoutMillis() > 0 ? Duration.ofMillis(call.timeoutMillis()) : NO_TIMEOUT);
  }

  /**
   * Returns the outcome of a write, or null if it would have had to block. An append's reply can be
   * large, and must not be refused once the write is done.
   */
  @Nullable Supplier<WriteResult> write(
      Call call, Request.WriteRows request, Deadline deadline, boolean mayBlock) {
    for (Mutation mutation : request.write().mutations()) {
      if (mutation.kind() == Mutation.Kind.APPEND && !call.findsRoomForLargeReply()) {
        return null;
      }
    }
    return dispatcher.call(request, deadline, mayBlock);
  }

  Executor executor(Workload workload) {
    return workload == Workload.RELAY ? relays : dispatcher.executor(workload);
  }

  Executor executorOf(Request<?> request) {
    return executor(dispatcher.workloadOf(request));
  }

  /** Takes what the work would be for a region that waits for no other. */
  Executor executorOf(Bytes region, Workload usual) {
    return executor(dispatcher.waitsForOthers(region) ? Workload.RELAY : usual);
  }
}
