package basalt.gateway.rows;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.admin.Admin;
import basalt.runtime.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Some of the keys that regions store, by which a heat map knows how far their rows reach. To find
 * them reads the disk, so all users share them for a while. Never show them. Safe for many threads.
 */
public final class RegionKeys {
  private static final Duration LIFE = Duration.ofSeconds(30);

  private record Known(List<Bytes> keys, long nanos) {}

  private final Clock clock;
  private final Map<Long, Known> byRegion = new ConcurrentHashMap<>();

  public RegionKeys(Clock clock) {
    this.clock = clock;
  }

  /** Returns none while the region is moving. */
  public List<Bytes> of(Admin admin, RegionInfo region, int parts) {
    Known known = byRegion.get(region.id());
    if (known == null) {
      known = new Known(ask(admin, region, parts), clock.nanos());
      byRegion.put(region.id(), known);
    }
    return known.keys();
  }

  private static List<Bytes> ask(Admin admin, RegionInfo region, int parts) {
    try {
      return admin.cutPoints(region, parts);
    } catch (BasaltException e) {
      return List.of();
    }
  }

  /** Call it now and then. */
  public void expire() {
    byRegion.values().removeIf(known -> clock.nanos() - known.nanos() > LIFE.toNanos());
  }
}
