package basalt.server.dispatch;

import basalt.runtime.Lane;
import basalt.runtime.NodeRuntime;
import basalt.runtime.Scheduler;
import basalt.wire.request.Workload;
import java.util.List;
import java.util.concurrent.Executor;

/** The threads of each {@link Workload}. */
public final class RequestLanes implements AutoCloseable {
  private static final int WORKERS = Math.max(8, 2 * NodeRuntime.CORES);
  private static final int MAX_ENDPOINT_THREADS = 512;
  private static final int MAX_WAITING_CALLS = 4096;

  private final Lane readers;
  private final Lane writers;
  private final Lane endpoints;
  private final Executor indexes;

  public RequestLanes(Scheduler scheduler, Executor indexes) {
    readers = scheduler.lane("reader", WORKERS, MAX_WAITING_CALLS);
    writers = scheduler.lane("writer", WORKERS, MAX_WAITING_CALLS);
    endpoints =
        scheduler.elasticLane(
            "endpoint", WORKERS / 2, MAX_ENDPOINT_THREADS, MAX_WAITING_CALLS, false);
    this.indexes = indexes;
  }

  /**
   * The RPC port has threads of its own for relays. Those in this process run with the endpoints.
   */
  Executor of(Workload workload) {
    return switch (workload) {
      case READ -> readers;
      case WRITE -> writers;
      case RELAY, ENDPOINT -> endpoints;
      case INDEX -> indexes;
    };
  }

  @Override
  public void close() {
    List.of(readers, writers, endpoints).forEach(Lane::close);
  }
}
