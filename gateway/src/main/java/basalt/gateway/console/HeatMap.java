package basalt.gateway.console;

import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.RegionTraffic;
import basalt.api.admin.TrafficSample;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A table's traffic by key and time. Each region has an equal share of the key axis. */
record HeatMap(List<Band> bands) {
  static final int COLUMNS = 60;
  private static final int BANDS = 48;
  private static final int MAX_BANDS = 192;
  private static final int MAX_CUT_PARTS = 16;

  /** A key that was sampled less often than this may owe that to chance. */
  private static final int SAMPLES_OF_HOT_KEY = 4;

  /** What makes a cell hot. */
  enum Measure {
    REQUESTS,
    READS,
    WRITES,
    BYTES;

    long of(TrafficSample sample) {
      return sample.weight()
          * switch (this) {
            case REQUESTS -> 1L;
            case READS -> sample.isWrite() ? 0L : 1L;
            case WRITES -> sample.isWrite() ? 1L : 0L;
            case BYTES -> sample.bytes();
          };
    }
  }

  /** Gives keys that cut a region's stored rows into so many parts. */
  interface StoredKeys {
    List<Bytes> of(RegionInfo region, int parts);
  }

  /**
   * The traffic of one key.
   *
   * @param isExact whether each of its samples stands for only itself
   */
  record HotKey(Bytes key, RegionLocation region, long sum, int samples, boolean isExact) {
    HotKey plus(HotKey other) {
      return new HotKey(
          key, region, sum + other.sum, samples + other.samples, isExact && other.isExact);
    }
  }

  /**
   * A slice of the keys: the region where it starts, the keys in it that had traffic, and its sums,
   * oldest first.
   */
  static final class Band {
    final RegionLocation region;
    final NavigableMap<Bytes, HotKey> keys = new TreeMap<>();
    final long[] sums = new long[COLUMNS];

    Band(RegionLocation region) {
      this.region = region;
    }
  }

  /** Takes a table's regions in order, and samples of that table. */
  static HeatMap of(
      List<RegionLocation> regions,
      List<TrafficSample> samples,
      Duration period,
      Measure measure,
      StoredKeys stored) {
    int perRegion = Math.max(1, BANDS / regions.size());
    int regionsPerBand = (regions.size() - 1) / MAX_BANDS + 1;
    Map<Long, RegionTraffic> byRegion =
        RegionTraffic.of(samples, table -> regions).stream()
            .collect(Collectors.toMap(traffic -> traffic.region().id(), traffic -> traffic));
    List<Band> bands = new ArrayList<>();
    for (int i = 0; i < regions.size(); i++) {
      RegionLocation region = regions.get(i);
      if (i % regionsPerBand == 0) {
        Stream.generate(() -> new Band(region)).limit(perRegion).forEach(bands::add);
      }
      RegionTraffic own = byRegion.get(region.region().id());
      if (own != null) {
        KeyAxis axis = axisOf(own, Math.min(perRegion, MAX_CUT_PARTS), stored);
        fill(bands.subList(bands.size() - perRegion, bands.size()), own, axis, period, measure);
      }
    }
    return new HeatMap(bands);
  }

  /** By the samples alone, a few neighbours would be spread over the whole region. */
  private static KeyAxis axisOf(RegionTraffic traffic, int parts, StoredKeys stored) {
    List<Bytes> keys = new ArrayList<>(parts > 1 ? stored.of(traffic.region(), parts) : List.of());
    traffic.samples().forEach(sample -> keys.add(sample.key()));
    return new KeyAxis(keys);
  }

  private static void fill(
      List<Band> bands, RegionTraffic traffic, KeyAxis axis, Duration period, Measure measure) {
    for (TrafficSample sample : traffic.samples()) {
      long amount = measure.of(sample);
      if (amount == 0) {
        continue;
      }
      Band band =
          bands.get(Math.min(bands.size() - 1, (int) (axis.placeOf(sample.key()) * bands.size())));
      band.keys.merge(
          sample.key(),
          new HotKey(sample.key(), traffic.location(), amount, 1, sample.weight() == 1),
          HotKey::plus);
      long columnsAgo = sample.ageMillis() * COLUMNS / period.toMillis();
      band.sums[(int) Math.max(0, COLUMNS - 1 - columnsAgo)] += amount;
    }
  }

  /** Returns up to so many of the keys that have a hundredth of the traffic, hottest first. */
  List<HotKey> hotKeys(int limit) {
    long total = bands.stream().flatMapToLong(band -> LongStream.of(band.sums)).sum();
    return bands.stream()
        .flatMap(band -> band.keys.values().stream())
        .filter(key -> key.isExact() || key.samples() >= SAMPLES_OF_HOT_KEY)
        .filter(key -> 100 * key.sum() >= total)
        .sorted(Comparator.comparingLong(HotKey::sum).reversed().thenComparing(HotKey::key))
        .limit(limit)
        .toList();
  }
}
