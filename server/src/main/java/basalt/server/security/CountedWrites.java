package basalt.server.security;

import basalt.api.Bytes;
import basalt.wire.request.Deadline;
import basalt.wire.request.Dispatcher;
import basalt.wire.request.Request;
import basalt.wire.request.Workload;
import basalt.wire.request.WriteGroup;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the writes of a batch apart while there are quotas, which count each as a request. A batch
 * joins its writes only where that need not block.
 */
public record CountedWrites(Dispatcher next, QuotaInterceptor quota) implements Dispatcher {
  @Override
  public <R> @Nullable R call(Request<R> request, Deadline deadline, boolean mayBlock) {
    boolean mayBeJoined =
        !mayBlock
            && request instanceof Request.WriteRows write
            && write.write().mutations().size() > 1;
    return mayBeJoined && quota.applies() ? null : next.call(request, deadline, mayBlock);
  }

  @Override
  public WriteGroup startWrites() {
    return next.startWrites();
  }

  @Override
  public Workload workloadOf(Request<?> request) {
    return next.workloadOf(request);
  }

  @Override
  public boolean waitsForOthers(Bytes region) {
    return next.waitsForOthers(region);
  }

  @Override
  public Executor executor(Workload workload) {
    return next.executor(workload);
  }

  @Override
  public int scanLeaseMillis() {
    return next.scanLeaseMillis();
  }
}
