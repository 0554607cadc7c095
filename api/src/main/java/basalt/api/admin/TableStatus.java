package basalt.api.admin;

import basalt.api.TableName;
import basalt.api.schema.TableSchema;

/** A table's schema, and whether it serves reads and writes. */
public record TableStatus(TableSchema schema, boolean enabled) {
  public TableName name() {
    return schema.name();
  }

  /** Refuses a table that is disabled. */
  public void requireEnabled() {
    if (!enabled) {
      throw name().disabled();
    }
  }
}
