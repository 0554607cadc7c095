package basalt.sql.define;

import basalt.api.Bytes;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.KeyLayout;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.TableDef;
import basalt.sql.syntax.Statement;
import basalt.sql.syntax.Statement.ColumnSpec;
import basalt.sql.syntax.Statement.KeySpec;
import basalt.sql.value.DataType;
import basalt.sql.value.Refusal;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.StoredValues;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Checks columns as they were written, and defines them.
 *
 * @param allowsNotNull outside the key, which takes rows that are written whole
 */
record ColumnSpecs(Editor editor, Bytes defaultFamily, boolean allowsNotNull) {
  /** Returns the columns of a new table. */
  List<ColumnDef> ofTable(Statement.Columns written) {
    List<KeySpec> key = keyOf(written);
    if (key.isEmpty() || (key.size() > 1 && key.size() != written.key().size())) {
      throw (key.isEmpty() ? Refusal.NO_KEY : Refusal.SECOND_KEY)
          .exception(
              "A table needs one primary key. For several columns, write CONSTRAINT pk PRIMARY KEY"
                  + " (a, b).");
    }
    return define(
        written,
        List.of(),
        spec -> {
          if (key.size() == 1 && spec.nulls() == Statement.Nulls.ALLOWED) {
            throw Refusal.NULLABLE_ONLY_KEY.exception(
                "%s is all of the primary key, so it cannot be NULL.", spec.name().get(0));
          }
          return !spec.notNull()
              && key.size() > 1
              && (spec.type().width() == 0 || spec.nulls() == Statement.Nulls.ALLOWED);
        });
  }

  /** Returns the columns that a table or view gains. Those of the key come after its last field. */
  List<ColumnDef> addedTo(Relation relation, Statement.Columns written, List<ColumnDef> others) {
    if (keyOf(written).stream().anyMatch(KeySpec::isRowTimestamp)) {
      throw (relation.isView() ? Refusal.ROW_TIMESTAMP_OF_VIEW : Refusal.ADDED_ROW_TIMESTAMP)
          .exception("Only CREATE TABLE takes ROW_TIMESTAMP.");
    }
    return define(written, others, spec -> !spec.notNull()).stream()
        .map(relation.table()::place)
        .toList();
  }

  static List<KeySpec> keyOf(Statement.Columns written) {
    return Stream.concat(
            written.columns().stream().flatMap(column -> column.key().stream()),
            written.key().stream())
        .toList();
  }

  private List<ColumnDef> define(
      Statement.Columns written, List<ColumnDef> others, Predicate<ColumnSpec> isNullableField) {
    List<KeySpec> key = keyOf(written);
    List<List<String>> keyNames = key.stream().map(KeySpec::column).toList();
    int firstField = (int) others.stream().filter(ColumnDef::isKey).count();
    if (written.columns().size() > TableDef.MAX_COLUMNS
        || firstField + key.size() > KeyLayout.MAX_FIELDS) {
      throw SqlError.LIMIT.exception(
          "A table may have at most %d columns, %d of them in the primary key.",
          TableDef.MAX_COLUMNS, KeyLayout.MAX_FIELDS);
    }
    keyNames.forEach(name -> checkKeyName(name, keyNames, written));
    List<ColumnDef> columns = new ArrayList<>(others);
    for (ColumnSpec spec : written.columns()) {
      int position = keyNames.indexOf(spec.name());
      ColumnDef column =
          position < 0
              ? cell(spec)
              : field(
                  spec,
                  firstField + position,
                  key.get(position).descending(),
                  position == key.size() - 1,
                  isNullableField.test(spec));
      if (columns.stream().anyMatch(column::clashesWith)) {
        throw SqlError.COLUMN_EXISTS.exception("There is a column %s already.", column.name());
      }
      columns.add(column);
    }
    return columns.subList(others.size(), columns.size());
  }

  private static void checkKeyName(
      List<String> name, List<List<String>> keyNames, Statement.Columns written) {
    String text = String.join(".", name);
    if (name.size() > 1) {
      throw Refusal.KEY_WITH_FAMILY.exception(
          "Column %s is in the primary key, so it has no family.", text);
    }
    if (written.columns().stream().noneMatch(column -> column.name().equals(name))) {
      throw SqlError.NO_COLUMN.exception(
          "The primary key names %s, which is no column.%s",
          text,
          Names.hint(
              text, written.columns().stream().map(column -> column.name().get(0)).toList()));
    }
    if (Collections.frequency(keyNames, name) > 1) {
      throw Refusal.SECOND_KEY.exception("The primary key names %s twice.", text);
    }
  }

  /** Whether nothing marks the end of its values in a key. */
  static boolean endsOpen(SqlType type) {
    return type.base() == DataType.VARBINARY || type.isArray();
  }

  private ColumnDef field(
      ColumnSpec spec, int position, boolean descending, boolean isLast, boolean nullable) {
    if ((endsOpen(spec.type()) && !isLast)
        || (spec.type().base() == DataType.VARBINARY && descending)) {
      throw (isLast ? Refusal.DESCENDING_VARBINARY : Refusal.OPEN_FIELD_NOT_LAST)
          .exception(
              "In a primary key, an array can only be last, and VARBINARY only last and ascending."
                  + " Use BINARY(n) for %s.",
              spec.name().get(0));
    }
    ColumnDef plain = ColumnDef.cell(spec.name(), spec.type(), Bytes.EMPTY);
    return withDefault(
        spec,
        new ColumnDef(
            plain.name(),
            plain.type(),
            position,
            descending,
            nullable,
            Bytes.EMPTY,
            Bytes.EMPTY,
            Bytes.EMPTY,
            ""));
  }

  private ColumnDef cell(ColumnSpec spec) {
    ColumnDef plain = ColumnDef.cell(spec.name(), spec.type(), defaultFamily);
    if (spec.notNull() && !allowsNotNull) {
      throw Refusal.CELL_NOT_NULL.exception(
          "Column %s cannot be NOT NULL. That is for the primary key, and for the first columns of"
              + " a table with IMMUTABLE_ROWS.",
          plain.name());
    }
    return withDefault(
        spec,
        new ColumnDef(
            plain.name(),
            plain.type(),
            -1,
            false,
            !spec.notNull(),
            plain.family(),
            plain.qualifier(),
            Bytes.EMPTY,
            ""));
  }

  private ColumnDef withDefault(ColumnSpec spec, ColumnDef plain) {
    Bytes fallback =
        spec.fallback()
            .map(phrase -> StoredValues.encode(editor.constant(phrase, plain), plain.type()))
            .orElse(Bytes.EMPTY);
    return new ColumnDef(
        plain.name(),
        plain.type(),
        plain.keyPosition(),
        plain.descending(),
        plain.nullable(),
        plain.family(),
        plain.qualifier(),
        fallback,
        spec.fallbackText());
  }
}
