package basalt.server.monitor;

import basalt.api.Bytes;
import basalt.api.admin.NodeStatus;
import basalt.runtime.Clock;
import basalt.server.request.CallWrites;
import basalt.server.request.Handler;
import basalt.server.request.Interceptor;
import basalt.server.request.RequestContext;
import basalt.wire.request.Request;
import org.jspecify.annotations.Nullable;

/** Times requests. An attempt that would have blocked is none: it is made again. */
public final class TimingInterceptor implements Interceptor {
  private final RequestTimes times;
  private final ActivityLog activity;
  private final Clock clock;

  /** The writes of one call, which all end with its commit. */
  private final class TimedWrites implements Runnable {
    private final long startNanos = clock.nanos();
    private Bytes firstRegion = Bytes.EMPTY;
    private Bytes firstRow = Bytes.EMPTY;
    private int count;

    void add(Request.WriteRows write) {
      if (count == 0 && !write.write().mutations().isEmpty()) {
        firstRegion = write.region();
        firstRow = write.write().mutations().get(0).row();
      }
      count += Math.max(1, write.write().mutations().size());
    }

    @Override
    public void run() {
      if (count > 0) {
        times.add(NodeStatus.Operation.WRITE, firstRegion, firstRow, count, startNanos);
      }
    }
  }

  public TimingInterceptor(RequestTimes times, ActivityLog activity, Clock clock) {
    this.activity = activity;
    this.times = times;
    this.clock = clock;
  }

  @Override
  public @Nullable Object intercept(Request<?> request, RequestContext context, Handler next) {
    if (request instanceof Request.GetRow get) {
      return time(NodeStatus.Operation.GET, get.get().row(), request, context, next);
    } else if (request instanceof Request.WriteRows write) {
      return write(write, context, next);
    } else if (request instanceof Request.OpenScan open) {
      return time(NodeStatus.Operation.SCAN, open.scan().range().start(), request, context, next);
    } else if (request instanceof Request.NextPage) {
      return time(NodeStatus.Operation.SCAN, context.scan().startRow(), request, context, next);
    } else if (request instanceof Request.CallEndpoint || request instanceof Request.Internal) {
      // Only these concern the log, so gets and writes need not pass it.
      return time(
          NodeStatus.Operation.ENDPOINT, Bytes.EMPTY, request, context, activity.before(next));
    }
    return next.handle(request, context);
  }

  private @Nullable Object time(
      NodeStatus.Operation operation,
      Bytes row,
      Request<?> request,
      RequestContext context,
      Handler next) {
    long startNanos = clock.nanos();
    boolean hasEnded = true;
    try {
      Object answer = next.handle(request, context);
      hasEnded = answer != null;
      return answer;
    } finally {
      if (hasEnded) {
        times.add(operation, context.target().name(), row, 1, startNanos);
      }
    }
  }

  private @Nullable Object write(Request.WriteRows write, RequestContext context, Handler next) {
    CallWrites group = CallWrites.of(write);
    TimedWrites timed = group.listener() instanceof TimedWrites begun ? begun : new TimedWrites();
    group.setListener(timed);
    Object outcome = next.handle(write, context);
    if (outcome != null) {
      timed.add(write);
    }
    return outcome;
  }
}
