package basalt.server.monitor;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.admin.Activity;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.RunningQueries;
import basalt.api.changes.ChangePage;
import basalt.api.transaction.CommitRequest;
import basalt.runtime.Lane;
import basalt.runtime.NodeRuntime;
import basalt.server.request.Handler;
import basalt.server.request.Interceptor;
import basalt.server.request.InternalRequest;
import basalt.server.request.RequestContext;
import basalt.storage.Engine;
import basalt.storage.region.Region;
import basalt.wire.request.Request;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a node's {@link Activity}. It learns of commits, streams' readers and backups as their
 * calls pass. Safe for many threads.
 */
public final class ActivityLog implements Interceptor {
  private final Engine engine;
  private final RunningQueries queries;
  private final RegionRates rates;
  private final Conflicts conflicts;
  private final StreamReaders readers;
  private final BackupCalls backups;

  public ActivityLog(NodeRuntime runtime, Engine engine, Lane upkeep) {
    this.engine = engine;
    queries = new RunningQueries(runtime);
    rates = new RegionRates(runtime.clock());
    conflicts = new Conflicts(runtime.clock());
    readers = new StreamReaders(runtime.clock());
    backups = new BackupCalls(runtime.clock());
    upkeep.every(
        RegionRates.INTERVAL,
        () -> rates.note(engine.regions().stream().map(Region::status).toList()));
  }

  public RunningQueries queries() {
    return queries;
  }

  @Override
  public @Nullable Object intercept(Request<?> request, RequestContext context, Handler next) {
    if (request instanceof InternalRequest.Commit commit) {
      return commit(commit, context, next);
    }
    Object answer = next.handle(request, context);
    if (request instanceof InternalRequest.ReadChanges read
        && read.request().isPresent()
        && answer instanceof ChangePage page) {
      readers.add(context.user(), context.target().table(), page);
    } else if (request instanceof InternalRequest.BackupStep step
        && answer instanceof Bytes bytes) {
      backups.add(context.user(), step.step(), step.argument(), bytes);
    }
    return answer;
  }

  private @Nullable Object commit(
      InternalRequest.Commit commit, RequestContext context, Handler next) {
    try {
      Object answer = next.handle(commit, context);
      if (commit.method() == CommitRequest.Method.COMMIT) {
        conflicts.commits.increment();
      }
      return answer;
    } catch (BasaltException e) {
      if (e.code() == ErrorCode.CONFLICT) {
        conflicts.add(context.user(), context.target().table(), e.getMessage());
      }
      throw e;
    }
  }

  Map<NodeStatus.Figure, Long> figures() {
    return Map.of(
        NodeStatus.Figure.COMMITS, conflicts.commits.sum(),
        NodeStatus.Figure.CONFLICTS, conflicts.refusals.sum());
  }

  /** Takes the regions that are in service. */
  Activity activity(List<NodeStatus.Region> open) {
    return new Activity(
        rates.of(open),
        engine.regions().stream().filter(region -> !region.isOnline()).map(Region::status).toList(),
        queries.list(),
        conflicts.list(),
        readers.list(),
        backups.list());
  }
}
