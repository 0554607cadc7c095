package basalt.master;

import basalt.api.Bucket;
import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.schema.TableSchema;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * The shape of a table or snapshot.
 *
 * @param familyIds data is stored under these, not under names, and a new family gets a new one: so
 *     a deleted family's data cannot return with its name
 * @param regions in {@link RegionInfo#ORDER}, covering every row once
 */
public record TableShape(TableSchema schema, Map<Bytes, Long> familyIds, List<RegionInfo> regions) {
  public TableShape {
    familyIds = Map.copyOf(familyIds);
    regions = List.copyOf(regions);
  }

  /** Whether the regions cover every key of every bucket once, in order. */
  boolean isComplete() {
    int buckets = schema.saltBuckets();
    int bucket = 0;
    Bytes next = Bytes.EMPTY;
    for (RegionInfo region : regions) {
      if (!region.bucket().equals(new Bucket(bucket, buckets))
          || !region.range().start().equals(next)
          || region.range().isEmpty()) {
        return false;
      }
      next = region.range().end();
      bucket += next.isEmpty() ? 1 : 0;
    }
    return bucket == Math.max(1, buckets) && next.isEmpty();
  }

  TableShape withRegions(List<RegionInfo> regions) {
    return new TableShape(schema, familyIds, regions);
  }

  /** Returns the region's position, or a negative number if it is not here. */
  int indexOf(RegionInfo region) {
    int index = Collections.binarySearch(regions, region, RegionInfo.ORDER);
    return index >= 0 && regions.get(index).equals(region) ? index : -1;
  }
}
