package basalt.api.admin;

import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The sampled requests to the keys of one region, and what they show.
 *
 * @param samples oldest first; there is at least one
 */
public record RegionTraffic(RegionLocation location, List<TrafficSample> samples) {
  /** The time is cut into so many periods, to see whether the traffic stays where it is. */
  private static final int PERIODS = 3;

  private static final int MIN_SAMPLES = 30;

  /** A split that leaves less than this share on one side gains too little. */
  private static final double LEAST_SIDE = 0.2;

  private static final double HOT_ROW_SHARE = 0.5;

  /** How requests lie among a region's keys. */
  public enum Shape {
    /** Over many keys that stay the same, so that a split would part them. */
    SPREAD,
    /** Most go to one row. */
    HOT_ROW,
    /** They move through the keys in one direction, as timestamps and counters do. */
    RISING,
    /** They wander, or are too few to tell. */
    UNSTEADY
  }

  /** A key and the number of requests to it. */
  public record HotKey(Bytes key, long requests) {}

  public RegionTraffic {
    samples = List.copyOf(samples);
  }

  /**
   * Gives each sample to the region that holds its key now, and returns the busiest first.
   *
   * @param regionsOf a table's regions, or none if it is gone
   */
  public static List<RegionTraffic> of(
      List<TrafficSample> samples, Function<TableName, List<RegionLocation>> regionsOf) {
    Map<TableName, NavigableMap<Bytes, RegionLocation>> tables = new HashMap<>();
    IdentityHashMap<RegionLocation, List<TrafficSample>> byRegion = new IdentityHashMap<>();
    for (TrafficSample sample :
        samples.stream().sorted(Comparator.comparingLong(one -> -one.ageMillis())).toList()) {
      RegionInfo served = sample.region();
      // A key that was cut short may lie before its region.
      Bytes key = Collections.max(List.of(sample.key(), served.range().start()));
      Map.Entry<Bytes, RegionLocation> holder =
          tables
              .computeIfAbsent(served.table(), table -> bySortKey(regionsOf.apply(table)))
              .floorEntry(served.bucket().prefix().concat(key));
      if (holder != null && holder.getValue().region().bucket().equals(served.bucket())) {
        byRegion.computeIfAbsent(holder.getValue(), region -> new ArrayList<>()).add(sample);
      }
    }
    return byRegion.entrySet().stream()
        .map(entry -> new RegionTraffic(entry.getKey(), entry.getValue()))
        .map(traffic -> Map.entry(-traffic.requests(), traffic))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }

  private static NavigableMap<Bytes, RegionLocation> bySortKey(List<RegionLocation> regions) {
    NavigableMap<Bytes, RegionLocation> sorted = new TreeMap<>();
    regions.forEach(location -> sorted.put(location.region().sortKey(), location));
    return sorted;
  }

  public RegionInfo region() {
    return location.region();
  }

  public long requests() {
    return weigh(samples, sample -> true);
  }

  public long writes() {
    return weigh(samples, TrafficSample::isWrite);
  }

  public long bytes() {
    return samples.stream().mapToLong(sample -> sample.bytes() * sample.weight()).sum();
  }

  /** Returns the keys that were sampled more than once, hottest first. */
  public List<HotKey> hotKeys() {
    return samples.stream().collect(Collectors.groupingBy(TrafficSample::key)).entrySet().stream()
        .filter(key -> key.getValue().size() > 1)
        .map(key -> new HotKey(key.getKey(), weigh(key.getValue(), sample -> true)))
        .sorted(Comparator.comparingLong(HotKey::requests).reversed().thenComparing(HotKey::key))
        .toList();
  }

  public Shape shape() {
    if (samples.size() < MIN_SAMPLES) {
      return Shape.UNSTEADY;
    }
    long hottest = hotKeys().stream().mapToLong(HotKey::requests).findFirst().orElse(0);
    if (hottest > HOT_ROW_SHARE * requests()) {
      return Shape.HOT_ROW;
    }
    if (splitKey().isPresent()) {
      return Shape.SPREAD;
    }
    List<Bytes> middles = periods().stream().map(RegionTraffic::halvingKey).toList();
    int direction = Integer.signum(middles.get(1).compareTo(middles.get(0)));
    return direction != 0 && direction == Integer.signum(middles.get(2).compareTo(middles.get(1)))
        ? Shape.RISING
        : Shape.UNSTEADY;
  }

  /** Returns the key that halves the traffic, if it would have parted it all the time. */
  public Optional<Bytes> splitKey() {
    return Optional.of(halvingKey(samples)).filter(this::wouldPart);
  }

  /** Whether a split just before the key would have left a fair share on each side all the time. */
  public boolean wouldPart(Bytes key) {
    return samples.size() >= MIN_SAMPLES
        && periods().stream()
            .mapToDouble(
                period ->
                    1.0
                        * weigh(period, sample -> sample.key().compareTo(key) < 0)
                        / weigh(period, sample -> true))
            .allMatch(below -> below >= LEAST_SIDE && below <= 1 - LEAST_SIDE);
  }

  private List<List<TrafficSample>> periods() {
    int size = samples.size();
    return IntStream.range(0, PERIODS)
        .mapToObj(i -> samples.subList(i * size / PERIODS, (i + 1) * size / PERIODS))
        .toList();
  }

  /** Returns the key that has the nearest to half of the weight before it. */
  private static Bytes halvingKey(List<TrafficSample> samples) {
    NavigableMap<Bytes, Long> weights = new TreeMap<>();
    samples.forEach(sample -> weights.merge(sample.key(), sample.weight(), Long::sum));
    long total = weigh(samples, sample -> true);
    long before = 0;
    for (Map.Entry<Bytes, Long> key : weights.entrySet()) {
      if (2 * before + key.getValue() >= total) {
        return key.getKey();
      }
      before += key.getValue();
    }
    return weights.lastKey();
  }

  private static long weigh(List<TrafficSample> samples, Predicate<TrafficSample> counts) {
    return samples.stream().filter(counts).mapToLong(TrafficSample::weight).sum();
  }
}
