package basalt.server.extension;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellSink;
import basalt.api.Get;
import basalt.api.Nonce;
import basalt.api.RegionInfo;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.api.extension.ObservedRegion;
import basalt.api.filter.CustomFilter;
import basalt.api.filter.Filter;
import basalt.api.filter.KeyOnlyFilter;
import basalt.api.index.EntryPage;
import basalt.server.data.BatchingWrites;
import basalt.server.data.DataService;
import basalt.server.data.ForwardingPlane;
import basalt.server.node.HostedRegions;
import basalt.storage.cell.CellTally;
import basalt.storage.region.Region;
import basalt.wire.data.EndpointCall;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs observers and custom filters around the requests to tables that have them. It lies above
 * everything that stores a write, so indexes see what the observers have made of it.
 */
public final class ObservedPlane extends ForwardingPlane {

  private final DataService data;
  private final HostedRegions hosted;
  private final Coprocessors coprocessors;

  public ObservedPlane(DataService data, HostedRegions hosted, Coprocessors coprocessors) {
    super(data);
    this.data = data;
    this.hosted = hosted;
    this.coprocessors = coprocessors;
  }

  /**
   * Whether a request must come this way. So must one for a region that is not here: it may be
   * about to arrive, with observers.
   */
  private boolean concerns(Bytes name, Predicate<Chain> observes) {
    RegionInfo region = hosted.find(name).orElse(null);
    return region == null
        ? !DataService.isMeta(name)
        : coprocessors.mayObserve(region.table(), observes);
  }

  @Override
  public boolean waitsForOthers(Bytes name) {
    return hosted
        .find(name)
        .filter(region -> coprocessors.mayObserve(region.table(), chain -> true))
        .isPresent();
  }

  @Override
  public @Nullable Found get(Bytes name, Get get, @Nullable CellSink sink, boolean mayBlock) {
    if (!concerns(
        name,
        chain ->
            chain.has(Hook.PRE_GET)
                || chain.has(Hook.POST_GET)
                || CustomFilter.isIn(get.selection().filter()))) {
      return next.get(name, get, sink, mayBlock);
    }
    if (!mayBlock) {
      return null;
    }
    Region region = hosted.serving(name, true);
    Chain chain = coprocessors.chainOf(region.info().table());
    ObservedRegion context = coprocessors.contextOf(region);
    Selection selection =
        chain.beforeRead(
            Hook.PRE_GET,
            get.selection(),
            (observer, current) -> observer.preGet(context, new Get(get.row(), current)));
    Chain.Filtering filtering = chain.makeFilters(selection, region.info());
    try (ObservedMemory.Share share = coprocessors.memory.open()) {
      Row row = filtering.run(() -> read(name, new Get(get.row(), filtering.selection()), share));
      return copy(chain.afterRead(Hook.POST_GET, context, List.of(row)).get(0).cells(), sink);
    }
  }

  private Row read(Bytes region, Get get, ObservedMemory.Share share) {
    List<Cell> cells = new ArrayList<>();
    AtomicLong bytes = new AtomicLong();
    next.get(
        region,
        get,
        cell -> {
          share.hold(bytes.addAndGet(CellTally.sizeOf(cell)));
          cells.add(cell.toCell(get.row()));
        },
        true);
    return new Row(get.row(), cells);
  }

  @Override
  public @Nullable Page openScan(
      Bytes name, Scan scan, PageLimits limits, PageSink sink, boolean mayBlock) {
    if (coprocessors.hasObservedIndexes()
        && hosted
            .find(name)
            .filter(region -> coprocessors.isObservedIndex(region.table(), mayBlock))
            .isPresent()) {
      // An entry with no value is doubtful, so the client gets its row, which observers see.
      Filter asked = scan.selection().filter();
      Selection keys =
          scan.selection().withFilter(asked != null ? asked : new KeyOnlyFilter(false));
      return next.openScan(name, scan.select(keys), limits, sink, mayBlock);
    }
    if (!concerns(
        name,
        chain ->
            chain.has(Hook.PRE_SCAN)
                || chain.has(Hook.POST_SCAN)
                || CustomFilter.isIn(scan.selection().filter()))) {
      return next.openScan(name, scan, limits, sink, mayBlock);
    }
    if (!mayBlock) {
      return null;
    }
    Region region = hosted.serving(name, true);
    ObservedScan observed = ObservedScan.start(coprocessors, region, scan);
    return observed.runsCodeOnRows()
        ? data.openWaitingScan(() -> observed.steps(limits.rows()), region, limits, sink)
        : next.openScan(name, observed.scan(), limits, sink, true);
  }

  @Override
  public Writes startWrites() {
    return new BatchingWrites(next.startWrites()) {
      /** Spares each write of a batch the look-up. */
      private Bytes unobserved = Bytes.EMPTY;

      @Override
      protected boolean takes(Bytes region) {
        if (!region.equals(unobserved) && concerns(region, Chain::observesWrites)) {
          return true;
        }
        unobserved = region;
        return false;
      }

      @Override
      protected List<Supplier<WriteResult>> perform(
          Bytes name, List<Write> writes, List<Nonce> nonces) {
        Region region = hosted.serving(name, true);
        Chain chain = coprocessors.chainOf(region.info().table());
        ObservedRegion context = coprocessors.contextOf(region);
        Writes own = next.startWrites();
        List<Supplier<WriteResult>> outcomes = new ArrayList<>();
        try {
          for (Write asked : writes) {
            try {
              Write write = chain.beforeWrite(context, asked);
              WriteResult result =
                  requireNonNull(own.write(name, write, nonces.get(outcomes.size()), true));
              outcomes.add(
                  () -> {
                    chain.afterWrite(context, write, result);
                    return result;
                  });
            } catch (BasaltException e) {
              // What the client will send again must not be overtaken.
              outcomes.addAll(
                  Collections.nCopies(
                      e.code().isRetriable() ? writes.size() - outcomes.size() : 1, failed(e)));
              if (e.code().isRetriable()) {
                break;
              }
            }
          }
        } finally {
          BasaltException.await(own.finish());
        }
        return outcomes;
      }
    };
  }

  @Override
  public Bytes invoke(Bytes name, EndpointCall call) {
    if (call.service().equals(EntryPage.SERVICE)
        && call.method().equals(EntryPage.READ)
        && concerns(name, Chain::observesReads)
        && coprocessors.observesReads(hosted.serving(name, true).info().table())) {
      // Observers see only what is read of the rows themselves.
      return EntryPage.decode(next.invoke(name, call)).unconfirmed().encode();
    }
    return next.invoke(name, call);
  }
}
