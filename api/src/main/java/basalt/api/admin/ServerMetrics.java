package basalt.api.admin;

import java.util.List;

/** The load of one server, and of each region that it serves. */
public record ServerMetrics(
    ServerName name, long usedHeapBytes, long maxHeapBytes, List<RegionMetrics> regions) {
  public ServerMetrics {
    regions = List.copyOf(regions);
  }
}
