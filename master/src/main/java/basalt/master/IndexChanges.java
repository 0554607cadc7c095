package basalt.master;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.TableName;
import basalt.api.index.EntryFormat;
import basalt.api.index.IndexDefinition;
import basalt.api.index.IndexSchema;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The transitions of indexes, and what other changes of a table mean for its indexes. */
public final class IndexChanges {
  private static final FamilySchema ENTRIES =
      new FamilySchema(EntryFormat.FAMILY, Options.NONE)
          .with("BLOOMFILTER", "NONE")
          .with("BLOCKSIZE", "4096");

  /** Entries are small and come in no order, so finding their place in a large memtable is slow. */
  private static final int FLUSH_BYTES = 16 << 20;

  private IndexChanges() {}

  public static CatalogChange create(Catalog catalog, TableName name, IndexSchema index) {
    TableEntry table = catalog.userTable(name);
    List<IndexDefinition> indexes = new ArrayList<>(IndexDefinition.of(table.schema()));
    if (indexes.stream().anyMatch(other -> other.name().equals(index.name()))) {
      throw ErrorCode.INDEX_EXISTS.exception(
          "Table %s has an index %s already.", name, index.name());
    }
    Edit edit = new Edit(catalog);
    indexes.add(toBuild(edit, index));
    IndexRules.check(table.schema(), indexes);
    return edit.put(withIndexes(table, indexes)).done();
  }

  public static CatalogChange drop(Catalog catalog, TableName name, String index) {
    TableEntry table = catalog.userTable(name);
    List<IndexDefinition> indexes = new ArrayList<>(IndexDefinition.of(table.schema()));
    indexes.remove(IndexDefinition.named(table.schema(), index));
    return new Edit(catalog).put(withIndexes(table, indexes)).done();
  }

  /**
   * Records how far a build has got, or with null that it has ended, if the index is still there.
   */
  public static CatalogChange advance(
      Catalog catalog,
      TableName name,
      long id,
      IndexDefinition.@Nullable Build build,
      long firstSnapshot) {
    return ifTableRemains(
        catalog,
        name,
        (edit, table) ->
            mapIndexes(
                table,
                index ->
                    index.id() == id
                        ? new IndexDefinition(id, index.schema(), build, firstSnapshot)
                        : index));
  }

  /** Has an index built anew in another form, if it is still there. */
  public static CatalogChange replace(
      Catalog catalog, TableName name, long id, IndexSchema schema) {
    return ifTableRemains(
        catalog,
        name,
        (edit, table) ->
            mapIndexes(table, index -> index.id() == id ? toBuild(edit, schema) : index));
  }

  /** Has all indexes of a table built anew, if it is still there. */
  public static CatalogChange rebuild(Catalog catalog, TableName name) {
    return ifTableRemains(catalog, name, (edit, table) -> rebuilding(edit, table, index -> true));
  }

  private static CatalogChange ifTableRemains(
      Catalog catalog, TableName name, BiFunction<Edit, TableEntry, TableEntry> change) {
    TableEntry table = catalog.tables().get(name);
    Edit edit = new Edit(catalog);
    if (table != null) {
      edit.put(change.apply(edit, table));
    }
    return edit.done();
  }

  /** Gives a table that starts with no rows new indexes like those it names, which are ready. */
  static TableEntry forEmptyTable(Edit edit, TableEntry table) {
    return mapIndexes(table, index -> toBuild(edit, index.schema()).with(null));
  }

  /** Has the chosen indexes built anew, for a table whose rows change without being written. */
  static TableEntry rebuilding(Edit edit, TableEntry table, Predicate<IndexSchema> isChosen) {
    return mapIndexes(
        table, index -> isChosen.test(index.schema()) ? toBuild(edit, index.schema()) : index);
  }

  /**
   * Returns a changed schema with the indexes of the old one, whatever it says of them itself. An
   * index goes with the family of an indexed column. It is built anew if a covered column goes, or
   * if the rules change for which version of one of its columns is the newest.
   */
  static TableSchema carriedOver(Edit edit, TableSchema old, TableSchema changed) {
    Predicate<IndexSchema.Column> remains = column -> changed.family(column.family()).isPresent();
    List<IndexDefinition> kept = new ArrayList<>();
    for (IndexDefinition index : IndexDefinition.of(old)) {
      IndexSchema schema = index.schema();
      Stream<Bytes> others =
          old.families().stream()
              .map(FamilySchema::name)
              .filter(family -> schema.everyRow() && changed.family(family).isPresent());
      if (Stream.concat(schema.columns().stream().map(IndexSchema.Column::family), others)
          .allMatch(
              family ->
                  old.family(family)
                      .map(Visibility::of)
                      .equals(changed.family(family).map(Visibility::of)))) {
        kept.add(index);
      } else if (schema.indexedColumns().allMatch(remains)) {
        kept.add(
            toBuild(edit, schema.covering(schema.covered().stream().filter(remains).toList())));
      }
    }
    return IndexDefinition.replaceAll(changed, kept);
  }

  /** All that a family's options have to do with the newest visible version of a column. */
  private record Visibility(long ttlMillis, int versionsInWriteOrder) {
    static Visibility of(FamilySchema family) {
      return new Visibility(
          family.minVersions() > 0 ? Mutation.FOREVER : family.ttlMillis(),
          family.newVersionBehavior() ? family.versions() : 0);
    }
  }

  /** Makes the tables of global indexes follow a table that is added, changed or removed. */
  static void follow(
      Edit edit, Catalog base, @Nullable TableEntry old, @Nullable TableEntry table) {
    List<TableName> wanted = tablesOf(table);
    tablesOf(old).stream().filter(name -> !wanted.contains(name)).forEach(edit::removeTable);
    if (table == null) {
      return;
    }
    for (TableName name : wanted) {
      TableEntry present = base.tables().get(name);
      TableSchema schema =
          IndexDefinition.of(table.schema()).stream()
              .filter(index -> index.id() == IndexDefinition.idOf(name))
              .findFirst()
              .orElseThrow()
              .describe(
                  new TableSchema(name, List.of(ENTRIES), Options.NONE)
                      .with("READONLY", "true")
                      .with("MEMSTORE_FLUSHSIZE", Integer.toString(FLUSH_BYTES)),
                  table.schema());
      if (present == null) {
        TableShape layout =
            new TableShape(
                schema,
                edit.familyIds(schema, Map.of()),
                edit.newRegions(schema, List.of(KeyRange.ALL)));
        edit.put(new TableEntry(layout, table.enabled()));
      } else if (present.enabled() != table.enabled()
          || IndexDefinition.isObserved(present.schema()) != IndexDefinition.isObserved(schema)) {
        edit.put(present.withSchema(schema).withEnabled(table.enabled()));
      }
    }
  }

  private static List<TableName> tablesOf(@Nullable TableEntry table) {
    return table == null
        ? List.of()
        : IndexDefinition.of(table.schema()).stream()
            .filter(index -> !index.schema().local())
            .map(index -> IndexDefinition.tableOf(index.id()))
            .toList();
  }

  /** Refuses the name of an index's table, which changes only with the table that it indexes. */
  static void refuseIndexTable(TableName name) {
    if (IndexDefinition.isIndexTable(name)) {
      throw ErrorCode.CONSTRAINT_VIOLATED.exception(
          "Names such as %s are kept for the tables of indexes, which Basalt manages.", name);
    }
  }

  private static IndexDefinition toBuild(Edit edit, IndexSchema index) {
    return new IndexDefinition(edit.newId(), index, IndexDefinition.Build.START);
  }

  private static TableEntry mapIndexes(TableEntry table, UnaryOperator<IndexDefinition> change) {
    return withIndexes(table, IndexDefinition.of(table.schema()).stream().map(change).toList());
  }

  private static TableEntry withIndexes(TableEntry table, List<IndexDefinition> indexes) {
    return table.withSchema(IndexDefinition.replaceAll(table.schema(), indexes));
  }
}
