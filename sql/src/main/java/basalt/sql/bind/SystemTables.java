package basalt.sql.bind;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.api.index.IndexSchema;
import basalt.api.index.IndexStatus;
import basalt.sql.access.Hints;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.exec.GivenRows;
import basalt.sql.exec.Plan;
import basalt.sql.exec.ValuesPlan;
import basalt.sql.expr.Expr;
import basalt.sql.value.DataType;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The catalog as tables of the schema SYSTEM, with the columns that JDBC's metadata has. */
public final class SystemTables {
  private static final String SCHEMA = "SYSTEM";

  /** A table's columns, where a colon and a letter mark an Integer or a Boolean, and its rows. */
  private record Listing(String columns, Function<SqlCatalog, Stream<List<Object>>> rows) {}

  private static final Map<String, Listing> LISTINGS =
      Map.of(
          "SCHEMAS", new Listing("TABLE_SCHEM", SystemTables::schemas),
          "TABLES",
              new Listing("TABLE_SCHEM TABLE_NAME TABLE_TYPE SALT_BUCKETS:I", SystemTables::tables),
          "COLUMNS",
              new Listing(
                  "TABLE_SCHEM TABLE_NAME COLUMN_NAME COLUMN_FAMILY DATA_TYPE:I TYPE_NAME"
                      + " COLUMN_SIZE:I DECIMAL_DIGITS:I NULLABLE:I COLUMN_DEF ORDINAL_POSITION:I"
                      + " KEY_SEQ:I PK_NAME ASC_OR_DESC",
                  catalog ->
                      catalog.all().stream().flatMap(relation -> columns(relation, catalog))),
          "INDEXES",
              new Listing(
                  "TABLE_SCHEM TABLE_NAME INDEX_NAME ORDINAL_POSITION:I COLUMN_NAME ASC_OR_DESC"
                      + " IS_LOCAL:B IS_READY:B IS_UNIQUE:B",
                  catalog -> catalog.all().stream().flatMap(SystemTables::indexes)),
          "TYPES",
              new Listing(
                  "TYPE_NAME DATA_TYPE:I PRECISION:I UNSIGNED_ATTRIBUTE:B", catalog -> types()));

  private SystemTables() {}

  public static boolean has(TableName name) {
    return name.namespace().equals(SCHEMA) && LISTINGS.containsKey(name.qualifier());
  }

  static Optional<Query> find(TableName name, Compilation compilation) {
    Listing listing = has(name) ? LISTINGS.get(name.qualifier()) : null;
    if (listing == null) {
      return Optional.empty();
    }
    List<ResultColumn> columns =
        Pattern.compile(" ").splitAsStream(listing.columns()).map(SystemTables::column).toList();
    SqlCatalog catalog = compilation.catalog;
    Plan plan =
        new GivenRows(
            columns.size(),
            execution ->
                new ValuesPlan(
                        columns.size(),
                        listing
                            .rows()
                            .apply(catalog)
                            .map(row -> row.stream().map(SystemTables::constant).toList())
                            .toList())
                    .open(execution));
    List<Expr.Column> outputs =
        columns.stream().map(column -> new Expr.Column(0, column.type(), column.label())).toList();
    return Optional.of(new Query(compilation.planner.given(plan, outputs, 100, false), columns));
  }

  private static ResultColumn column(String written) {
    SqlType type =
        written.endsWith(":I")
            ? SqlType.INTEGER
            : written.endsWith(":B") ? SqlType.BOOLEAN : SqlType.VARCHAR;
    return ResultColumn.of(written.replaceFirst(":.", ""), type);
  }

  /** The empty string is NULL in a column of any type. */
  private static Expr constant(Object value) {
    if (value instanceof Boolean truth) {
      return truth ? Expr.Constant.TRUE : Expr.Constant.FALSE;
    }
    return value instanceof Integer number ? Expr.of(number) : Expr.of(value.toString());
  }

  private static Stream<List<Object>> schemas(SqlCatalog catalog) {
    return catalog.admin().namespaces().stream()
        .map(namespace -> Names.schema(namespace.name()))
        .filter(schema -> !schema.isEmpty() && !schema.equals(TableName.SYSTEM_NAMESPACE))
        .map(List::of);
  }

  private static List<Object> row(Relation relation, Object... more) {
    return Stream.concat(
            Stream.of(Names.schema(relation.name().namespace()), relation.name().qualifier()),
            Arrays.stream(more))
        .toList();
  }

  private static Stream<List<Object>> tables(SqlCatalog catalog) {
    return catalog.all().stream()
        .map(
            relation ->
                row(
                    relation,
                    relation.isView() ? "VIEW" : "TABLE",
                    relation.schema().saltBuckets()));
  }

  private static Stream<List<Object>> columns(Relation relation, SqlCatalog catalog) {
    List<ColumnDef> columns =
        relation.query().isPresent() ? columnsOfQuery(relation, catalog) : relation.columns();
    return IntStream.range(0, columns.size())
        .mapToObj(
            i -> {
              ColumnDef column = columns.get(i);
              SqlType type = column.type();
              return row(
                  relation,
                  column.name(),
                  column.family().toText(),
                  type.base().jdbcType(),
                  type.base(),
                  type.size() > 0 ? type.size() : "",
                  type.base() == DataType.DECIMAL && type.precision() > 0 ? type.scale() : "",
                  column.nullable() ? 1 : 0,
                  column.fallbackText(),
                  i + 1,
                  column.isKey() ? column.keyPosition() + 1 : "",
                  column.isKey() ? relation.table().keyName() : "",
                  !column.isKey() ? "" : column.descending() ? "D" : "A");
            });
  }

  /** A view whose tables have gone has none. */
  private static List<ColumnDef> columnsOfQuery(Relation view, SqlCatalog catalog) {
    try {
      return TableBinder.columns(view, new Compilation(catalog, List.of(), Hints.NONE)).stream()
          .map(
              column ->
                  new ColumnDef(
                      column.label(),
                      column.type(),
                      -1,
                      false,
                      true,
                      Bytes.EMPTY,
                      Bytes.EMPTY,
                      Bytes.EMPTY,
                      ""))
          .toList();
    } catch (SqlFailure e) {
      return List.of();
    }
  }

  private static Stream<List<Object>> indexes(Relation relation) {
    List<List<Object>> rows = new ArrayList<>();
    for (IndexStatus index :
        relation.query().isPresent() ? List.<IndexStatus>of() : IndexStatus.of(relation.schema())) {
      List<IndexSchema.Part> parts = index.schema().parts();
      for (int i = 0; i < parts.size() && relation.columnOf(parts.get(i).source()) >= 0; i++) {
        String column = relation.columns().get(relation.columnOf(parts.get(i).source())).name();
        rows.add(
            row(
                relation,
                index.schema().name(),
                i + 1,
                column,
                parts.get(i).descending() ? "D" : "A",
                index.schema().local(),
                index.ready(),
                index.schema().unique()));
      }
    }
    return rows.stream();
  }

  private static Stream<List<Object>> types() {
    return EnumSet.complementOf(EnumSet.of(DataType.NULL)).stream()
        .map(
            type ->
                List.of(
                    type,
                    type.jdbcType(),
                    SqlType.of(type).size() > 0 ? SqlType.of(type).size() : Value.MAX_BYTES,
                    type.isUnsigned()));
  }
}
