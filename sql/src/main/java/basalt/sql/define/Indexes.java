package basalt.sql.define;

import basalt.api.BasaltException;
import basalt.api.index.IndexSchema;
import basalt.api.index.IndexStatus;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.IndexForms;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.TableDef;
import basalt.sql.syntax.Statement;
import basalt.sql.value.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** SQL's indexes, which are the database's own. */
record Indexes(Editor editor) {
  /**
   * The marker is the last part, so that a row of SQL's whose indexed columns are all NULL has an
   * entry that can answer by itself.
   */
  void create(Statement.CreateIndex statement) {
    Relation relation = stored(statement.table());
    if (find(relation, statement.name()).isPresent()) {
      if (statement.ifNew()) {
        return;
      }
      throw SqlError.TABLE_EXISTS.exception(
          "Index %s of %s exists already.", statement.name(), relation);
    }
    if (statement.unique()) {
      requireCanBeUnique(relation, statement);
    }
    List<IndexSchema.Part> parts = new ArrayList<>();
    statement
        .parts()
        .forEach(
            part ->
                parts.add(
                    new IndexSchema.Part(
                        relation.key().sourceOf(relation.column(part.column())),
                        part.descending())));
    parts.add(new IndexSchema.Part(relation.table().marker(), false));
    List<IndexSchema.Column> covered =
        statement.covered().stream()
            .map(relation::column)
            .filter(column -> !column.isKey())
            .map(ColumnDef::cell)
            .filter(cell -> parts.stream().noneMatch(part -> part.source().equals(cell)))
            .distinct()
            .toList();
    IndexSchema index = new IndexSchema(statement.name(), parts, covered, statement.local());
    editor
        .admin()
        .createIndex(
            relation.stored(),
            new IndexForms()
                .current(relation.schema(), statement.unique() ? index.asUnique() : index));
    try {
      if (!statement.async()) {
        editor.admin().awaitIndex(relation.stored(), statement.name());
      }
    } catch (BasaltException e) {
      editor.admin().dropIndex(relation.stored(), statement.name());
      throw e;
    }
  }

  private static void requireCanBeUnique(Relation relation, Statement.CreateIndex statement) {
    if (statement.async()) {
      throw SqlError.UNSUPPORTED.exception(
          "A unique index cannot be ASYNC, since its build may find duplicates.");
    }
    if (!relation.views().isEmpty()) {
      throw SqlError.UNSUPPORTED.exception(
          "A unique index holds for a whole table, so it cannot be on view %s.", relation);
    }
    for (Statement.KeySpec part : statement.parts()) {
      ColumnDef column = relation.column(part.column());
      if (!column.isKey() && !column.fallback().isEmpty()) {
        throw SqlError.UNSUPPORTED.exception(
            "Column %s cannot be in a unique index: its default is not stored in the rows that have"
                + " it.",
            column.name());
      }
    }
  }

  void drop(Statement.DropIndex statement) {
    if (statement.ifExists()
        && editor
            .catalog()
            .find(editor.name(statement.table()))
            .flatMap(found -> find(found, statement.name()))
            .isEmpty()) {
      return;
    }
    Relation relation = stored(statement.table());
    editor.admin().dropIndex(relation.stored(), require(relation, statement.name()));
  }

  /** An index is never out of date, so all there is to do is to wait for its first build. */
  void await(Statement.Refresh statement) {
    Relation relation = stored(statement.table());
    statement
        .index()
        .ifPresent(index -> editor.admin().awaitIndex(relation.stored(), require(relation, index)));
  }

  /**
   * Drops the indexes on cells that are to go, and builds again without them those that cover one.
   */
  void release(Relation relation, Set<IndexSchema.Column> cells) {
    for (IndexStatus status : IndexStatus.of(relation.schema())) {
      IndexSchema index = status.schema();
      boolean isOfSql = index.indexedColumns().anyMatch(relation.table().marker()::equals);
      if (index.columns().stream().anyMatch(cells::contains)
          && (isOfSql || relation.table().origin() != TableDef.Origin.MAPPED_VIEW)) {
        editor.admin().dropIndex(relation.stored(), index.name());
        if (index.indexedColumns().noneMatch(cells::contains)) {
          editor
              .admin()
              .createIndex(
                  relation.stored(),
                  index.covering(
                      index.covered().stream().filter(cell -> !cells.contains(cell)).toList()));
        }
      }
    }
  }

  private Relation stored(List<String> name) {
    Relation relation = editor.catalog().get(editor.name(name));
    if (relation.query().isPresent()) {
      throw SqlError.UNSUPPORTED.exception("View %s is of a query, and has no indexes.", relation);
    }
    return relation;
  }

  private static List<String> names(Relation relation) {
    return IndexStatus.of(relation.schema()).stream()
        .map(status -> status.schema().name())
        .toList();
  }

  private static Optional<String> find(Relation relation, String name) {
    return names(relation).stream().filter(name::equals).findFirst();
  }

  private static String require(Relation relation, String name) {
    return find(relation, name)
        .orElseThrow(
            () ->
                SqlError.NO_INDEX.exception(
                    "%s has no index %s.%s", relation, name, Names.hint(name, names(relation))));
  }
}
