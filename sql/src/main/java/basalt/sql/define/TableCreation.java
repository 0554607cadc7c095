package basalt.sql.define;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.admin.TableStatus;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.sql.bind.TableBinder;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.KeyLayout;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.TableDef;
import basalt.sql.expr.Expr;
import basalt.sql.syntax.ParsedSql;
import basalt.sql.syntax.Statement;
import basalt.sql.value.Casts;
import basalt.sql.value.DataType;
import basalt.sql.value.SqlError;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Value;
import java.util.List;
import java.util.Optional;

/** CREATE TABLE, which as in Phoenix also takes over a table that SQL did not make. */
record TableCreation(Editor editor) {
  private static final Bytes DEFAULT_FAMILY = Bytes.of("0");

  void create(Statement.CreateTable statement) {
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
    KeyLayout key = new KeyLayout(table.columns());
    List<Bytes> splitKeys =
        statement.splitPoints().stream().map(point -> splitKey(point, key)).distinct().toList();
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
    return new TableDef(
        editor.catalog().runtime().random().nextLong(),
        origin,
        written.keyName(),
        family,
        columns,
        List.of(),
        List.of());
  }

  /**
   * A point is a value of the key's first field, or a row of values for its first few, or raw
   * bytes.
   */
  private Bytes splitKey(ParsedSql point, KeyLayout key) {
    List<ParsedSql> values = point.rowValues();
    Expr first = TableBinder.expression(editor.context(values.get(0)));
    if (first instanceof Expr.Constant raw
        && values.size() == 1
        && raw.value().kind == Value.Kind.BYTES
        && (raw.type().family() == DataType.Family.BINARY
            || !Casts.isAssignable(raw.type(), key.fields().get(0).type()))) {
      return Bytes.wrap(raw.value().toBytes());
    }
    if (values.size() > key.fields().size()) {
      throw SqlError.INVALID.exception(
          "A split point has more values than the primary key has columns.");
    }
    KeyLayout.Prefix prefix = KeyLayout.Prefix.NONE;
    for (ParsedSql value : values) {
      ColumnDef field = key.fields().get(prefix.fields());
      prefix = key.extend(prefix, StoredValues.encode(editor.constant(value, field), field.type()));
    }
    return prefix.least();
  }
}
