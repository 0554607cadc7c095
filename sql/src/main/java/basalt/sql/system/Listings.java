package basalt.sql.system;

import basalt.api.TableName;
import basalt.sql.catalog.IndexDef;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.UserFunction;
import basalt.sql.sequence.Sequence;
import basalt.sql.sequence.SequenceName;
import basalt.sql.sequence.Sequences;
import basalt.sql.value.DataType;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables of the schema SYSTEM. A tenant's connection sees nothing of other tenants in them. */
public final class Listings {
  public static final String SCHEMA = "SYSTEM";

  private static final Map<String, Listing> WORKED_OUT =
      Map.of(
          "CATALOG",
          Listing.of(PhoenixCatalog.COLUMNS, PhoenixCatalog::rows),
          "SEQUENCE",
          Listing.of(
              """
              TENANT_ID SEQUENCE_SCHEMA SEQUENCE_NAME START_WITH:BIGINT CURRENT_VALUE:BIGINT
              INCREMENT_BY:BIGINT CACHE_SIZE:BIGINT MIN_VALUE:BIGINT MAX_VALUE:BIGINT
              CYCLE_FLAG:BOOLEAN LIMIT_REACHED_FLAG:BOOLEAN
              """,
              Listings::sequences),
          // Basalt needs no statistics.
          "STATS",
          Listing.of(
              """
              PHYSICAL_NAME COLUMN_FAMILY GUIDE_POST_KEY:VARBINARY GUIDE_POSTS_WIDTH:BIGINT
              LAST_STATS_UPDATE_TIME:DATE GUIDE_POSTS_ROW_COUNT:BIGINT
              """,
              source -> Stream.empty()),
          "FUNCTION",
          Listing.of(
              "TENANT_ID FUNCTION_NAME NUM_ARGS:INTEGER CLASS_NAME JAR_PATH RETURN_TYPE",
              Listings::functions),
          "SCHEMAS",
          Listing.of("TABLE_SCHEM", Listings::schemas),
          "INDEXES",
          Listing.of(
              """
              TABLE_SCHEM TABLE_NAME INDEX_NAME ORDINAL_POSITION:INTEGER COLUMN_NAME ASC_OR_DESC
              IS_LOCAL:BOOLEAN IS_READY:BOOLEAN IS_UNIQUE:BOOLEAN
              """,
              source -> source.catalog().all().stream().flatMap(Listings::indexes)),
          "TYPES",
          Listing.of(
              "TYPE_NAME DATA_TYPE:INTEGER PRECISION:INTEGER UNSIGNED_ATTRIBUTE:BOOLEAN",
              source -> types()));

  /** These have the columns of JDBC's metadata, or of Phoenix's table. */
  private static final Map<String, String> QUERIES =
      Map.of(
          "TABLES",
              """
              SELECT TABLE_SCHEM, TABLE_NAME, SQLTABLETYPE(TABLE_TYPE) TABLE_TYPE,
                COALESCE(SALT_BUCKETS, 0) SALT_BUCKETS
              FROM SYSTEM.CATALOG WHERE TABLE_TYPE IN ('u', 'v')
              """,
          "COLUMNS",
              """
              SELECT TABLE_SCHEM, TABLE_NAME, COLUMN_NAME, COLUMN_FAMILY, SQL_DATA_TYPE DATA_TYPE,
                TYPE_NAME, PRECISION COLUMN_SIZE, DECIMAL_DIGITS, NULLABLE, COLUMN_DEF, ORDINAL_POSITION,
                CAST(KEY_SEQ AS INTEGER) KEY_SEQ, PK_NAME,
                CASE WHEN SORT_ORDER = 1 THEN 'D' WHEN KEY_SEQ > 0 THEN 'A' END ASC_OR_DESC
              FROM SYSTEM.CATALOG WHERE COLUMN_NAME IS NOT NULL AND DATA_TABLE_NAME IS NULL
                AND (TABLE_SCHEM IS DISTINCT FROM 'SYSTEM' OR COLUMN_QUALIFIER IS NOT NULL OR KEY_SEQ > 0)
              """);

  private Listings() {}

  public static boolean has(TableName name) {
    return find(name).isPresent() || queryOf(name).isPresent();
  }

  public static Optional<Listing> find(TableName name) {
    return Optional.ofNullable(
        name.namespace().equals(SCHEMA) ? WORKED_OUT.get(name.qualifier()) : null);
  }

  /** Returns the query that a table is, if it is one of others. */
  public static Optional<String> queryOf(TableName name) {
    return Optional.ofNullable(
        name.namespace().equals(SCHEMA) ? QUERIES.get(name.qualifier()) : null);
  }

  static Stream<TableName> names() {
    return Stream.concat(WORKED_OUT.keySet().stream(), QUERIES.keySet().stream())
        .sorted()
        .map(name -> new TableName(SCHEMA, name));
  }

  private static Stream<Map<String, Object>> schemas(Listing.Source source) {
    return source.catalog().admin().namespaces().stream()
        .map(namespace -> Names.schema(namespace.name()))
        .filter(schema -> !schema.isEmpty() && !schema.equals(TableName.SYSTEM_NAMESPACE))
        .map(schema -> Map.of("TABLE_SCHEM", schema));
  }

  private static Stream<Map<String, Object>> functions(Listing.Source source) {
    return source.catalog().current(UserFunction.TABLE).stream()
        .flatMap(table -> UserFunction.all(table).stream())
        .map(
            function ->
                Map.of(
                    "FUNCTION_NAME",
                    function.name(),
                    "NUM_ARGS",
                    function.arguments().size(),
                    "CLASS_NAME",
                    function.className(),
                    "JAR_PATH",
                    function.jar(),
                    "RETURN_TYPE",
                    function.result()));
  }

  private static Stream<Map<String, Object>> sequences(Listing.Source source) {
    String tenant = source.catalog().tenant();
    return new Sequences(source.database(), source.catalog())
        .all().entrySet().stream()
            .filter(
                entry -> tenant.isEmpty() || Set.of("", tenant).contains(entry.getKey().tenant()))
            .map(entry -> sequence(entry.getKey(), entry.getValue()));
  }

  private static Map<String, Object> sequence(SequenceName name, Sequence sequence) {
    Map<String, Object> row =
        new HashMap<>(
            Map.of(
                "TENANT_ID", name.tenant(),
                "SEQUENCE_SCHEMA", Names.schema(name.name().namespace()),
                "SEQUENCE_NAME", name.name().qualifier(),
                "CURRENT_VALUE",
                    sequence
                        .next()
                        .min(BigInteger.valueOf(Long.MAX_VALUE))
                        .max(BigInteger.valueOf(Long.MIN_VALUE)),
                "INCREMENT_BY", sequence.increment(),
                "CACHE_SIZE", sequence.cache(),
                "MIN_VALUE", sequence.min(),
                "MAX_VALUE", sequence.max(),
                "CYCLE_FLAG", sequence.cycles(),
                "LIMIT_REACHED_FLAG", !sequence.hasNext()));
    sequence.start().ifPresent(start -> row.put("START_WITH", start));
    return row;
  }

  /** A view has the indexes of its parents too. */
  private static Stream<Map<String, Object>> indexes(Relation relation) {
    return relation.query().isPresent()
        ? Stream.empty()
        : relation.withParents().stream()
            .flatMap(owner -> IndexDef.allOn(owner).stream())
            .flatMap(
                index ->
                    IntStream.range(0, index.parts().size())
                        .mapToObj(
                            i ->
                                Map.<String, Object>of(
                                    "TABLE_SCHEM", Names.schema(relation.name().namespace()),
                                    "TABLE_NAME", relation.name().qualifier(),
                                    "INDEX_NAME", index.name(),
                                    "ORDINAL_POSITION", i + 1,
                                    "COLUMN_NAME", index.parts().get(i).column().name(),
                                    "ASC_OR_DESC", index.parts().get(i).descending() ? "D" : "A",
                                    "IS_LOCAL", index.schema().local(),
                                    "IS_READY", index.status().ready(),
                                    "IS_UNIQUE", index.schema().unique())));
  }

  private static Stream<Map<String, Object>> types() {
    return EnumSet.complementOf(EnumSet.of(DataType.NULL)).stream()
        .filter(type -> !type.isArray())
        .map(
            type ->
                Map.of(
                    "TYPE_NAME",
                    type,
                    "DATA_TYPE",
                    type.jdbcType(),
                    "PRECISION",
                    SqlType.of(type).size() > 0 ? SqlType.of(type).size() : Value.MAX_BYTES,
                    "UNSIGNED_ATTRIBUTE",
                    type.isUnsigned()));
  }
}
