package basalt.master;

import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.schema.TableSchema;
import java.util.Map;

/**
 * How a node is to hold one region, or reports that it does.
 *
 * @param online whether it serves. An offline region is still held, since the log may have data of
 *     it that is not flushed.
 */
public record Assignment(
    RegionInfo region, long epoch, TableSchema schema, Map<Bytes, Long> familyIds, boolean online) {
  public Assignment offline() {
    return new Assignment(region, epoch, schema, familyIds, false);
  }
}
