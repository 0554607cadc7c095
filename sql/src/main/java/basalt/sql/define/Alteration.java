package basalt.sql.define;

import static java.util.Objects.requireNonNullElse;

import basalt.api.Bytes;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.TableName;
import basalt.api.filter.FirstKeyOnlyFilter;
import basalt.api.index.IndexSchema;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.TableDef;
import basalt.sql.catalog.ViewDef;
import basalt.sql.syntax.Statement;
import basalt.sql.syntax.Tokens;
import basalt.sql.value.Refusal;
import basalt.sql.value.SqlError;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** ALTER TABLE and ALTER VIEW. */
record Alteration(Editor editor, Statement.Alter statement) {
  void run() {
    TableName name = editor.name(statement.name());
    Relation before = editor.catalog().get(name);
    TableDef planned = altered(before);
    Dropping.requireKind(before, statement.isView());
    editor.own(name);
    Indexes indexes = new Indexes(editor);
    indexes.release(before, before.table().cellsNotIn(planned));
    before =
        editor.change(
            name,
            relation ->
                options(relation).applyTo(Editor.store(altered(relation), relation.schema())));
    indexes.followKey(before, editor.catalog().get(name));
    new Dropping(editor).erase(before, altered(before));
  }

  private TableOptions options(Relation relation) {
    TableOptions options = new TableOptions(statement.options());
    if (options.defaultFamily().isPresent()) {
      throw Refusal.LATE_DEFAULT_FAMILY.exception("The default family cannot be changed.");
    }
    if (relation.isView()) {
      options.requireNoEffect();
    }
    if (options.hasBuckets()) {
      throw Refusal.LATE_BUCKETS.exception("SALT_BUCKETS cannot be changed.");
    }
    return options;
  }

  private TableDef altered(Relation relation) {
    if (relation.query().isPresent()) {
      throw SqlError.UNSUPPORTED.exception(
          "View %s is of a query. To change it, drop it and create it again.", relation);
    }
    TableDef table = relation.table();
    Optional<ViewDef> view = relation.view();
    List<ColumnDef> own = new ArrayList<>(view.map(ViewDef::added).orElse(table.columns()));
    statement.dropped().forEach(name -> drop(name, relation, own));
    own.addAll(added(relation));
    Map<String, String> properties = new HashMap<>(relation.ownProperties());
    properties.putAll(options(relation).properties());
    if (view.isPresent()) {
      return table.replacing(view.get(), view.get().withAdded(own).withProperties(properties));
    }
    TableDef changed = table.with(own, table.views()).withProperties(properties);
    if (changed.isMultiTenant() != table.isMultiTenant() && !table.views().isEmpty()) {
      throw Refusal.NOT_CHANGEABLE.exception(
          "MULTI_TENANT cannot be changed while %s has views.", relation);
    }
    return TableCreation.requireTenantColumn(changed);
  }

  private List<ColumnDef> added(Relation relation) {
    Bytes family = relation.table().defaultFamily();
    List<ColumnDef> visible = new ArrayList<>(relation.columns());
    List<ColumnDef> below =
        relation.viewsBelow().stream().flatMap(view -> view.added().stream()).toList();
    below.stream().filter(column -> !column.isKey()).forEach(visible::add);
    List<Statement.ColumnSpec> specs =
        statement.added().stream()
            .filter(
                spec ->
                    !statement.lenient()
                        || visible.stream()
                            .noneMatch(
                                ColumnDef.cell(spec.name(), spec.type(), family)::clashesWith))
            .toList();
    List<ColumnDef> added =
        new ColumnSpecs(editor, family, false)
            .addedTo(relation, new Statement.Columns(specs, "", List.of()), visible);
    for (ColumnDef column : added) {
      if (below.stream()
          .anyMatch(other -> other.isKey() && (column.isKey() || other.clashesWith(column)))) {
        throw Refusal.NOT_CHANGEABLE.exception(
            "Column %s cannot be added, since a view of %s adds to its primary key.",
            column.name(), relation);
      }
      if (column.isKey() && (!column.nullable() || !column.fallback().isEmpty())) {
        throw Refusal.ADDED_KEY_NOT_NULL.exception(
            "%s is NULL in the rows that are there, so it cannot be NOT NULL or have a DEFAULT.",
            column.name());
      }
    }
    if (added.stream().anyMatch(ColumnDef::isKey)) {
      requireExtensibleKey(relation);
    }
    return added;
  }

  private void requireExtensibleKey(Relation relation) {
    List<ColumnDef> fields = relation.key().fields();
    ColumnDef last = fields.get(fields.size() - 1);
    if (ColumnSpecs.endsOpen(last.type()) || (last.nullable() && last.type().width() > 0)) {
      throw (ColumnSpecs.endsOpen(last.type()) ? Refusal.KEY_ENDS_OPEN : Refusal.KEY_ENDS_NULLABLE)
          .exception(
              "No column can follow %s in a primary key: it is VARBINARY, an array, or of fixed"
                  + " width and may be NULL.",
              last.name());
    }
    if (relation.view().filter(view -> !view.added().contains(last)).isPresent()) {
      ViewCreation.requireFixedEnd(relation);
    }
    if (relation.key().takesRest(fields.size() - 1) && relation.view().isEmpty()) {
      requireNoZeroBytes(relation, last);
    }
  }

  /** The last field may hold a zero byte, which would end it once another follows. */
  private void requireNoZeroBytes(Relation relation, ColumnDef last) {
    IndexSchema.KeyField field = (IndexSchema.KeyField) relation.key().sourceOf(last);
    try (RowScanner rows =
        editor
            .database()
            .table(relation.stored())
            .scan(Scan.ALL.select(Selection.ALL.withFilter(new FirstKeyOnlyFilter())))) {
      for (Row row : rows) {
        if (requireNonNullElse(field.valueIn(row.key()), Bytes.EMPTY).toText().indexOf(0) >= 0) {
          throw SqlError.CONSTRAINT.exception(
              "No column can follow %s in the primary key, since it has a zero byte in row '%s'.",
              last.name(), row.key().brief());
        }
      }
    }
  }

  private void drop(List<String> name, Relation relation, List<ColumnDef> own) {
    if (statement.lenient()
        && relation.columns().stream().noneMatch(column -> column.isCalled(name))) {
      return;
    }
    ColumnDef column = relation.column(name);
    if (column.isKey()) {
      throw Refusal.KEY_DROPPED.exception(
          "Column %s cannot be dropped: it is part of the primary key.", column.name());
    }
    if (!own.remove(column)) {
      throw Refusal.NOT_CHANGEABLE.exception(
          "Column %s cannot be dropped: it is not %s's own.", column.name(), relation);
    }
    for (ViewDef view :
        Stream.concat(relation.views().stream(), relation.viewsBelow().stream()).toList()) {
      if (new Tokens(view.text()).mentions(column.name())) {
        throw (relation.views().contains(view)
                ? Refusal.COLUMN_OF_VIEW_CONDITION
                : Refusal.NOT_CHANGEABLE)
            .exception(
                "Column %s cannot be dropped while view %s uses it.",
                column.name(), Names.print(view.name()));
      }
    }
  }
}
