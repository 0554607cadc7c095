package basalt.server.extension;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.extension.RegionAccess;
import basalt.api.schema.TableSchema;
import basalt.runtime.Lane;
import basalt.server.compat.AdaptedRegion;
import basalt.server.compat.Caller;
import basalt.server.compat.HbaseAdapter;
import basalt.server.compat.RegionHost;
import basalt.server.data.Reads;
import basalt.server.data.StoredWrites;
import basalt.server.request.ColumnAccess;
import basalt.server.request.RequestContext;
import basalt.server.security.Logins;
import basalt.storage.region.Region;
import basalt.wire.request.EndpointCall;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The instances that coprocessors built for HBase have in each region. The first request that needs
 * them starts them. They stop soon after their region has closed, or its table has changed. Safe
 * for many threads.
 */
public final class HbaseRegions implements AutoCloseable {
  private static final Duration SWEEP_INTERVAL = Duration.ofMillis(250);

  /** A region's instances, and the guard that they run under. */
  record Opened(AdaptedRegion region, CoprocessorRunner guard) {}

  /** Callers share one attempt at starting. */
  private record Entry(
      TableCoprocessors chain, TableSchema schema, CompletableFuture<Opened> opened) {
    @SuppressWarnings("ReferenceEquality") // It spares comparing an unchanged schema.
    boolean isOf(@Nullable TableCoprocessors current, Region region) {
      TableSchema now = region.spec().schema();
      return chain == current
          && (schema == now || schema.equals(now))
          && !opened.isCompletedExceptionally();
    }
  }

  private final CoprocessorRegistry coprocessors;
  private final Reads reads;
  private final Supplier<StoredWrites> commits;
  private final Lane upkeep;
  private final Map<Region, Entry> entries = new ConcurrentHashMap<>();
  private boolean isSweeping;
  private boolean isClosed;

  public HbaseRegions(
      CoprocessorRegistry coprocessors, Reads reads, Supplier<StoredWrites> commits, Lane upkeep) {
    this.coprocessors = coprocessors;
    this.reads = reads;
    this.commits = commits;
    this.upkeep = upkeep;
  }

  Opened open(Region region, TableCoprocessors chain) {
    Entry known = entries.get(region);
    if (known != null && known.isOf(chain, region)) {
      return BasaltException.await(known.opened());
    }
    Entry mine = new Entry(chain, region.spec().schema(), new CompletableFuture<>());
    Entry current = enter(region, mine);
    if (current.equals(mine)) {
      try {
        List<HbaseAdapter.Attached> classes =
            chain.ofHbase().stream().map(HbaseCoprocessor::attached).toList();
        CoprocessorRunner guard = guardOf(classes, region.info().table());
        mine.opened()
            .complete(
                start(classes, new StoredHost(coprocessors, guard, region, reads, commits), guard));
      } catch (RuntimeException e) {
        mine.opened().completeExceptionally(e);
      }
    }
    return BasaltException.await(current.opened());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failure to stop is logged.
  private synchronized Entry enter(Region region, Entry mine) {
    if (isClosed) {
      throw ErrorCode.UNAVAILABLE.exception("The node is stopping.");
    }
    Entry known = entries.get(region);
    if (known != null && known.isOf(mine.chain(), region)) {
      return known;
    }
    if (known != null) {
      stop(known);
    }
    if (!isSweeping) {
      isSweeping = true;
      upkeep.every(SWEEP_INTERVAL, this::sweep);
    }
    entries.put(region, mine);
    return mine;
  }

  /** Starts an endpoint just for one call, on rows that need not be one stored region's. */
  @SuppressWarnings("FutureReturnValueIgnored") // A failure to stop is logged.
  Bytes callOnce(
      HbaseAdapter.Attached endpoint,
      RegionCall.Source source,
      RegionAccess access,
      EndpointCall call,
      RequestContext context) {
    CoprocessorRunner guard = guardOf(List.of(endpoint), source.schema().name());
    Opened opened =
        start(List.of(endpoint), new RangeHost(coprocessors, guard, source, access), guard);
    try {
      return call(opened, call, context);
    } finally {
      guard.launch("stop", opened.region()::close);
    }
  }

  static Bytes call(Opened opened, EndpointCall call, RequestContext context) {
    return opened
        .region()
        .call(
            call.service(),
            call.method(),
            call.request(),
            callerOf(context),
            Duration.ofMillis(context.deadline().remainingMillis()));
  }

  static Caller callerOf(RequestContext context) {
    return callerOf(context.user(), context.restrictions().columns());
  }

  static Caller callerOf(String user, ColumnAccess columns) {
    return new Caller(Optional.of(user).filter(name -> !name.equals(Logins.NODE)), columns);
  }

  private CoprocessorRunner guardOf(List<HbaseAdapter.Attached> classes, TableName table) {
    return coprocessors.newGuard(
        classes.stream()
            .map(one -> one.spec().className())
            .collect(Collectors.joining(" or ", "Coprocessor ", " of table " + table)));
  }

  private Opened start(
      List<HbaseAdapter.Attached> classes, RegionHost host, CoprocessorRunner guard) {
    return new Opened(
        guard.call("start", () -> coprocessors.hbase.adapter().open(classes, host)), guard);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failure to stop is logged.
  private synchronized void sweep() {
    entries.forEach(
        (region, entry) -> {
          if (!region.isOnline()
              || !entry.isOf(coprocessors.loadedChainOf(region.info().table()), region)) {
            entries.remove(region);
            stop(entry);
          }
        });
  }

  private static CompletableFuture<Boolean> stop(Entry entry) {
    return entry
        .opened()
        .thenCompose(opened -> opened.guard().launch("stop", opened.region()::close))
        .exceptionally(neverStarted -> false);
  }

  @Override
  public void close() {
    CompletableFuture<?>[] stopping;
    synchronized (this) {
      isClosed = true;
      stopping =
          entries.values().stream().map(HbaseRegions::stop).toArray(CompletableFuture<?>[]::new);
      entries.clear();
    }
    coprocessors.awaitStopped(stopping);
  }
}
