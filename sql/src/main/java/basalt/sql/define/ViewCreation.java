package basalt.sql.define;

import basalt.api.TableName;
import basalt.api.admin.TableStatus;
import basalt.api.schema.TableSchema;
import basalt.sql.access.Hints;
import basalt.sql.bind.Compilation;
import basalt.sql.bind.Context;
import basalt.sql.bind.QueryBinder;
import basalt.sql.bind.TableBinder;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.TableDef;
import basalt.sql.catalog.ViewDef;
import basalt.sql.syntax.ParsedSql;
import basalt.sql.syntax.Statement;
import basalt.sql.system.Listings;
import basalt.sql.value.Refusal;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlError;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** CREATE VIEW: of a table that SQL did not make, of a part of a table, or of any query. */
record ViewCreation(Editor editor) {
  void create(Statement.CreateView statement) {
    TableName name = editor.name(statement.name());
    if (!editor.isFree(name, statement.ifNew())) {
      return;
    }
    TableOptions options = new TableOptions(statement.options());
    options.requireNoEffect();
    Optional<TableSchema> stored = editor.admin().findTable(name).map(TableStatus::schema);
    if (statement.query().isEmpty()) {
      editor.requireNoTenant("map a table");
      TableSchema schema = stored.orElseThrow(() -> editor.catalog().missing(name));
      editor
          .admin()
          .modifyTable(
              Editor.store(
                  new TableCreation(editor)
                      .define(statement.columns(), options, stored, TableDef.Origin.MAPPED_VIEW),
                  schema));
      return;
    }
    if (stored.isPresent()) {
      throw SqlError.TABLE_EXISTS.exception("Table %s exists already.", Names.print(name));
    }

    ParsedSql query = ParsedSql.query(statement.query());
    Optional<ParsedSql.Part> part =
        query.asPart().filter(found -> isStored(editor.name(found.table())));
    if (part.isPresent()) {
      TableName parent = editor.name(part.get().table());
      add(
          parent,
          relation ->
              ofPart(name, relation, part.get().condition(), statement.columns())
                  .withProperties(options.properties()));
    } else if (statement.columns().columns().isEmpty()) {
      TableName parent = firstTable(query);
      add(parent, relation -> view(name, parent, List.of(), statement.query(), true));
    } else {
      throw SqlError.UNSUPPORTED.exception(
          "A view can add columns only to SELECT * FROM one table, with or without a WHERE.");
    }
  }

  /** If the new one is refused, the old one is put back. */
  void replace(Statement.CreateView statement) {
    TableName name = editor.name(statement.name());
    if (editor.catalog().find(name).isEmpty()) {
      create(statement);
      return;
    }
    Relation existing = editor.own(name);
    Dropping.requireKind(existing, true);
    ViewDef old =
        existing
            .view()
            .filter(view -> view.added().isEmpty() && view.indexes().isEmpty())
            .orElseThrow(
                () ->
                    Refusal.NOT_CHANGEABLE.exception(
                        "View %s has columns or indexes of its own. Drop it first.", existing));
    new Dropping(editor).drop(new Statement.Drop(statement.name(), true, false, false));
    try {
      create(statement);
    } catch (RuntimeException e) {
      editor.change(
          old.parent(), relation -> Editor.store(relation.table().adding(old), relation.schema()));
      throw e;
    }
  }

  private boolean isStored(TableName name) {
    return !Listings.has(name) && editor.catalog().get(name).query().isEmpty();
  }

  private void add(TableName parent, Function<Relation, ViewDef> define) {
    editor.change(
        parent,
        relation -> {
          ViewDef view = define.apply(relation);
          editor.isFree(view.name(), false);
          TableDef table = relation.table().adding(view);
          Relation defined =
              Relation.of(view.name(), relation.schema(), table, view.tenant()).orElseThrow();
          TableBinder.columns(defined, new Compilation(editor.catalog(), List.of(), Hints.NONE));
          editor.catalog().ensureSchema(view.name().namespace());
          return Editor.store(table, relation.schema());
        });
  }

  private ViewDef ofPart(
      TableName name, Relation parent, String condition, Statement.Columns written) {
    if (ColumnSpecs.keyOf(written).stream().anyMatch(Statement.KeySpec::isRowTimestamp)) {
      throw Refusal.ROW_TIMESTAMP_OF_VIEW.exception("Only CREATE TABLE takes ROW_TIMESTAMP.");
    }
    List<ColumnDef> added =
        new ColumnSpecs(editor, parent.table().defaultFamily(), parent.table().isImmutable())
            .addedTo(parent, written, parent.columns());
    if (added.stream().anyMatch(ColumnDef::isKey)) {
      requireFixedEnd(parent);
    }
    return view(name, parent.name(), added, condition, false);
  }

  /** The parent's own queries must be able to tell where its last field ends. */
  static void requireFixedEnd(Relation parent) {
    ColumnDef last = parent.key().fields().get(parent.key().fields().size() - 1);
    if (last.type().width() == 0) {
      throw Refusal.VIEW_KEY_AFTER_VARYING.exception(
          "A view cannot add to the primary key of %s, whose last column %s has no fixed width.",
          parent, last.name());
    }
  }

  private ViewDef view(
      TableName name, TableName parent, List<ColumnDef> added, String text, boolean isQuery) {
    return new ViewDef(
        name,
        parent,
        added,
        text,
        isQuery,
        editor.schema(),
        editor.catalog().tenant(),
        Map.of(),
        Map.of());
  }

  /** Returns the table or view with which a view of this query is kept. */
  private TableName firstTable(ParsedSql query) {
    Context context = editor.context(query);
    List<String> labels =
        QueryBinder.part(context).columns().stream().map(ResultColumn::label).toList();
    if (Set.copyOf(labels).size() < labels.size()) {
      throw SqlError.COLUMN_EXISTS.exception(
          "The columns of a view need different names. Give some with AS.");
    }
    return context.compilation().relations().stream()
        .findFirst()
        .orElseThrow(() -> SqlError.UNSUPPORTED.exception("A view must read a table."))
        .name();
  }
}
