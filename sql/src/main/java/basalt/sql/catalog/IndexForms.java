package basalt.sql.catalog;

import basalt.api.index.IndexSchema;
import basalt.api.index.IndexUpgrade;
import basalt.api.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes an index of a table that SQL created agree with a scan, whichever client wrote the rows.
 */
public final class IndexForms implements IndexUpgrade {
  /** Leaves alone the indexes that SQL did not make, and those of tables that it only maps. */
  @Override
  public IndexSchema current(TableSchema schema, IndexSchema index) {
    TableDef table = SqlCatalog.definition(schema).orElse(null);
    if (table == null
        || table.isMapped()
        || index.indexedColumns().noneMatch(table.marker()::equals)) {
      return index;
    }
    List<IndexSchema.Part> parts = new ArrayList<>();
    for (IndexSchema.Part part : index.parts()) {
      IndexSchema.Form form =
          table
              .allColumns()
              .filter(column -> column.cell().equals(part.source()))
              .findFirst()
              .map(ColumnDef::indexForm)
              .orElse(
                  part.source() instanceof IndexSchema.Computed
                      ? part.form()
                      : IndexSchema.Form.AS_IT_IS);
      parts.add(new IndexSchema.Part(part.source(), part.descending(), form));
    }
    return new IndexSchema(
        index.name(), parts, index.covered(), index.local(), true, index.unique());
  }
}
