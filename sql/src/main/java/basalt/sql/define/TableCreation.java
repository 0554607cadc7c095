package basalt.sql.define;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.admin.TableStatus;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.KeyLayout;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.TableDef;
import basalt.sql.expr.Expr;
import basalt.sql.syntax.ParsedSql;
import basalt.sql.syntax.Statement;
import basalt.sql.value.DataType;
import basalt.sql.value.Refusal;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.StoredValues;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** CREATE TABLE, which as in Phoenix also takes over a table that SQL did not make. */
record TableCreation(Editor editor) {
  private static final Bytes DEFAULT_FAMILY = Bytes.of("0");

  void create(Statement.CreateTable statement) {
    editor.requireNoTenant("create a table, but only views");
    TableName name = editor.name(statement.name());
    if (!editor.isFree(name, statement.ifNew())) {
      return;
    }
    TableOptions options = new TableOptions(statement.options());
    Optional<TableSchema> existing = editor.admin().findTable(name).map(TableStatus::schema);
    TableDef table =
        define(
            statement.columns(),
            options,
            existing,
            existing.isEmpty() ? TableDef.Origin.CREATED : TableDef.Origin.MAPPED_TABLE);
    TableSchema schema =
        options.applyTo(
            Editor.store(table, existing.orElse(new TableSchema(name, List.of(), Options.NONE))));
    if (existing.isPresent()) {
      if (TableDef.of(existing.get()).isPresent() || !statement.splitPoints().isEmpty()) {
        requireOptional(name, statement.ifNew() && statement.splitPoints().isEmpty());
      } else {
        editor.admin().modifyTable(schema);
      }
      return;
    }
    if (schema.saltBuckets() > 0 && !statement.splitPoints().isEmpty()) {
      throw Refusal.SPLIT_OF_SALTED.exception(
          "SALT_BUCKETS gives %s a region for each bucket. Leave out SPLIT ON.", Names.print(name));
    }
    KeyLayout key = new KeyLayout(table.columns());
    List<Bytes> splitKeys =
        statement.splitPoints().stream()
            .map(point -> splitKey(point, key))
            .filter(point -> !point.isEmpty())
            .distinct()
            .toList();
    editor.catalog().ensureSchema(name.namespace());
    try {
      editor.admin().createTable(schema, splitKeys);
    } catch (BasaltException e) {
      if (e.code() != ErrorCode.TABLE_EXISTS) {
        throw e;
      }
      requireOptional(name, statement.ifNew());
    }
  }

  private static void requireOptional(TableName name, boolean ifNew) {
    if (!ifNew) {
      throw SqlError.TABLE_EXISTS.exception("Table %s exists already.", Names.print(name));
    }
  }

  /** A column that names no family goes to "0", or to the only family of a table that exists. */
  TableDef define(
      Statement.Columns written,
      TableOptions options,
      Optional<TableSchema> existing,
      TableDef.Origin origin) {
    Bytes unnamed =
        options
            .defaultFamily()
            .or(
                () ->
                    existing
                        .filter(schema -> schema.families().size() == 1)
                        .map(schema -> schema.families().get(0).name()))
            .orElse(DEFAULT_FAMILY);
    List<ColumnDef> columns =
        new ColumnSpecs(editor, unnamed, options.isImmutable()).ofTable(written);
    List<Bytes> used =
        columns.stream().filter(column -> !column.isKey()).map(ColumnDef::family).toList();
    Bytes family =
        used.contains(unnamed) || options.defaultFamily().isPresent()
            ? unnamed
            : used.stream()
                .findFirst()
                .or(() -> existing.map(schema -> schema.families().get(0).name()))
                .orElse(unnamed);
    Map<String, String> properties = new HashMap<>(options.properties());
    rowTimestampOf(written, columns)
        .ifPresent(name -> properties.put(TableDef.ROW_TIMESTAMP, name));
    return requireTenantColumn(
        new TableDef(
            editor.catalog().runtime().random().nextLong(),
            origin,
            written.keyName(),
            family,
            columns,
            List.of(),
            List.of(),
            properties));
  }

  static TableDef requireTenantColumn(TableDef table) {
    List<ColumnDef> key = new KeyLayout(table.columns()).fields();
    if (table.isMultiTenant() && (key.size() < 2 || key.get(0).nullable())) {
      throw Refusal.NO_TENANT_COLUMN.exception(
          "A MULTI_TENANT table needs a primary key of two columns or more. The first is the"
              + " tenant, and is NOT NULL.");
    }
    return table;
  }

  private static Optional<String> rowTimestampOf(
      Statement.Columns written, List<ColumnDef> columns) {
    List<ColumnDef> marked =
        ColumnSpecs.keyOf(written).stream()
            .filter(Statement.KeySpec::isRowTimestamp)
            .map(field -> ColumnDef.find(columns, field.column(), Bytes.EMPTY))
            .toList();
    if (marked.size() > 1) {
      throw Refusal.SECOND_ROW_TIMESTAMP.exception("Only one column can be the ROW_TIMESTAMP.");
    }
    for (ColumnDef column : marked) {
      if (column.type().family() != DataType.Family.MOMENT
          && column.type().base().signed() != DataType.BIGINT) {
        throw Refusal.ROW_TIMESTAMP_TYPE.exception(
            "A ROW_TIMESTAMP is a time, BIGINT or UNSIGNED_LONG, and %s is %s.",
            column.name(), column.type());
      }
      if (!column.fallbackText().isEmpty()) {
        throw Refusal.ROW_TIMESTAMP_DEFAULT.exception(
            "A ROW_TIMESTAMP takes no DEFAULT: that is the time of the statement.");
      }
    }
    return marked.stream().findFirst().map(ColumnDef::name);
  }

  /**
   * A point is a row of values for the key's first few fields, or one value. If the first field
   * does not take that, it is the start of a raw key, as it always is in Phoenix.
   */
  private Bytes splitKey(ParsedSql point, KeyLayout key) {
    List<ParsedSql> values = point.rowValues();
    if (values.size() > key.fields().size()) {
      throw SqlError.INVALID.exception(
          "A split point has more values than the primary key has columns.");
    }
    Expr first = editor.bind(values.get(0));
    if (values.size() == 1 && first.isConstant() && !isValueOf(key.fields().get(0), first)) {
      return StoredValues.encode(Editor.valueOf(first), first.type());
    }
    KeyLayout.Prefix prefix = KeyLayout.Prefix.NONE;
    for (ParsedSql value : values) {
      ColumnDef field = key.fields().get(prefix.fields());
      prefix = key.extend(prefix, StoredValues.encode(editor.constant(value, field), field.type()));
    }
    return prefix.least();
  }

  private static boolean isValueOf(ColumnDef field, Expr constant) {
    try {
      field.requireTakes(constant.type());
      field.fit(Editor.valueOf(constant), constant.type());
      return constant.type().family() != DataType.Family.BINARY;
    } catch (SqlFailure e) {
      return false;
    }
  }
}
