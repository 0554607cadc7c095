package basalt.master;

import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.TableStatus;
import basalt.api.schema.TableSchema;
import java.util.List;
import java.util.Set;

/**
 * What the catalog knows of one table.
 *
 * @param unassigned the ids of regions that an operator took out of service
 */
public record TableEntry(Layout layout, boolean enabled, Set<Long> unassigned) {
  public TableEntry {
    unassigned = Set.copyOf(unassigned);
  }

  TableEntry(Layout layout, boolean enabled) {
    this(layout, enabled, Set.of());
  }

  public TableSchema schema() {
    return layout.schema();
  }

  public TableName name() {
    return schema().name();
  }

  public List<RegionInfo> regions() {
    return layout.regions();
  }

  public TableStatus status() {
    return new TableStatus(schema(), enabled);
  }

  public boolean isOnline(RegionInfo region) {
    return enabled && !unassigned.contains(region.id());
  }

  TableEntry withLayout(Layout layout) {
    return new TableEntry(layout, enabled, unassigned);
  }

  TableEntry requireEnabled() {
    status().requireEnabled();
    return this;
  }

  TableEntry requireDisabled() {
    if (enabled) {
      throw ErrorCode.TABLE_NOT_DISABLED.exception("Table %s is not disabled.", name());
    }
    return this;
  }
}
