package basalt.wire.admin;

import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.admin.RegionMetrics;
import basalt.api.schema.TableSchema;
import java.util.List;
import java.util.Optional;

/** The regions of this node, which answers for them whether or not there is a master. */
public interface HeldRegions {
  Optional<RegionInfo> find(Bytes fullOrEncodedName);

  TableSchema schema(RegionInfo region);

  /** Returns the metrics of the regions in service, oldest first. */
  List<RegionMetrics> metrics();

  RegionMetrics metrics(RegionInfo region);

  /** Returns once all that was written before the call is in store files. */
  void flush(List<RegionInfo> regions);

  /** Flushes all regions that are in service. */
  void flushAll();

  /** Starts to compact one family, or all. */
  void compact(RegionInfo region, Optional<Bytes> family, boolean major);

  /** Returns the earlier setting. */
  boolean setCompactionsEnabled(boolean enabled);
}
