package basalt.gateway.console;

import basalt.api.Bytes;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.RegionTraffic;
import basalt.api.admin.TrafficSample;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table's traffic by key and time. Each region has an equal share of the key axis. */
final class HeatMap {
  static final int COLUMNS = 60;
  private static final int BANDS = 48;
  private static final int MAX_BANDS = 192;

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

  /**
   * A slice of the keys: the region where it starts, the keys sampled in it, and its sums, oldest
   * first.
   */
  static final class Band {
    final RegionLocation region;
    final NavigableSet<Bytes> keys = new TreeSet<>();
    final long[] sums = new long[COLUMNS];

    Band(RegionLocation region) {
      this.region = region;
    }
  }

  private HeatMap() {}

  /** Takes a table's regions in order, and samples of that table. */
  static List<Band> of(
      List<RegionLocation> regions, List<TrafficSample> samples, Duration period, Measure measure) {
    int perRegion = Math.max(1, BANDS / regions.size());
    int regionsPerBand = (regions.size() - 1) / MAX_BANDS + 1;
    Map<Long, List<TrafficSample>> byRegion =
        RegionTraffic.of(samples, table -> regions).stream()
            .collect(Collectors.toMap(traffic -> traffic.region().id(), RegionTraffic::samples));
    List<Band> bands = new ArrayList<>();
    for (int i = 0; i < regions.size(); i++) {
      RegionLocation region = regions.get(i);
      if (i % regionsPerBand == 0) {
        Stream.generate(() -> new Band(region)).limit(perRegion).forEach(bands::add);
      }
      List<TrafficSample> own = byRegion.get(region.region().id());
      if (own != null) {
        fill(bands.subList(bands.size() - perRegion, bands.size()), own, period, measure);
      }
    }
    return bands;
  }

  private static void fill(
      List<Band> bands, List<TrafficSample> samples, Duration period, Measure measure) {
    KeyAxis axis = new KeyAxis(samples.stream().map(TrafficSample::key).toList());
    for (TrafficSample sample : samples) {
      Band band =
          bands.get(Math.min(bands.size() - 1, (int) (axis.placeOf(sample.key()) * bands.size())));
      band.keys.add(sample.key());
      band.sums[
              (int) Math.max(0, COLUMNS - 1 - sample.ageMillis() * COLUMNS / period.toMillis())] +=
          measure.of(sample);
    }
  }
}
