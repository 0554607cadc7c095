package basalt.server.extension;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellSink;
import basalt.api.Get;
import basalt.api.Row;
import basalt.api.Selection;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.api.extension.ObservedRegion;
import basalt.api.filter.CustomFilter;
import basalt.api.filter.KeyOnlyFilter;
import basalt.server.data.Reads;
import basalt.server.request.CallWrites;
import basalt.server.request.Handler;
import basalt.server.request.Interceptor;
import basalt.server.request.InternalRequest;
import basalt.server.request.RequestContext;
import basalt.storage.cell.CellTally;
import basalt.storage.region.Region;
import basalt.wire.request.Found;
import basalt.wire.request.Page;
import basalt.wire.request.Request;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs observers and custom filters around the requests to a stored region. It comes before
 * everything that stores a write, so indexes see what the observers have made of it.
 */
public final class ObserverInterceptor implements Interceptor {
  private final CoprocessorRegistry coprocessors;
  private final Reads reads;

  public ObserverInterceptor(CoprocessorRegistry coprocessors, Reads reads) {
    this.coprocessors = coprocessors;
    this.reads = reads;
  }

  /** Whether a table's requests may run users' code. */
  public boolean runsCode(TableName table) {
    return coprocessors.mayObserve(table, chain -> true);
  }

  /** Whether a table's requests must come this way. */
  public boolean appliesTo(TableName table) {
    return runsCode(table) || coprocessors.isObservedIndex(table, false);
  }

  @Override
  public @Nullable Object intercept(Request<?> request, RequestContext context, Handler next) {
    TableName table = context.target().table();
    if (request instanceof Request.GetRow get
        && observes(table, Hook.PRE_GET, Hook.POST_GET, get.get().selection())) {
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
        && observes(table, Hook.PRE_SCAN, Hook.POST_SCAN, open.scan().selection())) {
      return context.mayBlock() ? scan(open, context, next) : null;
    } else if (request instanceof InternalRequest.ReadEntries read
        && coprocessors.observesReads(table)) {
      // Observers see only what is read of the rows themselves.
      return requireNonNull(next.call(read, context)).unconfirmed();
    }
    return next.handle(request, context);
  }

  private boolean observes(TableName table, Hook before, Hook after, Selection selection) {
    return coprocessors.mayObserve(
        table,
        chain -> chain.has(before) || chain.has(after) || CustomFilter.isIn(selection.filter()));
  }

  private Found get(Request.GetRow request, RequestContext context, Handler next) {
    Region region = context.target().region();
    Bytes key = request.get().row();
    TableCoprocessors chain = coprocessors.chainOf(region.info().table());
    ObservedRegion observed = coprocessors.contextOf(region);
    Selection selection =
        chain.beforeRead(
            Hook.PRE_GET,
            request.get().selection(),
            (observer, current) -> observer.preGet(observed, new Get(key, current)));
    TableCoprocessors.Filtering filtering = chain.makeFilters(selection, region.info());
    try (ObservedMemory.Share share = coprocessors.memory.open()) {
      Row row =
          filtering.run(() -> read(new Get(key, filtering.selection()), share, context, next));
      return Reads.copy(
          chain.afterRead(Hook.POST_GET, observed, List.of(row)).get(0).cells(), request.sink());
    }
  }

  private static Row read(
      Get get, ObservedMemory.Share share, RequestContext context, Handler next) {
    List<Cell> cells = new ArrayList<>();
    AtomicLong bytes = new AtomicLong();
    CellSink sink =
        cell -> {
          share.hold(bytes.addAndGet(CellTally.sizeOf(cell)));
          cells.add(cell.toCell(get.row()));
        };
    next.handle(new Request.GetRow(context.target().name(), get, sink), context);
    return new Row(get.row(), cells);
  }

  private @Nullable Page scan(Request.OpenScan request, RequestContext context, Handler next) {
    ObservedScan observed =
        ObservedScan.start(coprocessors, context.target().region(), request.scan());
    return observed.runsCodeOnRows()
        ? reads.scan(
            context.originOf(request), request, () -> observed.steps(request.limits().rows()))
        : next.call(request.selecting(observed.scan().selection()), context);
  }

  /** The writes have a commit of their own, since the hooks after them must find them durable. */
  private List<Supplier<WriteResult>> write(
      List<Request.WriteRows> writes, RequestContext context, Handler next) {
    TableCoprocessors chain = coprocessors.chainOf(context.target().table());
    ObservedRegion observed = coprocessors.contextOf(context.target().region());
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
