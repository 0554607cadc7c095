package basalt.compat;

import basalt.api.Bytes;
import basalt.api.Nonce;
import basalt.api.Write;
import basalt.server.compat.AdaptedRegion;
import basalt.server.compat.Caller;
import basalt.server.compat.HbaseAdapter;
import basalt.server.compat.RegionHost;
import basalt.server.request.ColumnAccess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;

/** One region and its coprocessors. It calls their hooks in the order that HBase does. */
final class RegionAdapter implements AdaptedRegion {
  final RegionHost host;
  final RegionFacts facts;
  final RowLocks locks = new RowLocks();

  /** Stand for the threads that the code has started itself. */
  private final Map<Thread, HookedCall> ownCalls = new ConcurrentHashMap<>();

  private final List<Instance> instances = new CopyOnWriteArrayList<>();
  private volatile Observers observers = Observers.NONE;

  private RegionAdapter(RegionHost host) {
    this.host = host;
    facts = new RegionFacts(host.info(), host.schema());
  }

  static RegionAdapter open(List<HbaseAdapter.Attached> coprocessors, RegionHost host) {
    RegionAdapter region = new RegionAdapter(host);
    try (HookedCall call = new HookedCall(host, Caller.SERVER)) {
      return call.here(() -> region.start(coprocessors));
    } catch (RuntimeException e) {
      region.stop();
      throw e;
    }
  }

  private RegionAdapter start(List<HbaseAdapter.Attached> coprocessors) {
    coprocessors.forEach(
        one -> instances.add(Instance.start(one, instances.size() + 1, facts, this)));
    if (host.isStored()) {
      observers = new Observers(instances);
    }
    observers.tell("preOpen", RegionObserver::preOpen);
    observers.tell("postOpen", RegionObserver::postOpen);
    return this;
  }

  /** Returns the call of a thread that serves no request. What it holds goes once it has ended. */
  HookedCall ownCall() {
    ownCalls.forEach(
        (thread, call) -> {
          if (!thread.isAlive() && ownCalls.remove(thread, call)) {
            call.close();
          }
        });
    return ownCalls.computeIfAbsent(
        Thread.currentThread(), thread -> new HookedCall(host, Caller.SERVER));
  }

  Observers observers() {
    return observers;
  }

  @Override
  public List<basalt.api.Cell> get(basalt.api.Get get, Caller caller) {
    try (HookedCall call = new HookedCall(host, caller)) {
      return call.guard(
          "a get",
          () -> Cells.toAnswer(get(Queries.toHbase(get, facts.table()), true, caller.columns())));
    }
  }

  @Override
  public boolean exists(basalt.api.Get asked, Caller caller) {
    try (HookedCall call = new HookedCall(host, caller)) {
      return call.guard(
          "a get",
          () -> {
            Get get = Queries.toHbase(asked, facts.table()).setCheckExistenceOnly(true);
            Observers.Answer<Boolean> early =
                observers.bypass(
                    "preExists",
                    false,
                    (observer, context, exists) -> observer.preExists(context, get, exists));
            return early.isBypassed()
                ? early.value()
                : observers.change(
                    "postExists",
                    !get(get, true, caller.columns()).isEmpty(),
                    (observer, context, exists) -> observer.postExists(context, get, exists));
          });
    }
  }

  /** Observers may have asked for more than the caller may read, so that is left out again. */
  List<Cell> get(Get get, boolean isObserved, ColumnAccess access) {
    Observers told = isObserved ? observers : Observers.NONE;
    List<Cell> cells = new ArrayList<>();
    if (!told.bypass("preGetOp", (observer, context) -> observer.preGetOp(context, get, cells))) {
      basalt.api.Get wanted = Queries.toBasalt(get, FilterMapping::toBasalt);
      cells.addAll(
          Cells.toHbase(
              host.get(new basalt.api.Get(wanted.row(), access.narrow(wanted.selection())))));
      told.tell("postGetOp", (observer, context) -> observer.postGetOp(context, get, cells));
    }
    return cells;
  }

  @Override
  public AdaptedScan scan(basalt.api.Scan asked, Caller caller) {
    try (HookedCall call = new HookedCall(host, caller)) {
      return call.guard(
          "preScannerOpen",
          () -> {
            Scan scan = Queries.toHbase(asked, facts.table());
            observers.tell(
                "preScannerOpen", (observer, context) -> observer.preScannerOpen(context, scan));
            basalt.api.Scan wanted = narrow(scan.setReversed(asked.reversed()), caller.columns());
            boolean seesRows =
                observers.has(Hooks.Group.SCANNED_ROWS) || observers.has(Hooks.Group.FILTERED_ROWS);
            return new AdaptedScan(
                wanted,
                seesRows
                    ? new ObservedScanner(this, scan, wanted, caller)
                    : FilterMapping.runsCode(wanted.selection().filter())
                        ? host.scan(wanted)
                        : null);
          });
    }
  }

  static basalt.api.Scan narrow(Scan scan, ColumnAccess access) {
    basalt.api.Scan wanted = Queries.toBasalt(scan, FilterMapping::toBasalt);
    return wanted.select(access.narrow(wanted.selection()));
  }

  @Override
  public List<RegionHost.Outcome> write(List<Write> writes, List<Nonce> nonces, Caller caller) {
    try (HookedCall call = new HookedCall(host, caller)) {
      return new ObservedWrites(this, call).run(writes, nonces);
    }
  }

  @Override
  public List<basalt.api.Mutation> beforeCommit(
      List<basalt.api.Mutation> mutations, Caller caller) {
    try (HookedCall call = new HookedCall(host, caller)) {
      return new ObservedBatch(this, call, mutations.stream().map(Mutations::toHbase).toList())
          .beforeCommit();
    }
  }

  @Override
  public void afterCommit(List<basalt.api.Mutation> mutations, long stamp, Caller caller) {
    try (HookedCall call = new HookedCall(host, caller)) {
      new ObservedBatch(this, call, mutations.stream().map(Mutations::toHbase).toList())
          .afterCommit(stamp);
    }
  }

  @Override
  public Bytes call(String service, String method, Bytes request, Caller caller, Duration timeout) {
    try (HookedCall call = new HookedCall(host, caller, caller.columns())) {
      return call.guard(
          Bytes.of(method).brief(),
          timeout,
          () -> EndpointServices.call(instances, service, method, request));
    }
  }

  @Override
  public void close() {
    try {
      observers.tell("preClose", (observer, context) -> observer.preClose(context, false));
      observers.tell("postClose", (observer, context) -> observer.postClose(context, false));
    } finally {
      stop();
    }
  }

  private void stop() {
    instances.forEach(Instance::stop);
    ownCalls.values().forEach(HookedCall::close);
  }
}
