package basalt.server.extension;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Get;
import basalt.api.RegionInfo;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.api.extension.ObservedRegion;
import basalt.api.filter.CustomFilter;
import basalt.api.filter.KeyOnlyFilter;
import basalt.server.compat.RowBatches;
import basalt.server.data.Reads;
import basalt.server.request.CallWrites;
import basalt.server.request.Handler;
import basalt.server.request.Interceptor;
import basalt.server.request.InternalRequest;
import basalt.server.request.RequestContext;
import basalt.storage.read.Steps;
import basalt.storage.region.Region;
import basalt.wire.request.Found;
import basalt.wire.request.Page;
import basalt.wire.request.Request;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs observers and custom filters around the requests to a stored region. It comes before
 * everything that stores a write, so indexes see what the observers have made of it.
 */
public final class ObserverInterceptor implements Interceptor {
  private final CoprocessorRegistry coprocessors;
  private final HbaseRegions hbase;
  private final Reads reads;

  public ObserverInterceptor(CoprocessorRegistry coprocessors, HbaseRegions hbase, Reads reads) {
    this.hbase = hbase;
    this.coprocessors = coprocessors;
    this.reads = reads;
  }

  /** Whether a table's requests may run users' code. */
  public boolean runsCode(TableName table) {
    return coprocessors.hasObservers(table);
  }

  /** Whether a request to a table must come this way. */
  public boolean appliesTo(Request<?> request, TableName table) {
    return runsCode(table) || coprocessors.isObservedIndex(table, false) || namesCode(request);
  }

  /** Whether a request has a custom filter, which needs no coprocessor on the table. */
  private static boolean namesCode(Request<?> request) {
    if (request instanceof Request.GetRow get) {
      return CustomFilter.isIn(get.get().selection().filter());
    } else if (request instanceof Request.WriteRows write) {
      return CustomFilters.areIn(write.write());
    }
    return request instanceof Request.OpenScan open
        && CustomFilter.isIn(open.scan().selection().filter());
  }

  /** Observers built for HBase run last, next to the stored rows. */
  @Override
  public Handler before(Handler next) {
    return Interceptor.super.before(new HbaseInterceptor(coprocessors, hbase).before(next));
  }

  /**
   * Returns the rows of a salted table's scan, if its filter was built for HBase. Such a filter may
   * remember earlier rows, so it runs here, on the merged buckets.
   *
   * @param merged reads a scan of the whole table
   */
  public Optional<Supplier<Steps>> filterMerged(
      TableName table, Scan scan, Function<Scan, Steps> merged) {
    return coprocessors
        .filters
        .makeForMergedRows(scan.selection(), table)
        .map(
            filtering ->
                () -> {
                  RowBatches rows =
                      SiftedRows.of(
                          coprocessors,
                          scan.select(filtering.selection()),
                          unfiltered -> OpenRead.of(merged.apply(unfiltered)));
                  return new ObservedSteps(
                      rows,
                      count -> filtering.run(() -> rows.next(count)),
                      scan.reversed(),
                      scan.limit(),
                      Integer.MAX_VALUE);
                });
  }

  @Override
  public @Nullable Object intercept(Request<?> request, RequestContext context, Handler next) {
    TableName table = context.target().table();
    if (context.mayBlock()
        && (request instanceof Request.GetRow || request instanceof Request.WriteRows)) {
      // Until they are loaded, all coprocessors count as observers of everything.
      coprocessors.chainOf(table);
    }
    if (request instanceof Request.WriteRows write && namesCode(write)) {
      return context.mayBlock() ? observe(withFiltersMade(write, context), context, next) : null;
    }
    return observe(request, context, next);
  }

  private Request.WriteRows withFiltersMade(Request.WriteRows write, RequestContext context) {
    RegionInfo region = context.target().region().info();
    Write made =
        coprocessors.filters.make(write.write(), coprocessors.chainOf(region.table()), region);
    return new Request.WriteRows(write.region(), made, write.nonce(), write.group());
  }

  private @Nullable Object observe(Request<?> request, RequestContext context, Handler next) {
    TableName table = context.target().table();
    if (request instanceof Request.GetRow get
        && (namesCode(get)
            || coprocessors.mayObserve(
                table, chain -> chain.has(Hook.PRE_GET) || chain.has(Hook.POST_GET)))) {
      return context.mayBlock() ? get(get, context, next) : null;
    } else if (request instanceof Request.WriteRows write
        && coprocessors.mayObserve(table, TableCoprocessors::observesWrites)) {
      return context.mayBlock()
          ? CallWrites.of(write).putOff(write, writes -> write(writes, context, next))
          : null;
    } else if (request instanceof Request.OpenScan open
        && coprocessors.isObservedIndex(table, context.mayBlock())) {
      // An entry with no value is doubtful, so the client gets its row, which observers see.
      Selection asked = open.scan().selection();
      Selection keys = asked.filter() != null ? asked : asked.withFilter(new KeyOnlyFilter(false));
      return next.handle(open.selecting(keys), context);
    } else if (request instanceof Request.OpenScan open
        && (namesCode(open)
            || coprocessors.mayObserve(
                table,
                chain ->
                    chain.has(Hook.PRE_SCAN)
                        || chain.has(Hook.POST_SCAN)
                        || chain.hbaseInterests().scans()))) {
      return context.mayBlock() ? scan(open, context, next) : null;
    } else if (request instanceof InternalRequest.ReadEntries read
        && (coprocessors.observesReads(table) || coprocessors.isObservedIndex(table, true))) {
      // Observers see only what is read of the rows themselves.
      return requireNonNull(next.call(read, context)).unconfirmed();
    }
    return next.handle(request, context);
  }

  private Found get(Request.GetRow request, RequestContext context, Handler next) {
    Region region = context.target().region();
    Bytes key = request.get().row();
    TableCoprocessors chain = coprocessors.chainOf(region.info().table());
    ObservedRegion observed = coprocessors.contextOf(region, HbaseRegions.callerOf(context));
    Selection selection =
        chain.beforeRead(
            Hook.PRE_GET,
            request.get().selection(),
            (observer, current) -> observer.preGet(observed, new Get(key, current)));
    Filtering filtering = coprocessors.filters.make(selection, chain, region.info(), false);
    Get get = new Get(key, filtering.selection());
    try (ObservedMemory.Share share = coprocessors.memory.open()) {
      Row row =
          new Row(
              key,
              filtering.run(
                  () ->
                      share.copy(
                          key,
                          sink ->
                              next.handle(
                                  new Request.GetRow(request.region(), get, sink), context))));
      return Reads.copy(
          chain.afterRead(Hook.POST_GET, observed, List.of(row)).get(0).cells(), request.sink());
    }
  }

  private @Nullable Page scan(Request.OpenScan request, RequestContext context, Handler next) {
    ObservedScan observed =
        ObservedScan.start(
            coprocessors,
            hbase,
            context.target().region(),
            request.scan().withLimit(request.limits().rows()),
            HbaseRegions.callerOf(context));
    return observed.runsCodeOnRows()
        ? reads.scan(
            context.originOf(request),
            request,
            () -> observed.steps(request.limits().rows(), request.limits().results()))
        : next.call(
            new Request.OpenScan(
                request.region(),
                observed.scan().withLimit(request.scan().limit()),
                request.limits(),
                request.sink()),
            context);
  }

  /** The writes have a commit of their own, since the hooks after them must find them durable. */
  private List<Supplier<WriteResult>> write(
      List<Request.WriteRows> writes, RequestContext context, Handler next) {
    TableCoprocessors chain = coprocessors.chainOf(context.target().table());
    ObservedRegion observed =
        coprocessors.contextOf(context.target().region(), HbaseRegions.callerOf(context));
    CallWrites own = CallWrites.of(writes.get(0)).startAnother();
    List<Supplier<WriteResult>> outcomes = new ArrayList<>();
    try {
      while (outcomes.size() < writes.size()) {
        Request.WriteRows asked = writes.get(outcomes.size());
        try {
          Write write = chain.beforeWrite(observed, asked.write());
          WriteResult result =
              requireNonNull(
                      next.call(
                          new Request.WriteRows(asked.region(), write, asked.nonce(), own),
                          context))
                  .get();
          outcomes.add(
              () -> {
                chain.afterWrite(observed, write, result);
                return result;
              });
        } catch (BasaltException e) {
          // What the client will send again must not be overtaken.
          outcomes.addAll(
              Collections.nCopies(
                  e.code().isRetriable() ? writes.size() - outcomes.size() : 1,
                  CallWrites.failed(e)));
        }
      }
    } finally {
      BasaltException.await(own.finish());
    }
    return outcomes;
  }
}
