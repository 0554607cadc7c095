package basalt.server.control;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.admin.RegionTraffic;
import basalt.api.admin.ServerMetrics;
import basalt.api.admin.ServerName;
import basalt.api.admin.Switch;
import basalt.api.admin.TrafficSample;
import basalt.master.Catalog;
import basalt.master.CatalogChange;
import basalt.master.RegionChanges;
import basalt.master.placement.LoadPolicy;
import basalt.runtime.Clock;
import basalt.server.node.NodeLink;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out the {@link LoadPolicy} on the master. Safe for many threads. */
final class LoadKeeper {
  private static final Logger LOG = LoggerFactory.getLogger(LoadKeeper.class);
  private static final long INTERVAL_MILLIS = 5000;
  private static final int MAX_CHANGES_PER_ROUND = 16;

  private final NodeCaller links;
  private final Mover mover;
  private final Clock clock;
  private final LoadPolicy policy;

  /** By region id. A new master starts every count again. */
  private Map<Long, Long> coldSinceMillis = Map.of();

  private long ranAtMillis;

  LoadKeeper(NodeCaller links, Mover mover, Clock clock, LoadPolicy policy) {
    this.links = links;
    this.mover = mover;
    this.clock = clock;
    this.policy = policy;
  }

  synchronized void runIfDue(Term term) {
    if (policy.minRate() == 0 || Math.abs(clock.millis() - ranAtMillis) < INTERVAL_MILLIS) {
      return;
    }
    ranAtMillis = clock.millis();
    List<ServerName> nodes = term.committer().candidates();
    if (nodes.size() < 2 && partedRegions(term).findAny().isEmpty()) {
      return;
    }
    Map<ServerName, List<TrafficSample>> answers =
        links.askAll(link -> link.traffic(LoadPolicy.EVIDENCE));
    if (answers.keySet().containsAll(nodes)) {
      List<TrafficSample> samples = answers.values().stream().flatMap(List::stream).toList();
      mergeCold(term, relieve(term, samples, nodes.size()));
    }
  }

  /** Samples go by key, so those of a region serve at once for its halves. */
  private List<RegionTraffic> relieve(Term term, List<TrafficSample> samples, int nodes) {
    List<RegionTraffic> regions = trafficOf(term, samples);
    int splits = 0;
    for (; splits < MAX_CHANGES_PER_ROUND && term.catalog().isOn(Switch.BALANCER); splits++) {
      Optional<LoadPolicy.Split> split = policy.nextSplit(term.catalog(), regions, nodes);
      if (split.isEmpty() || !split(term, split.get())) {
        break;
      }
      regions = trafficOf(term, samples);
    }
    if (!policy.overloaded(regions, nodes).isEmpty()) {
      mover.balanceByRates(
          term,
          regions.stream()
              .collect(Collectors.toMap(traffic -> traffic.region().id(), LoadPolicy::rateOf)),
          splits > 0);
    }
    return regions;
  }

  private static List<RegionTraffic> trafficOf(Term term, List<TrafficSample> samples) {
    return RegionTraffic.of(
        samples,
        table -> term.catalog().tables().containsKey(table) ? term.locations(table) : List.of());
  }

  private static boolean split(Term term, LoadPolicy.Split split) {
    boolean isDone =
        tryChange(term, catalog -> RegionChanges.splitByLoad(catalog, split.region(), split.key()));
    if (isDone) {
      LOG.info("Split {} at '{}', which halves its traffic", split.region(), split.key().brief());
    }
    return isDone;
  }

  private void mergeCold(Term term, List<RegionTraffic> regions) {
    long nowMillis = clock.millis();
    Set<Long> warm =
        regions.stream()
            .filter(traffic -> !policy.isCold(traffic))
            .map(traffic -> traffic.region().id())
            .collect(Collectors.toSet());
    coldSinceMillis =
        partedRegions(term)
            .map(RegionInfo::id)
            .filter(id -> !warm.contains(id))
            .collect(Collectors.toMap(id -> id, id -> coldSinceMillis.getOrDefault(id, nowMillis)));
    LongPredicate isLongCold =
        id -> nowMillis - coldSinceMillis.getOrDefault(id, nowMillis) >= policy.mergeAfterMillis();
    if (coldSinceMillis.keySet().stream().noneMatch(isLongCold::test)) {
      return;
    }
    Map<Long, Long> coldBytes = new HashMap<>();
    for (ServerMetrics node : links.askAll(NodeLink::status).values()) {
      node.regions().stream()
          .filter(metrics -> isLongCold.test(metrics.region().id()))
          .forEach(
              one -> coldBytes.put(one.region().id(), one.storeFileBytes() + one.memtableBytes()));
    }
    for (int merges = 0; merges < MAX_CHANGES_PER_ROUND; merges++) {
      List<RegionInfo> pair = policy.nextMerge(term.catalog(), coldBytes).orElse(null);
      if (pair == null || !tryChange(term, catalog -> RegionChanges.merge(catalog, pair))) {
        return;
      }
      LOG.info("Merged {} and {}, which have gone cold", pair.get(0), pair.get(1));
    }
  }

  /** Returns the regions of the tables that load splitting has cut. */
  private static Stream<RegionInfo> partedRegions(Term term) {
    return term.catalog().tables().values().stream()
        .filter(table -> !table.loadBoundaries().isEmpty())
        .flatMap(table -> table.regions().stream());
  }

  private static boolean tryChange(Term term, Function<Catalog, CatalogChange> change) {
    try {
      term.apply(change);
      return true;
    } catch (BasaltException e) {
      if (e.code().isRetriable() || e.code() == ErrorCode.INTERNAL) {
        throw e;
      }
      // It is over a quota, or a user changed the table meanwhile.
      LOG.debug("Left the regions as they are. {}", e.getMessage());
      return false;
    }
  }
}
