package basalt.sql.catalog;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.index.IndexSchema;
import basalt.sql.value.Casts;
import basalt.sql.value.DataType;
import basalt.sql.value.Packer;
import basalt.sql.value.Refusal;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import java.util.List;

/**
 * A column: a field of the row key, or a cell.
 *
 * @param keyPosition from 0; or -1 for a cell, or -2 for the time of one
 * @param family empty for a field of the key
 * @param fallback the stored form of the default, which stands in for a cell that is missing
 * @param fallbackText the default as it was written, or nothing
 */
public record ColumnDef(
    String name,
    SqlType type,
    int keyPosition,
    boolean descending,
    boolean nullable,
    Bytes family,
    Bytes qualifier,
    Bytes fallback,
    String fallbackText) {
  /** Returns a column outside the key, with no default. The name may have a family. */
  public static ColumnDef cell(List<String> names, SqlType type, Bytes defaultFamily) {
    String name = names.get(names.size() - 1);
    if (names.size() > 2 || Bytes.of(name).equals(TableDef.MARKER)) {
      throw SqlError.INVALID.exception("%s cannot be a column's name.", String.join(".", names));
    }
    DataType element = type.base().element();
    if ((element == DataType.CHAR || element == DataType.BINARY) && type.precision() == 0) {
      throw Refusal.NO_LENGTH.exception("Column %s needs a length, as in %s(10).", name, element);
    }
    if (type.base() == DataType.VARBINARY_ARRAY) {
      throw Refusal.ARRAY_OF_VARBINARY.exception(
          "Column %s cannot be an array of VARBINARY. Use BINARY(n).", name);
    }
    return new ColumnDef(
        name,
        type,
        -1,
        false,
        true,
        names.size() == 2 ? Bytes.of(names.get(0)) : defaultFamily,
        Bytes.of(name),
        Bytes.EMPTY,
        "");
  }

  /** Whether no table can have both. */
  public boolean clashesWith(ColumnDef other) {
    return name.equals(other.name) && (isKey() || other.isKey() || family.equals(other.family));
  }

  /** Returns a column of a result, which has no cell. */
  public static ColumnDef computed(ResultColumn column) {
    return new ColumnDef(
        column.label(), column.type(), -1, false, true, Bytes.EMPTY, Bytes.EMPTY, Bytes.EMPTY, "");
  }

  public static ColumnDef timeOf(IndexSchema.Column cell, String name) {
    return new ColumnDef(
        name, SqlType.DATE, -2, false, true, cell.family(), cell.qualifier(), Bytes.EMPTY, "");
  }

  public boolean isTimeOfCell() {
    return keyPosition == -2;
  }

  public boolean isKey() {
    return keyPosition >= 0;
  }

  public IndexSchema.Column cell() {
    return new IndexSchema.Column(family, qualifier);
  }

  /** Returns the form in which each of its values has one key in an index. */
  public IndexSchema.Form indexForm() {
    return isKey()
        ? IndexSchema.Form.AS_IT_IS
        : new IndexSchema.Form(
            fallback.isEmpty(),
            type.base() == DataType.BOOLEAN,
            type.base() == DataType.CHAR ? type.width() : 0);
  }

  public ColumnDef withQualifier(Bytes newQualifier) {
    return new ColumnDef(
        name,
        type,
        keyPosition,
        descending,
        nullable,
        family,
        newQualifier,
        fallback,
        fallbackText);
  }

  public Value defaultValue() {
    return requireNonNull(
        StoredValues.decode(fallback.array(), 0, fallback.length(), type, new Value()));
  }

  public void requireTakes(SqlType from) {
    if (!Casts.isAssignable(from, type)) {
      throw SqlError.TYPE_MISMATCH.exception(
          "Column %s is %s, and does not take %s.", name, type, from);
    }
  }

  /** Returns a value of a type that it takes, as it would be stored. */
  public Value fit(Value value, SqlType from) {
    return checkNull(convert(value, from));
  }

  /** Works as {@link #fit} does, but lets NULL pass. */
  public Value convert(Value value, SqlType from) {
    try {
      return Casts.assign(value, from, type);
    } catch (SqlFailure e) {
      throw new SqlFailure(e.error(), "Column %s: %s".formatted(name, e.getMessage()), e);
    }
  }

  /** Refuses NULL, unless the column takes it. */
  public Value checkNull(Value value) {
    if (value.isNull() && !nullable) {
      throw SqlError.CONSTRAINT.exception("Column %s cannot be NULL.", name);
    }
    return value;
  }

  /** Whether a name, with or without a family, fits it. */
  public boolean isCalled(List<String> names) {
    return names.equals(List.of(name)) || names.equals(List.of(family.toText(), name));
  }

  public void pack(Packer out) {
    type.pack(out.text(name));
    out.number(keyPosition).flag(descending).flag(nullable);
    out.bytes(family).bytes(qualifier).bytes(fallback).text(fallbackText);
  }

  public static ColumnDef unpack(Unpacker in) {
    return new ColumnDef(
        in.text(),
        SqlType.unpack(in),
        (int) in.number(),
        in.flag(),
        in.flag(),
        in.bytes(),
        in.bytes(),
        in.bytes(),
        in.text());
  }

  /** Finds the one column that a name, with or without a family, stands for. */
  public static ColumnDef find(List<ColumnDef> columns, List<String> names, Bytes defaultFamily) {
    String name = names.get(names.size() - 1);
    List<ColumnDef> found = columns.stream().filter(column -> column.isCalled(names)).toList();
    if (found.isEmpty()) {
      throw SqlError.NO_COLUMN.exception(
          "There is no column %s.%s",
          String.join(".", names),
          Names.hint(name, columns.stream().map(ColumnDef::name).toList()));
    }
    return found.stream()
        .filter(column -> found.size() == 1 || column.family.equals(defaultFamily))
        .findFirst()
        .orElseThrow(
            () ->
                SqlError.AMBIGUOUS_COLUMN.exception(
                    "Column %s is in several families. Name one.", name));
  }
}
