package basalt.master.placement;

import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.admin.RegionTraffic;
import basalt.api.admin.ServerName;
import basalt.api.admin.Switch;
import basalt.api.admin.TrafficSample;
import basalt.master.Catalog;
import basalt.master.RegionChanges;
import basalt.master.TableEntry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * When regions split by load, and when they merge again. A split is only a means for the balancer,
 * so it is made only on a node that has more than its share.
 *
 * @param minRate the requests a second below which a node is not worth relieving; 0 for never
 * @param mergeAfterMillis how long two regions must have been cold
 */
public record LoadPolicy(long minRate, long mergeAfterMillis, long defaultMaxRegionBytes) {
  /** How far back the decisions look. */
  public static final Duration EVIDENCE = Duration.ofSeconds(15);

  /** A node counts as overloaded from this multiple of the mean. */
  private static final double OVERLOAD = 1.15;

  /** Regions of up to this share of a node's fair load can be dealt out evenly enough. */
  private static final double LARGEST_PIECE = 0.4;

  /** A region is cold below this share of the least rate. The gap keeps it from flapping. */
  private static final double COLD_SHARE = 0.05;

  /** A merged region stays below this share of the size at which it would split. */
  private static final double SMALL_SHARE = 0.25;

  /** Where a region should split. */
  public record Split(RegionInfo region, Bytes key) {}

  public static double rateOf(RegionTraffic traffic) {
    return 1.0 * traffic.requests() / EVIDENCE.toSeconds();
  }

  /** Returns the nodes that have more than their share of the traffic. */
  public Set<ServerName> overloaded(List<RegionTraffic> regions, int nodes) {
    double least = Math.max((double) minRate, OVERLOAD * meanRate(regions, nodes));
    return regions.stream()
        .collect(
            Collectors.groupingBy(
                traffic -> traffic.location().server(),
                Collectors.summingDouble(LoadPolicy::rateOf)))
        .entrySet()
        .stream()
        .filter(node -> minRate > 0 && node.getValue() > least)
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  /** Takes regions busiest first, and returns the split that would help most. */
  public Optional<Split> nextSplit(Catalog catalog, List<RegionTraffic> regions, int nodes) {
    Set<ServerName> overloaded = overloaded(regions, nodes);
    double largest = LARGEST_PIECE * meanRate(regions, nodes);
    return regions.stream()
        .filter(traffic -> overloaded.contains(traffic.location().server()))
        .filter(traffic -> rateOf(traffic) > largest && hasLasted(traffic))
        .flatMap(
            traffic ->
                traffic
                    .splitKey()
                    .flatMap(key -> RegionChanges.allowedBoundary(catalog, traffic.region(), key))
                    .filter(traffic::wouldPart)
                    .map(key -> new Split(traffic.region(), key))
                    .stream())
        .findFirst();
  }

  /** A burst, or traffic that has ended, is no reason to split. */
  private static boolean hasLasted(RegionTraffic traffic) {
    List<TrafficSample> samples = traffic.samples();
    long fifth = EVIDENCE.toMillis() / 5;
    return samples.get(samples.size() / 4).ageMillis() > 3 * fifth
        && samples.get(3 * samples.size() / 4).ageMillis() < 2 * fifth;
  }

  private static double meanRate(List<RegionTraffic> regions, int nodes) {
    return regions.stream().mapToDouble(LoadPolicy::rateOf).sum() / Math.max(1, nodes);
  }

  public boolean isCold(RegionTraffic traffic) {
    return rateOf(traffic) < COLD_SHARE * minRate;
  }

  /**
   * Returns two neighbours that load splitting parted, and that are now small and cold.
   *
   * @param coldBytes by id, the size of each region that has long been cold
   */
  public Optional<List<RegionInfo>> nextMerge(Catalog catalog, Map<Long, Long> coldBytes) {
    for (TableEntry table : catalog.tables().values()) {
      if (table.loadBoundaries().isEmpty()
          || !catalog.isOn(Switch.MERGE)
          || !table.schema().mergeEnabled()) {
        continue;
      }
      double maxBytes = SMALL_SHARE * table.schema().maxRegionBytes().orElse(defaultMaxRegionBytes);
      for (int i = 1; i < table.regions().size(); i++) {
        List<RegionInfo> pair = table.regions().subList(i - 1, i + 1);
        Long lower = coldBytes.get(pair.get(0).id());
        Long upper = coldBytes.get(pair.get(1).id());
        if (lower != null
            && upper != null
            && lower + upper <= maxBytes
            && table.loadBoundaries().contains(pair.get(1).sortKey())) {
          return Optional.of(pair);
        }
      }
    }
    return Optional.empty();
  }
}
