package basalt.master;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.TableStatus;
import basalt.api.schema.TableSchema;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the catalog knows of one table.
 *
 * @param unassigned the ids of regions that an operator took out of service
 * @param loadBoundaries the {@link RegionInfo#sortKey}s at which load splitting has cut, and may
 *     join again
 */
public record TableEntry(
    TableShape layout, boolean enabled, Set<Long> unassigned, Set<Bytes> loadBoundaries) {
  public TableEntry {
    loadBoundaries = Set.copyOf(loadBoundaries);
    unassigned = Set.copyOf(unassigned);
  }

  TableEntry(TableShape layout, boolean enabled) {
    this(layout, enabled, Set.of(), Set.of());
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

  /** Returns it as users see it. HBase's client compares the schemas of two sites. */
  public TableStatus status() {
    return new TableStatus(StreamChanges.withoutStream(schema()), enabled);
  }

  public boolean isOnline(RegionInfo region) {
    return enabled && !unassigned.contains(region.id());
  }

  TableEntry withLayout(TableShape layout) {
    Set<Bytes> remaining =
        loadBoundaries.isEmpty()
            ? loadBoundaries
            : layout.regions().stream()
                .map(RegionInfo::sortKey)
                .filter(loadBoundaries::contains)
                .collect(Collectors.toSet());
    return new TableEntry(layout, enabled, unassigned, remaining);
  }

  /** Takes a schema with the same families. */
  TableEntry withSchema(TableSchema changed) {
    return withLayout(new TableShape(changed, layout.familyIds(), regions()));
  }

  /** Enabling or disabling also ends any operator's unassignment. */
  TableEntry withEnabled(boolean isEnabled) {
    return new TableEntry(layout, isEnabled, Set.of(), loadBoundaries);
  }

  TableEntry withLoadBoundary(Bytes sortKey) {
    Set<Bytes> boundaries = new HashSet<>(loadBoundaries);
    boundaries.add(sortKey);
    return new TableEntry(layout, enabled, unassigned, boundaries);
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
