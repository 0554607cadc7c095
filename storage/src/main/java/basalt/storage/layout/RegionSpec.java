package basalt.storage.layout;

import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.schema.TableSchema;
import java.util.Map;

/**
 * What an engine needs to know to host a region.
 *
 * @param epoch higher each time the region is opened; it makes the names of new files unique
 * @param familyIds positive, and never the same for two families of a table, past or present
 */
public record RegionSpec(
    RegionInfo info, long epoch, TableSchema schema, Map<Bytes, Long> familyIds) {}
