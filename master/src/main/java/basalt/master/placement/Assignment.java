package basalt.master.placement;

import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.schema.TableSchema;
import java.util.Map;

/**
 * How a node is to hold one region, or reports that it does.
 *
 * @param online whether it serves. An offline region is still held, since a log may have data of it
 *     that is not flushed.
 * @param commits whether transactions may begin to commit in it
 */
public record Assignment(
    Placement placement,
    TableSchema schema,
    Map<Bytes, Long> familyIds,
    boolean online,
    boolean commits) {
  public RegionInfo region() {
    return placement.region();
  }

  public long epoch() {
    return placement.epoch();
  }
}
