package basalt.simulation.work;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Database;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.index.IndexDefinition;
import basalt.api.index.IndexScan;
import basalt.api.index.IndexSchema;
import basalt.server.control.IndexOracle;
import basalt.simulation.schedule.SeededScheduler;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** What must hold of a table's indexes once it is at rest. */
final class IndexChecks {
  private static final Duration SWEEP_TIME = Duration.ofMinutes(10);

  private IndexChecks() {}

  /** Returns the table, and those of its global indexes. */
  static List<TableName> tablesOf(Admin admin, TableName table) {
    return Stream.concat(
            Stream.of(table),
            IndexDefinition.of(admin.table(table).schema()).stream()
                .filter(index -> !index.schema().local())
                .map(index -> IndexDefinition.tableOf(index.id())))
        .toList();
  }

  /** Each index gives the rows of a full scan, and comes to have just one entry for each. */
  static void check(SeededScheduler scheduler, Database database, TableName name) {
    Table table = database.table(name);
    for (IndexDefinition index : IndexDefinition.of(database.admin().table(name).schema())) {
      IndexSchema schema = index.schema();
      IndexScan all = IndexScan.of(schema.name());
      Selection.Builder covered = Selection.builder();
      schema.columns().forEach(column -> covered.column(column.family(), column.qualifier()));
      IndexOracle.check(table, schema, all, name::toString);
      IndexOracle.check(table, schema, all.select(covered.build()), name::toString);
      long rows = table.scan(all).stream().count();
      scheduler.await(SWEEP_TIME, () -> IndexOracle.countEntries(database, name, index) == rows);
      assertThat(IndexOracle.countEntries(database, name, index))
          .as("entries of %s", schema)
          .isEqualTo(rows);
    }
  }
}
