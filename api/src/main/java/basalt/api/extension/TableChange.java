package basalt.api.extension;

import basalt.api.schema.TableSchema;

/**
 * A change of a whole table.
 *
 * @param schema the one that it has afterwards, or for a deletion the one that it had
 */
public record TableChange(Kind kind, TableSchema schema) {
  /** What happens to the table. */
  public enum Kind {
    /** Also as the clone of a snapshot. */
    CREATE,
    ALTER,
    ENABLE,
    DISABLE,
    TRUNCATE,
    RESTORE,
    DELETE
  }
}
