package basalt.sql.define;

import basalt.api.TableName;
import basalt.api.schema.ChangeStream;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.ViewDef;
import basalt.sql.syntax.Statement;
import basalt.sql.value.SqlError;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** CREATE CDC and DROP CDC: views of a table's change stream. */
record CdcDefinitions(Editor editor) {
  private static final Duration RETENTION = Duration.ofDays(1);

  void create(Statement.CreateCdc statement) {
    editor.requireNoTenant("create a CDC");
    TableName table = editor.name(statement.table());
    TableName name = new TableName(table.namespace(), statement.name());
    if (!editor.isFree(name, statement.ifNew())) {
      return;
    }
    Relation before = editor.catalog().get(table);
    if (before.isView()) {
      throw SqlError.UNSUPPORTED.exception("A CDC is of a table, and %s is a view.", before);
    }
    if (ChangeStream.retentionOf(before.schema()) == 0) {
      editor.change(
          table,
          relation ->
              relation
                  .table()
                  .storeIn(
                      relation
                          .schema()
                          .with(ChangeStream.RETENTION, Long.toString(RETENTION.toSeconds()))));
    }
    long start = editor.database().table(table).changePosition().completeBefore().toEpochMilli();
    ViewDef view =
        new ViewDef(
            name,
            table,
            List.of(),
            "",
            true,
            "",
            "",
            Map.of(),
            Map.of(ViewDef.CDC, Long.toString(start)));
    editor.change(table, relation -> relation.table().adding(view).storeIn(relation.schema()));
  }

  /** The stream stays, since other readers may have come to rely on it. */
  void drop(Statement.DropCdc statement) {
    TableName table = editor.name(statement.table());
    TableName name = new TableName(table.namespace(), statement.name());
    if (editor
        .catalog()
        .find(name)
        .flatMap(Relation::view)
        .filter(view -> view.isOfChanges() && view.parent().equals(table))
        .isPresent()) {
      new Dropping(editor)
          .drop(
              new Statement.Drop(List.of(name.namespace(), name.qualifier()), true, false, false));
    } else if (!statement.ifExists()) {
      throw SqlError.NO_TABLE.exception("%s has no CDC %s.", Names.print(table), statement.name());
    }
  }
}
