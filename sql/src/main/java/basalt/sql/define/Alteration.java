package basalt.sql.define;

import basalt.api.TableName;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.TableDef;
import basalt.sql.catalog.ViewDef;
import basalt.sql.syntax.Statement;
import basalt.sql.syntax.Tokens;
import basalt.sql.value.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** ALTER TABLE and ALTER VIEW. */
record Alteration(Editor editor, Statement.Alter statement) {
  void run() {
    TableName name = editor.name(statement.name());
    Relation before = editor.catalog().get(name);
    Dropping.requireKind(before, statement.isView());
    TableDef planned = altered(before);
    new Indexes(editor).release(before, before.table().cellsNotIn(planned));
    before =
        editor.change(
            name,
            relation ->
                options(relation).applyTo(Editor.store(altered(relation), relation.schema())));
    new Dropping(editor).erase(before, before.table().cellsNotIn(altered(before)));
  }

  private TableOptions options(Relation relation) {
    TableOptions options = new TableOptions(statement.options());
    if (options.defaultFamily().isPresent()) {
      throw SqlError.UNSUPPORTED.exception("The default family cannot be changed.");
    }
    if (relation.isView()) {
      options.requireNoEffect();
    }
    return options;
  }

  private TableDef altered(Relation relation) {
    if (relation.query().isPresent()) {
      throw SqlError.UNSUPPORTED.exception(
          "View %s is of a query. To change it, drop it and create it again.", relation);
    }
    TableDef table = relation.table();
    Optional<ViewDef> view = table.view(relation.name());
    List<ColumnDef> own = new ArrayList<>(view.map(ViewDef::added).orElse(table.columns()));
    statement.dropped().forEach(name -> drop(name, relation, own));
    List<ColumnDef> visible = new ArrayList<>(relation.columns());
    table.viewsBelow(relation.name()).forEach(below -> visible.addAll(below.added()));
    for (Statement.ColumnSpec spec : statement.added()) {
      ColumnDef column = new ColumnSpecs(editor, table.defaultFamily(), false).added(spec);
      if (!statement.lenient() || !ColumnSpecs.isAmong(column, visible)) {
        ColumnSpecs.requireNew(column, visible);
        visible.add(column);
        own.add(table.place(column));
      }
    }
    return view.isEmpty()
        ? table.with(own, table.views())
        : table.with(
            table.columns(),
            table.views().stream()
                .map(each -> each.equals(view.get()) ? each.withAdded(own) : each)
                .toList());
  }

  private void drop(List<String> name, Relation relation, List<ColumnDef> own) {
    if (statement.lenient()
        && relation.columns().stream().noneMatch(column -> column.isCalled(name))) {
      return;
    }
    ColumnDef column = relation.column(name);
    if (column.isKey() || !own.remove(column)) {
      throw SqlError.INVALID.exception(
          "Column %s cannot be dropped: it is part of the primary key, or not %s's own.",
          column.name(), relation);
    }
    for (ViewDef view :
        Stream.concat(
                relation.views().stream(), relation.table().viewsBelow(relation.name()).stream())
            .toList()) {
      if (new Tokens(view.text()).mentions(column.name())) {
        throw SqlError.INVALID.exception(
            "Column %s cannot be dropped while view %s uses it.",
            column.name(), Names.print(view.name()));
      }
    }
  }
}
