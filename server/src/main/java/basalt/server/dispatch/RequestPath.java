package basalt.server.dispatch;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.runtime.NodeRuntime;
import basalt.runtime.WouldBlock;
import basalt.server.data.BulkLoads;
import basalt.server.data.Reads;
import basalt.server.data.ScanOrigin;
import basalt.server.data.StagedLoads;
import basalt.server.data.StoredWrites;
import basalt.server.data.Target;
import basalt.server.extension.CoprocessorRegistry;
import basalt.server.extension.EndpointCalls;
import basalt.server.extension.HbaseRegions;
import basalt.server.extension.ObserverInterceptor;
import basalt.server.monitor.TimingInterceptor;
import basalt.server.node.HostedRegions;
import basalt.server.request.CallWrites;
import basalt.server.request.Handler;
import basalt.server.request.Interceptor;
import basalt.server.request.InternalCalls;
import basalt.server.request.InternalRequest;
import basalt.server.request.RequestContext;
import basalt.server.request.Restrictions;
import basalt.server.security.AccessInterceptor;
import basalt.server.security.Logins;
import basalt.server.security.QuotaInterceptor;
import basalt.server.transaction.TransactionService;
import basalt.wire.request.Deadline;
import basalt.wire.request.Dispatcher;
import basalt.wire.request.Request;
import basalt.wire.request.Workload;
import basalt.wire.request.WriteGroup;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one way from a node's ports to its data. Safe for many threads.
 *
 * <pre>
 * port -&gt; request -&gt; access -&gt; quota -&gt; timing -&gt; observers -&gt; handler
 * </pre>
 *
 * <p>A request meets only the interceptors that its user and table need. On a node without
 * authentication or quotas, one to a table without coprocessors is only timed.
 */
public final class RequestPath {
  /** The parts of a node that its requests use. */
  public record Parts(
      String address,
      HostedRegions hosted,
      Reads reads,
      Supplier<StoredWrites> commits,
      StagedLoads staging,
      BulkLoads bulkLoads,
      TransactionService transactions,
      CoprocessorRegistry coprocessors,
      HbaseRegions hbase,
      Supplier<Database> database,
      Runnable checkLease) {}

  /** For each thing that a request can name, its handler behind its interceptors. */
  private record Chains(
      Handler stored, Handler observed, Handler salted, Handler meta, Handler scanner) {
    Chains behind(Interceptor first) {
      return new Chains(
          first.before(stored),
          first.before(observed),
          first.before(salted),
          first.before(meta),
          first.before(scanner));
    }
  }

  private final Parts parts;
  private final RequestLanes lanes;
  private final ObserverInterceptor observers;
  private final SaltedHandler salted;
  private final Chains shared;

  public RequestPath(
      Parts parts,
      MetaHandler meta,
      TimingInterceptor timing,
      RequestLanes lanes,
      NodeRuntime runtime) {
    this.parts = parts;
    this.lanes = lanes;
    Reads reads = parts.reads();
    observers = new ObserverInterceptor(parts.coprocessors(), parts.hbase(), reads);
    EndpointCalls endpoints =
        new EndpointCalls(parts.database(), parts.coprocessors(), parts.hbase(), runtime);
    Handler stored =
        new StoredHandler(
            reads,
            endpoints,
            parts.staging(),
            parts.bulkLoads(),
            parts.transactions(),
            parts.checkLease());
    salted =
        new SaltedHandler(
            new SaltedGets(
                parts.address(),
                parts.database(),
                () -> dispatcherOf(Logins.NODE, null, null, parts.database())),
            new VirtualRegions(parts.database()),
            reads,
            endpoints,
            observers,
            parts.staging(),
            parts.database(),
            runtime.random());
    shared =
        new Chains(
            timing.before(stored),
            timing.before(observers.before(stored)),
            // The requests that it makes of the real regions are timed.
            salted,
            timing.before(meta),
            timing.before(new ScannerHandler(reads)));
  }

  /**
   * Returns the dispatcher of a user, who is held to the rights and quotas that are given. It takes
   * a database that acts as the same user.
   */
  public Dispatcher dispatcherOf(
      String user,
      @Nullable AccessInterceptor access,
      @Nullable QuotaInterceptor quota,
      Supplier<Database> database) {
    return new UserDispatcher(user, access, quota, database);
  }

  /** Returns null if it would have to wait for a region that is opening. */
  private @Nullable Target find(Bytes region, boolean mayBlock) {
    if (RegionInfo.isVirtual(region)) {
      return new Target(Target.Kind.SALTED, region, null);
    }
    if (Target.isMeta(region)) {
      return Target.META;
    }
    try {
      return new Target(Target.Kind.STORED, region, parts.hosted().serving(region, mayBlock));
    } catch (WouldBlock e) {
      return null;
    } catch (BasaltException e) {
      // To a node that has lost its regions, their files seem to be missing.
      parts.checkLease().run();
      throw e;
    }
  }

  private final class UserDispatcher implements Dispatcher {
    private final String user;
    private final @Nullable QuotaInterceptor quota;
    private final Chains free;
    private final Chains metered;
    private final Handler saltedAsUser;

    UserDispatcher(
        String user,
        @Nullable AccessInterceptor access,
        @Nullable QuotaInterceptor quota,
        Supplier<Database> database) {
      this.user = user;
      this.quota = quota;
      Chains throttled = quota == null ? shared : shared.behind(quota);
      free = access == null ? shared : shared.behind(access);
      metered = access == null ? throttled : throttled.behind(access);
      Handler relay =
          salted.through(new SaltedGets(parts.address(), database, () -> this), database);
      saltedAsUser = access == null ? relay : access.before(relay);
    }

    /**
     * The real regions' observers must know who calls, and what that user may read. Those regions
     * then also apply the quota.
     */
    private boolean relaysAsUser(Target target) {
      if (target.kind() != Target.Kind.SALTED || user.equals(Logins.NODE)) {
        return false;
      }
      TableName table = target.table();
      return observers.runsCode(table) || parts.hosted().schemaOf(table).isEmpty();
    }

    @Override
    public <R> @Nullable R call(Request<R> request, Deadline deadline, boolean mayBlock) {
      if (request instanceof Request.WriteRows write) {
        CallWrites group = CallWrites.of(write);
        group.checkOrder(write.region());
        try {
          Target known = group.knownTarget(write.region());
          Target target = known != null ? known : find(write.region(), mayBlock);
          group.remember(target);
          return toRegion(request, target, deadline, mayBlock);
        } catch (BasaltException e) {
          group.noteFailure(write.region(), e);
          throw e;
        }
      } else if (request instanceof Request.GetRow get) {
        return toRegion(request, find(get.region(), mayBlock), deadline, mayBlock);
      } else if (request instanceof Request.RelayGet relay) {
        return RegionInfo.isVirtual(relay.region())
            ? toRegion(request, find(relay.region(), false), deadline, false)
            : null;
      } else if (request instanceof Request.OpenScan open) {
        return toRegion(request, find(open.region(), mayBlock), deadline, mayBlock);
      } else if (request instanceof Request.ToScanner<R> toScanner) {
        // A scanner cannot start again from the beginning, so it never reads where it might have
        // to.
        return mayBlock || !(request instanceof Request.NextPage)
            ? toScanner(toScanner, deadline)
            : null;
      }
      return mayBlock ? callRegion((Request.ToRegion<R>) request, deadline) : null;
    }

    @SuppressWarnings("unchecked") // Each answer is of the type that its request names.
    private <R> @Nullable R callRegion(Request.ToRegion<R> request, Deadline deadline) {
      if (request instanceof Request.Aggregate aggregate) {
        return (R) AggregateHandler.run(this, aggregate, deadline);
      }
      InternalRequest<?> internal =
          request instanceof Request.CallEndpoint call
              ? InternalCalls.decode(call.region(), call.call())
              : null;
      return internal == null
          ? toRegion(request, find(request.region(), true), deadline, true)
          : (R) encodedAnswer(internal, deadline);
    }

    private <R> Bytes encodedAnswer(InternalRequest<R> request, Deadline deadline) {
      return request.encode(call(request, deadline));
    }

    private <R> @Nullable R toRegion(
        Request<R> request, @Nullable Target target, Deadline deadline, boolean mayBlock) {
      if (target == null) {
        return null;
      }
      Chains chains = chainsOf(target);
      Handler first =
          switch (target.kind()) {
            case STORED ->
                observers.appliesTo(request, target.table()) ? chains.observed() : chains.stored();
            case SALTED ->
                SaltedHandler.isRelayed(request) && relaysAsUser(target)
                    ? saltedAsUser
                    : chains.salted();
            case META -> chains.meta();
          };
      return first.call(
          request,
          new RequestContext(
              user, deadline, mayBlock, target, ScanOrigin.UNKNOWN, Restrictions.NONE));
    }

    private <R> @Nullable R toScanner(Request.ToScanner<R> request, Deadline deadline) {
      ScanOrigin scan = parts.reads().scanners().originOf(request.scannerId());
      return (relaysAsUser(scan.target()) ? free : chainsOf(scan.target()))
          .scanner()
          .call(
              request,
              new RequestContext(user, deadline, true, scan.target(), scan, Restrictions.NONE));
    }

    /** A client that is over its quota must still find its regions. */
    private Chains chainsOf(Target target) {
      return quota != null && quota.applies() && target.kind() != Target.Kind.META ? metered : free;
    }

    @Override
    public WriteGroup startWrites() {
      return new CallWrites(parts.commits());
    }

    @Override
    public Workload workloadOf(Request<?> request) {
      if (request instanceof Request.ToScanner<?> toScanner) {
        return parts.reads().scanners().waitsForOthers(toScanner.scannerId())
            ? Workload.RELAY
            : Workload.READ;
      } else if (request instanceof Request.CallEndpoint call) {
        return InternalCalls.workloadOf(call.call());
      } else if (waitsForOthers(((Request.ToRegion<?>) request).region())) {
        return Workload.RELAY;
      }
      return request instanceof Request.GetRow || request instanceof Request.OpenScan
          ? Workload.READ
          : Workload.WRITE;
    }

    @Override
    public boolean waitsForOthers(Bytes region) {
      return RegionInfo.isVirtual(region)
          || parts
              .hosted()
              .find(region)
              .filter(found -> observers.runsCode(found.table()))
              .isPresent();
    }

    @Override
    public Executor executor(Workload workload) {
      return lanes.of(workload);
    }

    @Override
    public int scanLeaseMillis() {
      return parts.reads().scanners().leaseMillis();
    }
  }
}
