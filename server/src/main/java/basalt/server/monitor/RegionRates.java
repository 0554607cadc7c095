package basalt.server.monitor;

import basalt.api.admin.Activity;
import basalt.api.admin.NodeStatus;
import basalt.runtime.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Turns the regions' counts of requests into rates over the last seconds. Safe for many threads.
 */
final class RegionRates {
  static final Duration INTERVAL = Duration.ofSeconds(2);
  private static final int KEPT_READINGS = 3;

  private record Reading(long nanos, Map<Long, NodeStatus.Region> byId) {}

  private final Clock clock;

  /** Guarded by this. Oldest first, and never empty. */
  private final Deque<Reading> readings = new ArrayDeque<>();

  RegionRates(Clock clock) {
    this.clock = clock;
    readings.add(new Reading(clock.nanos(), Map.of()));
  }

  /** Call it at each {@link #INTERVAL}. */
  synchronized void note(List<NodeStatus.Region> regions) {
    readings.addLast(
        new Reading(
            clock.nanos(),
            regions.stream().collect(Collectors.toMap(NodeStatus.Region::id, region -> region))));
    if (readings.size() > KEPT_READINGS) {
      readings.removeFirst();
    }
  }

  /** Leaves out the regions that have had no request. */
  synchronized List<Activity.Rate> of(List<NodeStatus.Region> regions) {
    Reading oldest = readings.getFirst();
    double seconds = Math.max(1, (clock.nanos() - oldest.nanos()) / 1e9);
    List<Activity.Rate> rates = new ArrayList<>();
    for (NodeStatus.Region region : regions) {
      NodeStatus.Region before = oldest.byId().get(region.id());
      long reads = growth(before == null ? 0 : before.reads(), region.reads());
      long writes = growth(before == null ? 0 : before.writes(), region.writes());
      if (reads + writes > 0) {
        rates.add(
            new Activity.Rate(region.table(), region.id(), reads / seconds, writes / seconds));
      }
    }
    return rates;
  }

  /** A region that has been opened again counts from 0. */
  private static long growth(long before, long now) {
    return now < before ? now : now - before;
  }
}
