package basalt.transfer.phoenix;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.TableName;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import java.util.function.Consumer;

/**
 * The HBase under a Phoenix.
 *
 * @param id tells it from other clusters
 * @param readCheck throws unless all of a table can be read
 */
public record SourceTables(String id, Database database, Consumer<TableName> readCheck) {
  /** Phoenix keeps a table's local indexes in such families of it. */
  private static final Bytes LOCAL_INDEX_PREFIX = Bytes.of("L#");

  boolean exists(TableName table) {
    return database.admin().findTable(table).isPresent();
  }

  Database toRead(TableName table) {
    readCheck.accept(table);
    return database;
  }

  /** Returns the families that hold a table's rows, and none of its options. */
  TableSchema familiesOf(TableName table) {
    return new TableSchema(
        table,
        toRead(table).admin().table(table).schema().families().stream()
            .filter(family -> !family.name().startsWith(LOCAL_INDEX_PREFIX))
            .toList(),
        Options.NONE);
  }
}
