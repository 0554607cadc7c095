package basalt.api.index;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.schema.CoprocessorSpec;
import basalt.api.schema.Options;
import basalt.api.schema.SqlOption;
import basalt.api.schema.TableSchema;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An index as the catalog has it: in the table's option {@code INDEX$name}, which only Basalt
 * changes.
 *
 * <p>An id names one set of entries, and is never used again. Once that set is ready it stays right
 * for as long as it exists. A change that would spoil it gives the index a new id, and a new build.
 *
 * @param build null once the index is ready
 * @param firstSnapshot transactions with a lower snapshot began before it was ready
 */
public record IndexDefinition(
    long id, IndexSchema schema, @Nullable Build build, long firstSnapshot) {
  public IndexDefinition(long id, IndexSchema schema, @Nullable Build build) {
    this(id, schema, build, 0);
  }

  /** The option of an index's own table that names the indexed table. */
  private static final String INDEXED_TABLE = "INDEX_OF";

  /** The option of an index's own table that lists the columns whose values it holds, in hex. */
  private static final String INDEXED_COLUMNS = "INDEX_COLUMNS";

  /** The option of an index's own table that says whether the indexed one has coprocessors. */
  private static final String OBSERVED = "INDEX_OBSERVED";

  private static final Bytes OPTION_PREFIX = Bytes.of("INDEX$");
  private static final String TABLE_PREFIX = "index-";

  /**
   * How far a build has got.
   *
   * @param nextRow the rows before this one are done, in this bucket, and those of earlier buckets
   * @param obstacle what in the data keeps it from going on, or empty
   */
  public record Build(int bucket, Bytes nextRow, double progress, String obstacle) {
    public static final Build START = new Build(0, Bytes.EMPTY, 0, "");

    /** How an obstacle starts if it is that two rows have the same values. */
    public static final String DUPLICATE = "Two rows would have the same values in unique index ";
  }

  /** Returns a table's indexes in order of name. */
  public static List<IndexDefinition> of(TableSchema table) {
    List<IndexDefinition> definitions = new ArrayList<>();
    optionsIn(table.options().attributes())
        .forEach(
            (option, value) ->
                definitions.add(
                    DefinitionCodec.decode(
                        option.toText().substring(OPTION_PREFIX.length()), value)));
    return definitions;
  }

  /** Returns the index of this name, and refuses one that does not exist. */
  public static IndexDefinition named(TableSchema table, String name) {
    return of(table).stream()
        .filter(index -> index.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                ErrorCode.INDEX_NOT_FOUND.exception(
                    "Table %s has no index %s.", table.name(), Bytes.of(name).brief()));
  }

  /** Returns the schema with these indexes and no others. */
  public static TableSchema replaceAll(TableSchema table, List<IndexDefinition> indexes) {
    SortedMap<Bytes, Bytes> attributes = new TreeMap<>(table.options().attributes());
    optionsIn(attributes).clear();
    for (IndexDefinition index : indexes) {
      attributes.put(OPTION_PREFIX.concat(Bytes.of(index.name())), DefinitionCodec.encode(index));
    }
    return new TableSchema(
        table.name(), table.families(), new Options(attributes, table.options().configuration()));
  }

  private static SortedMap<Bytes, Bytes> optionsIn(SortedMap<Bytes, Bytes> attributes) {
    return attributes.subMap(OPTION_PREFIX, OPTION_PREFIX.prefixEnd());
  }

  /** Returns the table that holds the entries of a global index. */
  public static TableName tableOf(long id) {
    return new TableName(TableName.SYSTEM_NAMESPACE, TABLE_PREFIX + id);
  }

  public static boolean isIndexTable(TableName table) {
    return table.namespace().equals(TableName.SYSTEM_NAMESPACE)
        && table.qualifier().startsWith(TABLE_PREFIX);
  }

  /** Returns the id of the index whose entries a table holds. */
  public static long idOf(TableName indexTable) {
    return Long.parseLong(indexTable.qualifier().substring(TABLE_PREFIX.length()));
  }

  /** Returns the schema of this index's own table, with the options that say what it holds. */
  public TableSchema describe(TableSchema entries, TableSchema indexed) {
    HexFormat hex = HexFormat.of();
    return entries
        .with(INDEXED_TABLE, indexed.name().toString())
        .with(OBSERVED, Boolean.toString(!CoprocessorSpec.allOf(indexed).isEmpty()))
        .with(
            INDEXED_COLUMNS,
            revealedColumns(indexed).stream()
                .map(
                    column ->
                        hex.formatHex(column.family().array())
                            + ":"
                            + hex.formatHex(column.qualifier().array()))
                .collect(Collectors.joining(",")));
  }

  /** Returns the columns that it takes the right to read. SQL's marker goes with any other. */
  public List<IndexSchema.Column> revealedColumns(TableSchema indexed) {
    List<IndexSchema.Column> others =
        schema.columns().stream()
            .filter(column -> !column.qualifier().equals(SqlOption.MARKER))
            .toList();
    return others.isEmpty() || SqlOption.of(indexed).isEmpty() ? schema.columns() : others;
  }

  /** Whether a table holds entries whose rows must be read, so that observers see them. */
  public static boolean isObserved(TableSchema entries) {
    return isIndexTable(entries.name()) && entries.options().flag(OBSERVED).orElse(false);
  }

  /** Takes the schema of an index's own table. */
  public static TableName indexedTable(TableSchema entries) {
    return TableName.of(entries.options().text(INDEXED_TABLE).orElseThrow());
  }

  /** Takes the schema of an index's own table, and returns its {@link #revealedColumns}. */
  public static List<IndexSchema.Column> indexedColumns(TableSchema entries) {
    HexFormat hex = HexFormat.of();
    return Stream.of(entries.options().text(INDEXED_COLUMNS).orElseThrow().split(",", -1))
        .map(column -> column.split(":", -1))
        .map(
            parts ->
                new IndexSchema.Column(
                    Bytes.wrap(hex.parseHex(parts[0])), Bytes.wrap(hex.parseHex(parts[1]))))
        .toList();
  }

  public String name() {
    return schema.name();
  }

  public IndexDefinition with(@Nullable Build newBuild) {
    return new IndexDefinition(id, schema, newBuild);
  }

  public IndexStatus status() {
    return new IndexStatus(schema, build == null, build == null ? 1 : build.progress());
  }
}
