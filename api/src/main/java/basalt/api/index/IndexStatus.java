package basalt.api.index;

import basalt.api.schema.TableSchema;
import java.util.List;

/**
 * An index, and how far its build has got.
 *
 * @param ready whether it can be read
 * @param progress from 0 to 1
 */
public record IndexStatus(IndexSchema schema, boolean ready, double progress) {
  /** Returns a table's indexes in order of name. */
  public static List<IndexStatus> of(TableSchema table) {
    return IndexDefinition.of(table).stream().map(IndexDefinition::status).toList();
  }
}
