package basalt.server.control;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.admin.BalanceResult;
import basalt.api.admin.RegionMetrics;
import basalt.api.admin.ServerMetrics;
import basalt.api.admin.ServerName;
import basalt.api.admin.Switch;
import basalt.master.placement.Balancer;
import basalt.master.placement.Committer;
import basalt.master.placement.RegionLoad;
import basalt.runtime.Clock;
import basalt.runtime.Randomness;
import basalt.server.node.NodeLink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves regions: on request, off decommissioned nodes, and to even out load. */
final class Mover {
  private static final Logger LOG = LoggerFactory.getLogger(Mover.class);

  /** Regions that move together share a commit, but each waits for the flushes of the others. */
  private static final int MOVES_AT_ONCE = 4;

  private static final long BALANCE_MILLIS = 30_000;

  /** Unasked, the balancer leaves a region that has moved alone for this long. */
  private static final long SETTLE_MILLIS = 300_000;

  /** Over a shorter time, a count of requests says little of their rate. */
  private static final long SAMPLE_MILLIS = 5_000;

  private record Traffic(ServerName node, long requests, long atMillis, double perSecond) {}

  private final NodeCaller links;
  private final Clock clock;
  private final Randomness random;
  private final Map<Long, Long> movedAtMillis = new ConcurrentHashMap<>();

  // Guarded by this.
  private Map<Long, Traffic> traffic = Map.of();
  private Set<ServerName> balancedNodes = Set.of();
  private long balancedAtMillis;

  Mover(NodeCaller links, Clock clock, Randomness random) {
    this.random = random;
    this.links = links;
    this.clock = clock;
  }

  /** With no destination, the region goes to any other node, if there is one. */
  void move(Term term, RegionInfo region, Optional<ServerName> destination) {
    ServerName owner = term.committer().state().placements().of(region).node();
    if (!term.catalog().table(region.table()).isOnline(region)) {
      throw ErrorCode.SPLIT_REFUSED.exception(
          "Region %s is out of service, so it cannot move.", region);
    }
    List<ServerName> others =
        term.committer().candidates().stream().filter(node -> !node.equals(owner)).toList();
    ServerName chosen =
        destination.orElseGet(
            () -> others.isEmpty() ? owner : others.get(random.nextInt(others.size())));
    moveTogether(term, Map.of(region, chosen));
  }

  void decommission(Term term, List<ServerName> nodes, boolean offload) {
    Committer committer = term.committer();
    committer.setDecommissioned(nodes, true);
    for (ServerName node : offload ? nodes : List.<ServerName>of()) {
      while (true) {
        Map<RegionInfo, ServerName> plan = committer.evacuation(node);
        if (plan.isEmpty()) {
          break;
        }
        moveAll(term, plan, () -> true);
      }
    }
  }

  /** Balances when a node has joined, and otherwise at intervals. */
  synchronized void balanceIfDue(Term term) {
    List<ServerName> nodes = term.committer().candidates();
    boolean hasJoined = !balancedNodes.containsAll(nodes);
    if (nodes.size() > 1
        && (hasJoined || Math.abs(clock.millis() - balancedAtMillis) >= BALANCE_MILLIS)) {
      balance(term, false, hasJoined);
    }
  }

  /**
   * Balances by rates that were sampled, which unlike counted ones are known for new regions too.
   */
  synchronized void balanceByRates(Term term, Map<Long, Double> perSecond, boolean mayMoveAny) {
    Map<Long, Traffic> known = new HashMap<>();
    // No count is that high, so the next one starts afresh and keeps this rate.
    term.committer()
        .state()
        .placements()
        .all()
        .forEach(
            one ->
                known.put(
                    one.region().id(),
                    new Traffic(
                        one.node(),
                        Long.MAX_VALUE,
                        0,
                        perSecond.getOrDefault(one.region().id(), 0.0))));
    traffic = known;
    balance(term, false, mayMoveAny);
  }

  synchronized BalanceResult balance(Term term, boolean dryRun, boolean mayMoveAny) {
    BooleanSupplier isOn = () -> term.catalog().isOn(Switch.BALANCER);
    List<ServerName> nodes = term.committer().candidates();
    Map<ServerName, ServerMetrics> statuses =
        dryRun || isOn.getAsBoolean() ? links.askAll(NodeLink::status) : Map.of();
    if (nodes.isEmpty() || !statuses.keySet().containsAll(nodes) || !hasSettled(term, statuses)) {
      return new BalanceResult(false, 0, 0);
    }
    Map<RegionInfo, ServerName> plan = Balancer.plan(loads(nodes, statuses, mayMoveAny));
    if (dryRun) {
      return new BalanceResult(true, plan.size(), 0);
    }
    balancedAtMillis = clock.millis();
    int made = moveAll(term, plan, isOn);
    balancedNodes = made == plan.size() ? Set.copyOf(nodes) : balancedNodes;
    if (made > 0) {
      LOG.info("The balancer moved {} regions", made);
    }
    return new BalanceResult(true, plan.size(), made);
  }

  /** Whether no region is waiting for a new owner, or recovering. */
  private static boolean hasSettled(Term term, Map<ServerName, ServerMetrics> statuses) {
    return term.committer()
        .state()
        .placements()
        .all()
        .allMatch(one -> statuses.containsKey(one.node()) && one.logs().isEmpty());
  }

  private Map<ServerName, List<RegionLoad>> loads(
      List<ServerName> nodes, Map<ServerName, ServerMetrics> statuses, boolean mayMoveAny) {
    long nowMillis = clock.millis();
    movedAtMillis.values().removeIf(millis -> Math.abs(nowMillis - millis) > SETTLE_MILLIS);
    Map<Long, Traffic> sampled = new HashMap<>();
    Map<ServerName, List<RegionLoad>> loads = new LinkedHashMap<>();
    for (ServerName node : nodes) {
      List<RegionLoad> ofNode = new ArrayList<>();
      for (RegionMetrics metrics : requireNonNull(statuses.get(node)).regions()) {
        long id = metrics.region().id();
        Traffic now = sample(traffic.get(id), node, metrics.reads() + metrics.writes(), nowMillis);
        sampled.put(id, now);
        ofNode.add(
            new RegionLoad(
                metrics.region(),
                metrics.storeFileBytes() + metrics.memtableBytes(),
                now.perSecond(),
                metrics.locality(),
                mayMoveAny || !movedAtMillis.containsKey(id)));
      }
      loads.put(node, ofNode);
    }
    traffic = sampled;
    return loads;
  }

  /** Each sample counts for half. A region's rate goes with it to another node. */
  private static Traffic sample(
      @Nullable Traffic last, ServerName node, long requests, long nowMillis) {
    if (last == null || !last.node().equals(node) || requests < last.requests()) {
      return new Traffic(node, requests, nowMillis, last == null ? 0 : last.perSecond());
    }
    long millis = Math.abs(nowMillis - last.atMillis());
    return millis < SAMPLE_MILLIS
        ? last
        : new Traffic(
            node,
            requests,
            nowMillis,
            (last.perSecond() + 1000.0 * (requests - last.requests()) / millis) / 2);
  }

  /** Follows a plan until it is out of date, and returns the number of moves made. */
  private int moveAll(Term term, Map<RegionInfo, ServerName> plan, BooleanSupplier goesOn) {
    List<RegionInfo> regions = List.copyOf(plan.keySet());
    int made = 0;
    while (made < regions.size() && goesOn.getAsBoolean()) {
      List<RegionInfo> batch =
          regions.subList(made, Math.min(regions.size(), made + MOVES_AT_ONCE));
      try {
        moveTogether(term, batch.stream().collect(Collectors.toMap(region -> region, plan::get)));
      } catch (BasaltException e) {
        // A region has split or gone, or a destination no longer takes any.
        if (e.code() == ErrorCode.REGION_NOT_FOUND || e.code() == ErrorCode.INVALID_ARGUMENT) {
          break;
        }
        throw e;
      }
      made += batch.size();
    }
    return made;
  }

  private void moveTogether(Term term, Map<RegionInfo, ServerName> destinations) {
    term.committer().move(destinations);
    destinations.keySet().forEach(region -> movedAtMillis.put(region.id(), clock.millis()));
  }
}
