package basalt.api.extension;

import basalt.api.Database;
import basalt.api.RegionInfo;
import basalt.api.schema.TableSchema;

/**
 * Where an observed request runs.
 *
 * @param database for this table and others. Do not close it. Its calls are observed too.
 */
public record ObservedRegion(RegionInfo info, TableSchema schema, Database database) {}
