package basalt.server.security;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Condition;
import basalt.api.Mutation;
import basalt.api.Selection;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.access.Action;
import basalt.api.access.Scope;
import basalt.api.filter.ColumnValueFilter;
import basalt.api.filter.DependentColumnFilter;
import basalt.api.filter.Filter;
import basalt.api.filter.FilterList;
import basalt.api.filter.SingleColumnValueExcludeFilter;
import basalt.api.filter.SingleColumnValueFilter;
import basalt.api.filter.SkipFilter;
import basalt.api.filter.WhileMatchFilter;
import basalt.api.index.IndexDefinition;
import basalt.api.index.IndexSchema;
import basalt.api.schema.SqlOption;
import basalt.api.schema.TableSchema;
import basalt.master.Catalog;
import basalt.server.request.ColumnAccess;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a user's {@link Rights} mean for reads and writes of one table. */
record ColumnRules(Rights rights, TableSchema schema) implements ColumnAccess {

  private TableName table() {
    return schema.name();
  }

  /**
   * Returns the part of a selection that the user may read. It refuses one that names or tests a
   * forbidden column, or that leaves nothing. So no filter ever sees a forbidden cell.
   */
  Selection readable(Selection asked) {
    if (IndexDefinition.isIndexTable(table())) {
      TableName indexed = IndexDefinition.indexedTable(schema);
      IndexDefinition.indexedColumns(schema)
          .forEach(
              column ->
                  rights.require(
                      "read an index",
                      Scope.of(indexed, column.family(), column.qualifier()),
                      Action.READ));
      return asked;
    }
    if (readsAll()) {
      return asked;
    }
    requireSome(Action.READ, "read");
    testsOf(asked.filter())
        .forEach(
            column -> require(Action.READ, "filter rows", column.family(), column.qualifier()));
    Map<Bytes, List<Bytes>> columns = new HashMap<>();
    if (asked.columns().isEmpty()) {
      schema.families().forEach(family -> addReadable(family.name(), columns));
    }
    asked
        .columns()
        .forEach(
            (family, qualifiers) -> {
              if (qualifiers.isEmpty()) {
                addReadable(family, columns);
              } else {
                qualifiers.forEach(qualifier -> require(Action.READ, "read", family, qualifier));
                columns.put(family, qualifiers);
              }
              if (!columns.containsKey(family)) {
                rights.require("read", Scope.of(table(), family, Bytes.EMPTY), Action.READ);
                columns.put(family, qualifiers);
              }
            });
    // No family at all would mean every family.
    if (columns.isEmpty() || (asked.raw() && !columns.values().stream().allMatch(List::isEmpty))) {
      throw rights.deny("read", "READ on whole families of table " + table());
    }
    return asked.withColumns(columns);
  }

  @Override
  public Selection narrow(Selection wanted) {
    if (readsAll()) {
      return wanted;
    }
    Map<Bytes, List<Bytes>> allowed = readable(Selection.ALL).columns();
    Map<Bytes, List<Bytes>> columns = new HashMap<>();
    (wanted.columns().isEmpty() ? allowed : wanted.columns())
        .forEach(
            (family, qualifiers) -> {
              List<Bytes> some = allowed.get(family);
              if (some != null && (some.isEmpty() || qualifiers.isEmpty())) {
                columns.put(family, some.isEmpty() ? qualifiers : some);
              } else if (some != null && !Collections.disjoint(some, qualifiers)) {
                columns.put(family, qualifiers.stream().filter(some::contains).toList());
              }
            });
    // If nothing is left, the refusal names a forbidden column.
    return readable(columns.isEmpty() ? wanted : wanted.withColumns(columns));
  }

  boolean readsAll() {
    return rights.has(Scope.of(table()), Action.READ);
  }

  /** In a table with SQL columns, the keys and the cell that marks a row go with any column. */
  boolean isSql() {
    return schema.options().text(SqlOption.NAME).isPresent();
  }

  private void addReadable(Bytes family, Map<Bytes, List<Bytes>> columns) {
    if (rights.has(Scope.of(table(), family, Bytes.EMPTY), Action.READ)) {
      columns.put(family, List.of());
      return;
    }
    List<Bytes> qualifiers =
        Stream.concat(
                rights.partsWith(table(), Action.READ).stream()
                    .filter(part -> part.family().equals(family))
                    .map(Scope::qualifier),
                isSql() ? Stream.of(SqlOption.MARKER) : Stream.empty())
            .distinct()
            .sorted()
            .toList();
    if (!qualifiers.isEmpty()) {
      columns.put(family, qualifiers);
    }
  }

  /** Refuses a user who has the right on no part of the table. */
  void requireSome(Action action, String what) {
    if (rights.partsWith(table(), action).isEmpty()) {
      rights.require(what, Scope.of(table()), action);
    }
  }

  void require(Action action, String what, Bytes family, Bytes qualifier) {
    if (qualifier.equals(SqlOption.MARKER) && isSql()) {
      requireSome(action, what);
    } else {
      rights.require(
          what, Scope.of(table(), family, family.isEmpty() ? Bytes.EMPTY : qualifier), action);
    }
  }

  /** Refuses a user who may not read all that the entries of a local index show. */
  void checkIndexRead(long id) {
    if (!readsAll()) {
      IndexDefinition.of(schema).stream()
          .filter(index -> index.id() == id)
          .findFirst()
          .ifPresentOrElse(
              index ->
                  index
                      .revealedColumns(schema)
                      .forEach(
                          column ->
                              require(
                                  Action.READ,
                                  "read an index",
                                  column.family(),
                                  column.qualifier())),
              () -> rights.require("read an index", Scope.of(table()), Action.READ));
    }
  }

  /** Refuses a write unless the user may change all that it changes, and read all that it reads. */
  @Override
  public void checkWrite(Write write) {
    if (Catalog.isInternal(table())) {
      throw rights.deny("write to table " + table(), "being a node");
    }
    boolean writesAll = rights.has(Scope.of(table()), Action.WRITE);
    if (!writesAll) {
      requireSome(Action.WRITE, "write");
    }
    for (Mutation mutation : write.mutations()) {
      if (!writesAll) {
        checkChanges(mutation);
      }
      // Its result is the new value.
      if (mutation.kind().isDelta() && !readsAll()) {
        mutation
            .cells()
            .forEach(
                cell ->
                    require(Action.READ, "increment or append", cell.family(), cell.qualifier()));
      }
    }
    if (!write.conditions().isEmpty() && !readsAll()) {
      write.conditions().forEach(this::checkCondition);
    }
  }

  private void checkChanges(Mutation mutation) {
    if (mutation.cells().isEmpty()) {
      rights.require("delete a row", Scope.of(table()), Action.WRITE);
    }
    for (Cell cell : mutation.cells()) {
      if (mutation.kind() == Mutation.Kind.PUT && cell.type() == CellType.PUT) {
        require(Action.WRITE, "write", cell.family(), cell.qualifier());
      } else {
        boolean isOfFamily = cell.type().isFamilyMarker() || cell.family().isEmpty();
        rights.require(
            "write",
            Scope.of(table(), cell.family(), isOfFamily ? Bytes.EMPTY : cell.qualifier()),
            Action.WRITE);
      }
    }
  }

  private void checkCondition(Condition condition) {
    String what = "check a condition";
    if (condition instanceof Condition.Value value) {
      require(Action.READ, what, value.family(), value.qualifier());
    } else if (condition instanceof Condition.Matches matches
        && testsOnlyNamedColumns(matches.filter())) {
      requireSome(Action.READ, what);
      testsOf(matches.filter())
          .forEach(column -> require(Action.READ, what, column.family(), column.qualifier()));
    } else {
      rights.require(what, Scope.of(table()), Action.READ);
    }
  }

  /**
   * A condition sees the whole row. A test that passes on a missing column shows that it exists.
   */
  private boolean testsOnlyNamedColumns(Filter filter) {
    return filter instanceof FilterList list
        ? (isSql() || !list.members().isEmpty())
            && list.members().stream().allMatch(this::testsOnlyNamedColumns)
        : filter instanceof SingleColumnValueFilter test && (isSql() || test.filterIfMissing());
  }

  /** Returns the columns whose values a filter asks about by name. */
  private static Stream<IndexSchema.Column> testsOf(@Nullable Filter filter) {
    if (filter instanceof FilterList list) {
      return list.members().stream().flatMap(ColumnRules::testsOf);
    } else if (filter instanceof SkipFilter skip) {
      return testsOf(skip.filter());
    } else if (filter instanceof WhileMatchFilter whileMatch) {
      return testsOf(whileMatch.filter());
    } else if (filter instanceof SingleColumnValueExcludeFilter exclude) {
      return testsOf(exclude.test());
    } else if (filter instanceof SingleColumnValueFilter test) {
      return Stream.of(new IndexSchema.Column(test.family(), test.qualifier()));
    } else if (filter instanceof ColumnValueFilter test) {
      return Stream.of(new IndexSchema.Column(test.family(), test.qualifier()));
    } else if (filter instanceof DependentColumnFilter test) {
      return Stream.of(new IndexSchema.Column(test.family(), test.qualifier()));
    }
    return Stream.empty();
  }
}
