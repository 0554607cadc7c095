package basalt.sql.system;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.api.schema.SqlOption;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.IndexDef;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.TableDef;
import basalt.sql.value.DataType;
import basalt.sql.value.SqlType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** SYSTEM.CATALOG: a row for each table, view and index, and one for each of their columns. */
final class PhoenixCatalog {
  /**
   * Phoenix's, and then PRECISION, which is the most digits or characters of a column of any type.
   */
  static final String COLUMNS =
      """
      TENANT_ID TABLE_SCHEM TABLE_NAME COLUMN_NAME COLUMN_FAMILY TABLE_SEQ_NUM:BIGINT TABLE_TYPE
      PK_NAME COLUMN_COUNT:INTEGER SALT_BUCKETS:INTEGER DATA_TABLE_NAME INDEX_STATE
      IMMUTABLE_ROWS:BOOLEAN VIEW_STATEMENT DEFAULT_COLUMN_FAMILY DISABLE_WAL:BOOLEAN
      MULTI_TENANT:BOOLEAN VIEW_TYPE:UNSIGNED_TINYINT VIEW_INDEX_ID:BIGINT
      VIEW_INDEX_ID_DATA_TYPE:INTEGER PHOENIX_TTL:BIGINT PHOENIX_TTL_HWM:BIGINT
      LAST_DDL_TIMESTAMP:BIGINT CHANGE_DETECTION_ENABLED:BOOLEAN SCHEMA_VERSION EXTERNAL_SCHEMA_ID
      STREAMING_TOPIC_NAME INDEX_WHERE DATA_TYPE:INTEGER COLUMN_SIZE:INTEGER DECIMAL_DIGITS:INTEGER
      NULLABLE:INTEGER ORDINAL_POSITION:INTEGER SORT_ORDER:INTEGER ARRAY_SIZE:INTEGER
      VIEW_CONSTANT:VARBINARY IS_VIEW_REFERENCED:BOOLEAN KEY_SEQ:SMALLINT
      LINK_TYPE:UNSIGNED_TINYINT TYPE_NAME REMARKS SELF_REFERENCING_COL_NAME REF_GENERATION
      BUFFER_LENGTH:INTEGER NUM_PREC_RADIX:INTEGER COLUMN_DEF SQL_DATA_TYPE:INTEGER
      SQL_DATETIME_SUB:INTEGER CHAR_OCTET_LENGTH:INTEGER IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA
      SCOPE_TABLE SOURCE_DATA_TYPE:SMALLINT IS_AUTOINCREMENT INDEX_TYPE:UNSIGNED_TINYINT
      INDEX_DISABLE_TIMESTAMP:BIGINT STORE_NULLS:BOOLEAN BASE_COLUMN_COUNT:INTEGER
      IS_ROW_TIMESTAMP:BOOLEAN TRANSACTIONAL:BOOLEAN UPDATE_CACHE_FREQUENCY:BIGINT
      IS_NAMESPACE_MAPPED:BOOLEAN AUTO_PARTITION_SEQ APPEND_ONLY_SCHEMA:BOOLEAN
      GUIDE_POSTS_WIDTH:BIGINT COLUMN_QUALIFIER:VARBINARY IMMUTABLE_STORAGE_SCHEME:TINYINT
      ENCODING_SCHEME:TINYINT COLUMN_QUALIFIER_COUNTER:INTEGER
      USE_STATS_FOR_PARALLELIZATION:BOOLEAN TRANSACTION_PROVIDER:TINYINT PHYSICAL_TABLE_NAME
      PRECISION:INTEGER
      """;

  private static final List<String> FLAGS =
      List.of(
          TableDef.IMMUTABLE,
          TableDef.MULTI_TENANT,
          "STORE_NULLS",
          "APPEND_ONLY_SCHEMA",
          "CHANGE_DETECTION_ENABLED");

  private PhoenixCatalog() {}

  static Stream<Map<String, Object>> rows(Listing.Source source) {
    return Stream.concat(
        Listings.names().flatMap(PhoenixCatalog::ofListing),
        source.catalog().allListed().stream()
            .flatMap(
                relation ->
                    Stream.concat(
                        ofRelation(relation, source.columns().apply(relation)),
                        IndexDef.allOn(relation).stream().flatMap(PhoenixCatalog::ofIndex))));
  }

  private static Map<String, Object> row(String tenant, TableName name) {
    return new HashMap<>(
        Map.of(
            "TENANT_ID",
            tenant,
            "TABLE_SCHEM",
            Names.schema(name.namespace()),
            "TABLE_NAME",
            name.qualifier()));
  }

  private static Stream<Map<String, Object>> ofListing(TableName name) {
    Map<String, Object> header = row("", name);
    header.put("TABLE_TYPE", "s");
    List<ColumnDef> columns =
        Listings.find(name).stream()
            .flatMap(listing -> listing.columns().stream())
            .map(ColumnDef::computed)
            .toList();
    return withColumns(header, columns, column -> row("", name));
  }

  private static Stream<Map<String, Object>> ofRelation(
      Relation relation, List<ColumnDef> columns) {
    Map<String, Object> header = row(relation.owner(), relation.name());
    Map<String, String> properties = new HashMap<>(relation.table().properties());
    relation.views().forEach(view -> properties.putAll(view.properties()));
    addOptions(properties, header);
    header.put("TABLE_TYPE", relation.isView() ? "v" : "u");
    header.put("PK_NAME", relation.table().keyName());
    header.put("TABLE_SEQ_NUM", SqlOption.of(relation.schema()).orElseThrow().revision() - 1);
    header.put(
        "SALT_BUCKETS", relation.schema().saltBuckets() > 0 ? relation.schema().saltBuckets() : "");
    header.put(
        "DISABLE_WAL",
        relation.schema().options().text("DURABILITY").equals(Optional.of("SKIP_WAL")));
    header.put("TRANSACTIONAL", relation.isTransactional());
    header.put("IS_NAMESPACE_MAPPED", true);
    header.put(
        "BASE_COLUMN_COUNT",
        relation.view().map(view -> relation.columns().size() - view.added().size()).orElse(-1));
    relation
        .view()
        .ifPresent(
            view -> {
              header.put(
                  "VIEW_STATEMENT", view.text().isEmpty() ? "" : CreateStatements.queryOf(view));
              header.put("PHYSICAL_TABLE_NAME", relation.stored().qualifier());
            });
    return withColumns(
        header,
        columns,
        column -> {
          Map<String, Object> row = row(relation.owner(), relation.name());
          row.put("PK_NAME", column.isKey() ? relation.table().keyName() : "");
          row.put("IS_ROW_TIMESTAMP", relation.table().isRowTimestamp(column));
          if (column.isKey()) {
            row.put(
                "KEY_SEQ", column.keyPosition() + (relation.tenantColumn().isPresent() ? 0 : 1));
          }
          return row;
        });
  }

  private static void addOptions(Map<String, String> properties, Map<String, Object> header) {
    FLAGS.forEach(name -> header.put(name, Boolean.parseBoolean(properties.get(name))));
    Stream.of("DEFAULT_COLUMN_FAMILY", "SCHEMA_VERSION", "STREAMING_TOPIC_NAME")
        .forEach(name -> header.put(name, properties.getOrDefault(name, "")));
    String width = properties.getOrDefault("GUIDE_POSTS_WIDTH", "");
    header.put("GUIDE_POSTS_WIDTH", width.matches("\\d+") ? new BigInteger(width) : "");
    String frequency = properties.getOrDefault("UPDATE_CACHE_FREQUENCY", "");
    header.put(
        "UPDATE_CACHE_FREQUENCY",
        frequency.matches("\\d+")
            ? new BigInteger(frequency)
            : frequency.equalsIgnoreCase("NEVER") ? Long.MAX_VALUE : 0);
  }

  private static Stream<Map<String, Object>> ofIndex(IndexDef index) {
    Relation relation = index.relation();
    Supplier<Map<String, Object>> blank =
        () -> {
          Map<String, Object> row = row(relation.owner(), relation.name());
          row.put("TABLE_NAME", index.name());
          row.put("DATA_TABLE_NAME", relation.name().qualifier());
          return row;
        };
    Map<String, Object> header = blank.get();
    addOptions(index.options(), header);
    header.put("TABLE_TYPE", "i");
    header.put("INDEX_STATE", index.status().ready() ? "a" : "b");
    header.put("INDEX_TYPE", index.schema().local() ? 2 : 1);
    List<ColumnDef> columns = new ArrayList<>();
    index
        .keyAsTable()
        .forEach(part -> columns.add(inIndex(part.column(), columns.size(), part.descending())));
    index.covered().forEach(column -> columns.add(inIndex(column, -1, false)));
    return withColumns(
        header,
        columns,
        column -> {
          Map<String, Object> row = blank.get();
          row.put("KEY_SEQ", column.isKey() ? column.keyPosition() + 1 : "");
          return row;
        });
  }

  private static ColumnDef inIndex(ColumnDef column, int keyPosition, boolean descending) {
    return new ColumnDef(
        IndexDef.labelOf(column),
        column.type(),
        keyPosition,
        descending,
        column.nullable(),
        keyPosition < 0 ? column.family() : Bytes.EMPTY,
        Bytes.EMPTY,
        Bytes.EMPTY,
        "");
  }

  private static Stream<Map<String, Object>> withColumns(
      Map<String, Object> header,
      List<ColumnDef> columns,
      Function<ColumnDef, Map<String, Object>> start) {
    header.put("COLUMN_COUNT", columns.size());
    return Stream.concat(
        Stream.of(header),
        IntStream.range(0, columns.size())
            .mapToObj(i -> describe(columns.get(i), i + 1, start.apply(columns.get(i)))));
  }

  private static Map<String, Object> describe(
      ColumnDef column, int position, Map<String, Object> row) {
    SqlType type = column.type();
    row.put("COLUMN_NAME", column.name());
    row.put("COLUMN_FAMILY", column.family().toText());
    row.put("COLUMN_QUALIFIER", column.qualifier());
    row.put("DATA_TYPE", type.base().phoenixId());
    row.put("SQL_DATA_TYPE", type.base().jdbcType());
    row.put("TYPE_NAME", type.base());
    row.put("COLUMN_SIZE", type.precision() > 0 ? type.precision() : "");
    row.put("PRECISION", type.size() > 0 ? type.size() : "");
    row.put(
        "DECIMAL_DIGITS",
        type.base().element() == DataType.DECIMAL && type.precision() > 0 ? type.scale() : "");
    row.put("NULLABLE", column.nullable() ? 1 : 0);
    row.put("COLUMN_DEF", column.fallbackText());
    row.put("ORDINAL_POSITION", position);
    row.put("SORT_ORDER", column.descending() ? 1 : 2);
    return row;
  }
}
