package basalt.wire.client;

import basalt.runtime.Budget;
import basalt.runtime.Clock;
import basalt.runtime.Heap;
import basalt.runtime.Lane;
import basalt.runtime.NodeRuntime;
import basalt.runtime.Randomness;
import basalt.runtime.Scheduler;
import basalt.wire.request.Deadline;
import java.time.Duration;

/**
 * The time, randomness and threads of a client. All clients within one node share one. It needs no
 * closing, since idle threads end.
 *
 * @param steps runs the client's own next steps, which a transport's threads must not
 * @param callbacks runs callers' callbacks, apart so that they cannot stall those steps
 * @param growingRows what scans hold of large rows whose next part is on its way
 */
public record ClientRuntime(
    Clock clock, Randomness random, Lane steps, Lane callbacks, Budget growingRows) {
  private static final int MAX_THREADS = 1024;

  /** For a client whose calls all go over the network. */
  public static ClientRuntime remote() {
    return of(NodeRuntime.system(), Math.max(2, NodeRuntime.CORES));
  }

  /** For the clients within a node, whose steps read and write its regions, and so may block. */
  public static ClientRuntime of(NodeRuntime runtime) {
    return of(runtime, Math.max(8, 2 * NodeRuntime.CORES));
  }

  // A client bounds its own outstanding calls, and a step that was refused would never end.
  private static ClientRuntime of(NodeRuntime runtime, int stepThreads) {
    Scheduler scheduler = runtime.scheduler();
    return new ClientRuntime(
        runtime.clock(),
        runtime.random(),
        scheduler.elasticLane("client-step", stepThreads, MAX_THREADS, Integer.MAX_VALUE, false),
        scheduler.elasticLane(
            "client-callback",
            Math.max(1, NodeRuntime.CORES - 1),
            MAX_THREADS,
            Integer.MAX_VALUE,
            false),
        runtime.memory().forCallers(Heap.MAX_BYTES / 8));
  }

  public Deadline deadlineAfter(Duration timeout) {
    return Deadline.after(clock, timeout);
  }
}
