package basalt.sql.define;

import basalt.api.CellType;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.WriteBuffer;
import basalt.api.index.IndexSchema;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.TableDef;
import basalt.sql.catalog.ViewDef;
import basalt.sql.syntax.Statement;
import basalt.sql.value.Refusal;
import basalt.sql.value.SqlError;
import java.util.List;
import java.util.Set;

/** DROP TABLE and DROP VIEW. */
record Dropping(Editor editor) {
  void drop(Statement.Drop statement) {
    TableName name = editor.name(statement.name());
    if (statement.ifExists() && editor.catalog().find(name).isEmpty()) {
      return;
    }
    Relation relation = editor.own(name);
    requireKind(relation, statement.isView());
    TableDef rest = without(relation, statement.cascade());
    if (!relation.views().isEmpty()) {
      new Indexes(editor).release(relation, relation.table().cellsNotIn(rest));
      Relation before =
          editor.change(name, view -> without(view, statement.cascade()).storeIn(view.schema()));
      new Indexes(editor).dropUnlinked(before, without(before, true));
      erase(before, without(before, true));
    } else if (relation.isView()) {
      new Indexes(editor).release(relation, Set.of(relation.table().marker()));
      editor.change(name, view -> TableDef.without(view.schema()));
    } else {
      if (editor.admin().table(name).enabled()) {
        editor.admin().disableTable(name);
      }
      editor.admin().deleteTable(name);
    }
  }

  static void requireKind(Relation relation, boolean isView) {
    if (relation.isView() != isView) {
      throw SqlError.NO_TABLE.exception(
          "%s is a %s.", relation, isView ? "table, not a view" : "view, not a table");
    }
  }

  private static TableDef without(Relation relation, boolean cascade) {
    TableDef table = relation.table();
    List<ViewDef> below = relation.viewsBelow();
    if (!below.isEmpty() && !cascade) {
      throw Refusal.NOT_CHANGEABLE.exception(
          "%s has the view %s. Drop that first, or add CASCADE.",
          relation, Names.print(below.get(0).name()));
    }
    return table.with(
        table.columns(),
        table.views().stream()
            .filter(view -> !below.contains(view) && relation.view().filter(view::equals).isEmpty())
            .toList());
  }

  /**
   * Deletes the cells of the columns that a new definition lacks, for a tenant in its own rows
   * alone. No query can see them, so a crash halfway does no harm.
   */
  void erase(Relation relation, TableDef rest) {
    Set<IndexSchema.Column> cells =
        relation.tenantColumn().isPresent()
            ? seenBy(relation.table(), relation.tenant())
                .cellsNotIn(seenBy(rest, relation.tenant()))
            : relation.table().cellsNotIn(rest);
    if (cells.isEmpty() || relation.table().origin() == TableDef.Origin.MAPPED_VIEW) {
      return;
    }
    editor.catalog().awaitLeases();
    Selection.Builder selection = Selection.builder();
    cells.forEach(cell -> selection.column(cell.family(), cell.qualifier()));
    Table table = editor.database().table(relation.stored());
    try (RowScanner rows =
            table.scan(new Scan(relation.ownKeys(), false, selection.build(), Integer.MAX_VALUE));
        WriteBuffer buffer = table.buffer()) {
      for (Row row : rows) {
        Mutation.Builder delete = Mutation.delete(row.key());
        row.cells()
            .forEach(
                cell -> delete.marker(CellType.DELETE_COLUMN, cell.family(), cell.qualifier()));
        buffer.add(delete);
      }
    }
  }

  private static TableDef seenBy(TableDef table, String tenant) {
    return table.with(
        table.columns(), table.views().stream().filter(view -> view.isSeenBy(tenant)).toList());
  }
}
