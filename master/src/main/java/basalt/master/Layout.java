package basalt.master;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.schema.TableSchema;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * The shape of a table or snapshot.
 *
 * @param familyIds data is stored under these, not under names, and a new family gets a new one: so
 *     a deleted family's data cannot return with its name
 * @param regions in key order, covering every key once
 */
public record Layout(TableSchema schema, Map<Bytes, Long> familyIds, List<RegionInfo> regions) {
  public Layout {
    familyIds = Map.copyOf(familyIds);
    regions = List.copyOf(regions);
  }

  List<KeyRange> ranges() {
    return regions.stream().map(RegionInfo::range).toList();
  }

  Layout withRegions(List<RegionInfo> regions) {
    return new Layout(schema, familyIds, regions);
  }

  /** Returns the region's position, or a negative number if it is not here. */
  int indexOf(RegionInfo region) {
    int index =
        Collections.binarySearch(regions, region, Comparator.comparing(r -> r.range().start()));
    return index >= 0 && regions.get(index).equals(region) ? index : -1;
  }
}
