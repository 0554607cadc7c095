package basalt.server.catalog;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.RegionLocation;
import basalt.master.TableEntry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** The virtual regions into which a salted table is cut for stock clients. Immutable. */
public final class VirtualLayout {
  private final List<RegionInfo> regions = new ArrayList<>();
  private final NavigableMap<MetaKey, Optional<RegionInfo>> rows = new TreeMap<>();
  private final long cutMillis;

  /** Takes the first key of each region but the first, in order. */
  public VirtualLayout(TableName table, List<Bytes> cuts, long cutMillis) {
    this.cutMillis = cutMillis;
    for (int i = 0; i <= cuts.size(); i++) {
      regions.add(
          RegionInfo.virtual(
              table,
              new KeyRange(
                  i == 0 ? Bytes.EMPTY : cuts.get(i - 1),
                  i == cuts.size() ? Bytes.EMPTY : cuts.get(i))));
    }
    rows.put(MetaKey.of(Bytes.of(table.toString())), Optional.empty());
    regions.forEach(region -> rows.put(MetaKey.of(region.name()), Optional.of(region)));
  }

  public List<Bytes> cuts() {
    return regions.stream().skip(1).map(region -> region.range().start()).toList();
  }

  NavigableMap<MetaKey, Optional<RegionInfo>> rows() {
    return rows;
  }

  /**
   * Deals the virtual regions out to the nodes of the real ones. Of two locations with one start
   * key, stock clients keep the one with the higher number, so a later cut raises that.
   */
  RegionLocation locate(
      RegionInfo region, TableEntry table, Function<RegionInfo, RegionLocation> locations) {
    int position = Collections.binarySearch(regions, region, RegionInfo.ORDER);
    RegionLocation real = locations.apply(table.regions().get(position % table.regions().size()));
    return new RegionLocation(region, real.server(), real.epoch() + cutMillis, table.enabled());
  }
}
