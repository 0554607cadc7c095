package basalt.sql.define;

import basalt.api.Bytes;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.KeyLayout;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.TableDef;
import basalt.sql.syntax.Statement;
import basalt.sql.syntax.Statement.ColumnSpec;
import basalt.sql.syntax.Statement.KeySpec;
import basalt.sql.value.DataType;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.StoredValues;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Checks columns as they were written, and defines them.
 *
 * @param allowsNotNull outside the key, which takes rows that are written whole
 */
record ColumnSpecs(Editor editor, Bytes defaultFamily, boolean allowsNotNull) {
  /** Returns the columns of a new table. */
  List<ColumnDef> ofTable(Statement.Columns written) {
    List<KeySpec> key =
        Stream.concat(
                written.columns().stream().flatMap(column -> column.key().stream()),
                written.key().stream())
            .toList();
    if (key.isEmpty()
        || key.size() > KeyLayout.MAX_FIELDS
        || (key.size() > 1 && key.size() != written.key().size())) {
      throw SqlError.INVALID.exception(
          "A table needs one primary key, of 1 to %d columns. For several, write CONSTRAINT pk"
              + " PRIMARY KEY (a, b).",
          KeyLayout.MAX_FIELDS);
    }
    List<List<String>> keyNames = key.stream().map(KeySpec::column).toList();
    for (List<String> name : keyNames) {
      if (written.columns().stream().noneMatch(column -> column.name().equals(name))) {
        throw SqlError.NO_COLUMN.exception(
            "The primary key names %s, which is no column.%s",
            String.join(".", name),
            Names.hint(
                name.get(0),
                written.columns().stream().map(column -> column.name().get(0)).toList()));
      }
      if (name.size() > 1 || Collections.frequency(keyNames, name) > 1) {
        throw SqlError.INVALID.exception(
            "Column %s is in the primary key, so it has no family, and is named once.",
            String.join(".", name));
      }
    }
    if (written.columns().size() > TableDef.MAX_COLUMNS) {
      throw SqlError.LIMIT.exception("A table may have at most %d columns.", TableDef.MAX_COLUMNS);
    }
    List<ColumnDef> columns = new ArrayList<>();
    for (ColumnSpec spec : written.columns()) {
      int position = keyNames.indexOf(spec.name());
      ColumnDef column = position < 0 ? cell(spec) : field(spec, position, key);
      requireNew(column, columns);
      columns.add(column);
    }
    return columns;
  }

  /** Returns a column to add to a table or view. */
  ColumnDef added(ColumnSpec spec) {
    if (spec.key().isPresent()) {
      throw SqlError.UNSUPPORTED.exception("A primary key cannot be given more columns.");
    }
    return cell(spec);
  }

  static boolean isAmong(ColumnDef column, List<ColumnDef> others) {
    return others.stream()
        .anyMatch(
            other ->
                other.name().equals(column.name())
                    && (other.isKey() || column.isKey() || other.family().equals(column.family())));
  }

  static void requireNew(ColumnDef column, List<ColumnDef> others) {
    if (isAmong(column, others)) {
      throw SqlError.COLUMN_EXISTS.exception("There is a column %s already.", column.name());
    }
  }

  private ColumnDef field(ColumnSpec spec, int position, List<KeySpec> key) {
    boolean descending = key.get(position).descending();
    if (spec.type().base() == DataType.VARBINARY && (descending || position < key.size() - 1)) {
      throw SqlError.INVALID.exception(
          "In a primary key, VARBINARY can only be last and ascending. Use BINARY(n) for %s.",
          spec.name().get(0));
    }
    boolean nullable = !spec.notNull() && spec.type().width() == 0 && key.size() > 1;
    return define(spec, position, descending, nullable, Bytes.EMPTY, Bytes.EMPTY);
  }

  private ColumnDef cell(ColumnSpec spec) {
    List<String> name = spec.name();
    Bytes qualifier = Bytes.of(name.get(name.size() - 1));
    if (name.size() > 2 || qualifier.equals(TableDef.MARKER)) {
      throw SqlError.INVALID.exception("%s cannot be a column's name.", String.join(".", name));
    }
    if (spec.notNull() && !allowsNotNull) {
      throw SqlError.INVALID.exception(
          "Column %s cannot be NOT NULL. That is for the primary key, and for the first columns of"
              + " a table with IMMUTABLE_ROWS.",
          qualifier.toText());
    }
    return define(
        spec,
        -1,
        false,
        !spec.notNull(),
        name.size() == 2 ? Bytes.of(name.get(0)) : defaultFamily,
        qualifier);
  }

  private ColumnDef define(
      ColumnSpec spec,
      int keyPosition,
      boolean descending,
      boolean nullable,
      Bytes family,
      Bytes qualifier) {
    String name = spec.name().get(spec.name().size() - 1);
    SqlType type = spec.type();
    if ((type.base() == DataType.CHAR || type.base() == DataType.BINARY) && type.precision() == 0) {
      throw SqlError.INVALID.exception("Column %s needs a length, as in %s(10).", name, type);
    }
    ColumnDef plain =
        new ColumnDef(
            name, type, keyPosition, descending, nullable, family, qualifier, Bytes.EMPTY, "");
    Bytes fallback =
        spec.fallback()
            .map(phrase -> StoredValues.encode(editor.constant(phrase, plain), type))
            .orElse(Bytes.EMPTY);
    return new ColumnDef(
        name,
        type,
        keyPosition,
        descending,
        nullable,
        family,
        qualifier,
        fallback,
        spec.fallbackText());
  }
}
