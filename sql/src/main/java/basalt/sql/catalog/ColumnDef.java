package basalt.sql.catalog;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.index.IndexSchema;
import basalt.sql.value.Casts;
import basalt.sql.value.DataType;
import basalt.sql.value.Packer;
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
 * @param keyPosition from 0, or -1 for a cell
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
    Value fitted;
    try {
      fitted = Casts.cast(value, from, type, new Value());
    } catch (SqlFailure e) {
      throw new SqlFailure(e.error(), "Column %s: %s".formatted(name, e.getMessage()), e);
    }
    if (fitted.isNull() && !nullable) {
      throw SqlError.CONSTRAINT.exception("Column %s cannot be NULL.", name);
    }
    if (!fitted.isNull()
        && type.family() == DataType.Family.INTEGER
        && from.family() != type.family()
        && fitted.compareTo(value) != 0) {
      throw SqlError.TYPE_MISMATCH.exception(
          "Column %s is %s, and %s is not a whole number. Use ROUND or CAST.", name, type, value);
    }
    return fitted;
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
