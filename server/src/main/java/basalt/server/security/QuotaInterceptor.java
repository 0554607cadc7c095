package basalt.server.security;

import basalt.api.Bytes;
import basalt.api.CellRun;
import basalt.api.CellSink;
import basalt.api.CellView;
import basalt.api.TableName;
import basalt.api.access.Quota;
import basalt.server.node.HostedRegions;
import basalt.server.request.Handler;
import basalt.server.request.Interceptor;
import basalt.server.request.InternalRequest;
import basalt.server.request.RequestContext;
import basalt.storage.bulk.HfileOrder;
import basalt.wire.request.PageSink;
import basalt.wire.request.Request;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Holds one user to the quotas. A get, a write, a page of a scan and a call to an endpoint each
 * count as one request.
 */
public final class QuotaInterceptor implements Interceptor {
  private final HostedRegions hosted;
  private final Throttles throttles;
  private volatile Known known = new Known(List.of(), Map.of());

  private record Known(List<Quota> quotas, Map<TableName, List<Throttles.Allowance>> byTable) {}

  public QuotaInterceptor(HostedRegions hosted, Throttles throttles) {
    this.hosted = hosted;
    this.throttles = throttles;
  }

  /** Whether the database has any quota. If not, no request need come this way. */
  public boolean applies() {
    return !hosted.quotas().isEmpty();
  }

  @Override
  public @Nullable Object intercept(Request<?> request, RequestContext context, Handler next) {
    if (needsItsOwnThread(request, context)
        && !allowancesOf(context.user(), context.target().table()).isEmpty()) {
      return null;
    } else if (request instanceof Request.GetRow get) {
      CountingSink sink = get.sink() == null ? null : new CountingSink(get.sink());
      return meter(
          new Request.GetRow(get.region(), get.get(), sink),
          context,
          next,
          false,
          found -> sink == null ? 0 : sink.bytes);
    } else if (request instanceof Request.WriteRows write) {
      return meter(write, context, next, true, outcome -> write.write().sizeBytes());
    } else if (request instanceof Request.OpenScan open) {
      CountingSink sink = new CountingSink(open.sink());
      return meter(
          new Request.OpenScan(open.region(), open.scan(), open.limits(), sink),
          context,
          next,
          false,
          page -> sink.bytes);
    } else if (request instanceof Request.NextPage more) {
      CountingSink sink = new CountingSink(more.sink());
      return meter(
          new Request.NextPage(more.scannerId(), more.callNumber(), more.limits(), sink),
          context,
          next,
          false,
          page -> sink.bytes);
    } else if (request instanceof Request.CallEndpoint call) {
      return meter(call, context, next, false, Bytes::length);
    } else if (request instanceof InternalRequest.LoadRows load) {
      return meter(load, context, next, true, done -> load.sizeBytes());
    } else if (request instanceof InternalRequest.Commit commit) {
      return meter(commit, context, next, true, done -> commit.sizeBytes());
    } else if (request instanceof InternalRequest.ReadHfiles read) {
      return meter(read, context, next, true, HfileOrder.Totals::addedBytes);
    } else if (request instanceof InternalRequest<?> internal) {
      return meterAnswer(internal, context, next);
    }
    return next.handle(request, context);
  }

  /**
   * A relayed get is answered after this returns. A write of many rows that may not block may be a
   * batch's, of which each counts as a request. Both come again, on a thread that can be charged.
   */
  private static boolean needsItsOwnThread(Request<?> request, RequestContext context) {
    return request instanceof Request.RelayGet
        || (!context.mayBlock()
            && request instanceof Request.WriteRows write
            && write.write().mutations().size() > 1);
  }

  private <R> @Nullable R meterAnswer(
      InternalRequest<R> request, RequestContext context, Handler next) {
    return meter(request, context, next, false, answer -> request.encode(answer).length());
  }

  private <R> @Nullable R meter(
      Request<R> request,
      RequestContext context,
      Handler next,
      boolean isWrite,
      ToLongFunction<R> sizeOf) {
    List<Throttles.Allowance> allowances = allowancesOf(context.user(), context.target().table());
    allowances.forEach(callMemory -> callMemory.admit(isWrite));
    R answer = next.call(request, context);
    if (answer != null && !allowances.isEmpty()) {
      long bytes = sizeOf.applyAsLong(answer);
      allowances.forEach(callMemory -> callMemory.charge(isWrite, bytes));
    }
    return answer;
  }

  @SuppressWarnings("ReferenceEquality") // A node keeps one object for as long as the policy holds.
  private List<Throttles.Allowance> allowancesOf(String user, TableName table) {
    List<Quota> quotas = hosted.quotas();
    Known current = known.quotas() == quotas ? known : new Known(quotas, new ConcurrentHashMap<>());
    known = current;
    // The name of a table that is not here is not remembered, since the caller may have made it up.
    return hosted.schemaOf(table).isEmpty()
        ? throttles.of(quotas, user, table)
        : current.byTable().computeIfAbsent(table, absent -> throttles.of(quotas, user, table));
  }

  private static final class CountingSink implements PageSink {
    private final CellSink next;
    private long bytes;

    CountingSink(CellSink next) {
      this.next = next;
    }

    @Override
    public void add(CellView cell) {
      bytes += (long) cell.rowLength + cell.qualifierLength + cell.valueLength;
      next.add(cell);
    }

    @Override
    public void addAll(CellRun run) {
      bytes += (long) run.count() * run.rowLength + run.bytes();
      next.addAll(run);
    }

    @Override
    public void endResult(int cells, boolean rowGoesOn) {
      if (next instanceof PageSink page) {
        page.endResult(cells, rowGoesOn);
      }
    }
  }
}
