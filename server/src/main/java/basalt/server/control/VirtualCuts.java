package basalt.server.control;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.ServerMetrics;
import basalt.master.TableEntry;
import basalt.runtime.Clock;
import basalt.server.catalog.VirtualLayout;
import basalt.server.node.NodeLink;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Cuts salted tables into virtual regions of like size, about as many as they have real ones, so
 * that MapReduce and Spark read them side by side. Any bucket is a fair sample of a table's keys,
 * so the cuts are taken from the first. They move no data, and are kept only in memory.
 */
final class VirtualCuts {
  private static final Logger LOG = LoggerFactory.getLogger(VirtualCuts.class);
  private static final long INTERVAL_MILLIS = 2_000;
  private static final long MIN_PART_BYTES = 2 << 20;

  /** A region is cut anew once its size has changed by this factor. */
  private static final double GROWTH = 1.5;

  /** The cuts within a region of the first bucket, and the size at which they were made. */
  private record Cuts(List<Bytes> keys, long bytes) {
    boolean suit(long bytesNow) {
      return bytesNow <= GROWTH * bytes && bytes <= GROWTH * bytesNow;
    }
  }

  private final NodeCaller links;
  private final Clock clock;
  private volatile Map<TableName, VirtualLayout> layouts = Map.of();

  // Only the master's upkeep touches these.
  private Map<RegionInfo, Cuts> byRegion = Map.of();
  private long ranAtMillis;

  VirtualCuts(NodeCaller links, Clock clock) {
    this.links = links;
    this.clock = clock;
  }

  Map<TableName, VirtualLayout> layouts() {
    return layouts;
  }

  void runIfDue(Term term) {
    if (Math.abs(clock.millis() - ranAtMillis) < INTERVAL_MILLIS) {
      return;
    }
    ranAtMillis = clock.millis();
    List<TableEntry> salted =
        term.catalog().tables().values().stream()
            .filter(table -> table.schema().saltBuckets() > 0)
            .toList();
    Map<RegionInfo, Long> sizes = salted.isEmpty() ? Map.of() : sizes();
    Map<RegionInfo, Cuts> made = new HashMap<>();
    Map<TableName, VirtualLayout> next = new HashMap<>();
    for (TableEntry table : salted) {
      List<Bytes> keys = keysOf(term, table, sizes, made);
      VirtualLayout last = layouts.get(table.name());
      if (last != null || !keys.isEmpty()) {
        next.put(
            table.name(),
            last != null && last.cuts().equals(keys)
                ? last
                : new VirtualLayout(table.name(), keys, clock.millis()));
      }
    }
    byRegion = made;
    layouts = next;
  }

  private Map<RegionInfo, Long> sizes() {
    Map<RegionInfo, Long> sizes = new HashMap<>();
    for (ServerMetrics node : links.askAll(NodeLink::status).values()) {
      node.regions()
          .forEach(one -> sizes.put(one.region(), one.storeFileBytes() + one.memtableBytes()));
    }
    return sizes;
  }

  private List<Bytes> keysOf(
      Term term, TableEntry table, Map<RegionInfo, Long> sizes, Map<RegionInfo, Cuts> made) {
    List<RegionInfo> first =
        table.regions().stream().filter(region -> region.bucket().index() == 0).toList();
    long tableBytes =
        table.regions().stream().mapToLong(region -> sizes.getOrDefault(region, 0L)).sum();
    int parts =
        (int) Math.min(table.schema().saltBuckets(), tableBytes / first.size() / MIN_PART_BYTES);
    SortedSet<Bytes> keys = new TreeSet<>();
    for (RegionInfo region : first) {
      Cuts cuts = byRegion.getOrDefault(region, new Cuts(List.of(), 0));
      Long bytes = sizes.get(region);
      if (bytes != null && !cuts.suit(bytes)) {
        try {
          cuts =
              parts < 2
                  ? new Cuts(List.of(), 0)
                  : new Cuts(term.askOwner(region, link -> link.cutPoints(region, parts)), bytes);
        } catch (BasaltException e) {
          LOG.debug("The next round cuts {}", region, e);
        }
      }
      made.put(region, cuts);
      keys.add(region.range().start());
      keys.addAll(cuts.keys());
    }
    keys.remove(Bytes.EMPTY);
    return List.copyOf(keys);
  }
}
