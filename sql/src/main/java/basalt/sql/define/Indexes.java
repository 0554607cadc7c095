package basalt.sql.define;

import basalt.api.BasaltException;
import basalt.api.index.IndexSchema;
import basalt.api.index.IndexStatus;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.IndexDef;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.TableDef;
import basalt.sql.catalog.ViewDef;
import basalt.sql.syntax.Statement;
import basalt.sql.value.Refusal;
import basalt.sql.value.SqlError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** SQL's indexes, which are the database's own. */
record Indexes(Editor editor) {
  void create(Statement.CreateIndex statement) {
    Relation relation = stored(statement.table());
    if (find(relation, statement.name()).isPresent()) {
      if (statement.ifNew()) {
        return;
      }
      throw SqlError.TABLE_EXISTS.exception(
          "Index %s of %s exists already.", statement.name(), relation);
    }
    IndexSchema index = new IndexSpecs(editor, relation).define(statement);
    boolean isShared =
        !relation.owner().isEmpty()
            && IndexStatus.of(relation.schema()).stream()
                .anyMatch(status -> status.schema().equals(index));
    if (!isShared) {
      editor.admin().createIndex(relation.stored(), index);
    }
    try {
      link(relation, links -> links.put(statement.name(), index.name()));
      if (!statement.async()) {
        editor.admin().awaitIndex(relation.stored(), index.name());
      }
    } catch (BasaltException e) {
      remove(relation, statement.name(), index.name());
      throw e;
    }
  }

  private void link(Relation relation, Consumer<Map<String, String>> change) {
    if (relation.view().isPresent()) {
      editor.change(
          relation.name(),
          current -> {
            ViewDef view = current.view().orElseThrow();
            Map<String, String> links = new HashMap<>(view.indexes());
            change.accept(links);
            return current
                .table()
                .replacing(view, view.withIndexes(links))
                .storeIn(current.schema());
          });
    }
  }

  private void remove(Relation relation, String name, String stored) {
    link(relation, links -> links.remove(name));
    Predicate<String> isOption = property -> property.startsWith(IndexDef.propertyOf(name, ""));
    if (relation.ownProperties().keySet().stream().anyMatch(isOption)) {
      changeProperties(relation, properties -> properties.keySet().removeIf(isOption));
    }
    if (relation.owner().isEmpty()
        || !editor.catalog().get(relation.name()).table().isIndexOfViews(stored)) {
      editor.admin().dropIndex(relation.stored(), stored);
    }
  }

  /** Drops the indexes that only views had which a new definition lacks. */
  void dropUnlinked(Relation relation, TableDef rest) {
    IndexStatus.of(relation.schema()).stream()
        .map(status -> status.schema().name())
        .filter(name -> relation.table().isIndexOfViews(name) && !rest.isIndexOfViews(name))
        .forEach(name -> editor.admin().dropIndex(relation.stored(), name));
  }

  /** Builds anew the indexes on a last field that another now follows. */
  void followKey(Relation before, Relation after) {
    ColumnDef last = before.key().fields().get(before.key().fields().size() - 1);
    IndexSchema.Source old = before.key().sourceOf(last);
    IndexSchema.Source now = after.key().sourceOf(last);
    for (IndexStatus status : IndexStatus.of(after.schema())) {
      IndexSchema index = status.schema();
      List<IndexSchema.Part> parts =
          index.parts().stream()
              .map(
                  part ->
                      part.source().equals(old)
                          ? new IndexSchema.Part(now, part.descending(), part.form())
                          : part)
              .toList();
      if (!parts.equals(index.parts())
          && index.indexedColumns().anyMatch(after.table().marker()::equals)) {
        editor.admin().dropIndex(after.stored(), index.name());
        editor
            .admin()
            .createIndex(
                after.stored(),
                new IndexSchema(
                    index.name(),
                    parts,
                    index.covered(),
                    index.local(),
                    index.everyRow(),
                    index.unique()));
        editor.admin().awaitIndex(after.stored(), index.name());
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
    remove(relation, statement.name(), require(relation, statement.name()));
  }

  /** An index is never out of date, so this waits for its first build, and notes its options. */
  void await(Statement.Refresh statement) {
    if (statement.options().stream()
        .anyMatch(option -> option.name().contains(TableOptions.CACHE_FREQUENCY))) {
      throw Refusal.CACHE_OPTION_OF_INDEX.exception(
          "An index takes no %s.", TableOptions.CACHE_FREQUENCY);
    }
    Relation relation = editor.catalog().get(editor.name(statement.table()));
    statement
        .index()
        .filter(index -> !statement.ifExists() || find(relation, index).isPresent())
        .ifPresent(
            index -> {
              editor.admin().awaitIndex(relation.stored(), require(relation, index));
              Map<String, String> options = new TableOptions(statement.options()).properties();
              if (!options.isEmpty()) {
                changeProperties(
                    relation,
                    properties ->
                        options.forEach(
                            (name, value) ->
                                properties.put(IndexDef.propertyOf(index, name), value)));
              }
            });
  }

  private void changeProperties(Relation relation, Consumer<Map<String, String>> change) {
    editor.change(
        relation.name(),
        current -> {
          Map<String, String> properties = new HashMap<>(current.ownProperties());
          change.accept(properties);
          TableDef table = current.table();
          return current
              .view()
              .map(view -> table.replacing(view, view.withProperties(properties)))
              .orElseGet(() -> table.withProperties(properties))
              .storeIn(current.schema());
        });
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
    Relation relation = editor.own(editor.name(name));
    if (relation.query().isPresent()) {
      throw SqlError.UNSUPPORTED.exception("View %s is of a query, and has no indexes.", relation);
    }
    return relation;
  }

  /**
   * Returns the names of the stored indexes that a connection may name, by the names that it uses.
   */
  private static Map<String, String> names(Relation relation) {
    Map<String, String> names = new HashMap<>();
    if (relation.owner().isEmpty()) {
      IndexStatus.of(relation.schema())
          .forEach(status -> names.put(status.schema().name(), status.schema().name()));
    }
    IndexDef.allOn(relation).forEach(index -> names.put(index.name(), index.schema().name()));
    return names;
  }

  private static Optional<String> find(Relation relation, String name) {
    return Optional.ofNullable(names(relation).get(name));
  }

  private static String require(Relation relation, String name) {
    return find(relation, name)
        .orElseThrow(
            () ->
                SqlError.NO_INDEX.exception(
                    "%s has no index %s.%s",
                    relation, name, Names.hint(name, names(relation).keySet())));
  }
}
