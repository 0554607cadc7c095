package basalt.transfer.parquet;

import basalt.sql.catalog.ColumnDef;
import basalt.sql.value.ArrayValues;
import basalt.sql.value.Casts;
import basalt.sql.value.DataType;
import basalt.sql.value.DataType.Family;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Value;
import basalt.transfer.SqlImport.Field;
import basalt.transfer.typed.Mapping.BadRecord;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Fits data to SQL's columns. A datum of the column's own kind is assigned as by UPSERT. Any other
 * goes by its text, as if from CSV, so that a string may hold a date.
 */
final class DatumFit {
  private DatumFit() {}

  /** Takes null for a field that goes to a plain cell or to a part of a key. */
  static Field field(String name, Datum datum, @Nullable ColumnDef column) throws BadRecord {
    if (column == null) {
      return new Field(name, DatumText.of(datum), true);
    }
    SqlType type = column.type();
    try {
      Value value = assigned(datum, type);
      return value != null
          ? new Field(name, StoredValues.encode(value, type), Field.Form.STORED)
          : new Field(
              name,
              DatumText.of(datum),
              !(datum instanceof Datum.Text) || type.family() == Family.TEXT);
    } catch (SqlFailure | BadRecord e) {
      throw new BadRecord("Column %s is %s: %s".formatted(column.name(), type, e.getMessage()));
    }
  }

  /** Returns null if the datum is of another kind. */
  private static @Nullable Value assigned(Datum datum, SqlType type) throws BadRecord {
    Family family = type.family();
    if (datum instanceof Datum.Null) {
      return Value.NULL;
    }
    if (datum instanceof Datum.Scalar scalar
        && (scalar.type().family() == family
            || (scalar.type().family().isNumber() && family.isNumber()))) {
      return Casts.assign(scalar.value(), scalar.type(), type);
    }
    if (datum instanceof Datum.Items list && family == Family.ARRAY) {
      return array(list.items(), type);
    }
    if (family == Family.BINARY) {
      return Casts.assign(new Value().setBytes(bytesOf(datum)), SqlType.VARBINARY, type);
    }
    return null;
  }

  private static byte[] bytesOf(Datum datum) throws BadRecord {
    if (datum instanceof Datum.Blob blob) {
      return blob.bytes().array();
    }
    if (datum instanceof Datum.Text text) {
      return text.bytes().array();
    }
    if (datum instanceof Datum.Uuid uuid) {
      return uuid.bytes().array();
    }
    throw new BadRecord("The file has neither bytes nor text for it.");
  }

  private static @Nullable Value array(List<Datum> items, SqlType type) throws BadRecord {
    SqlType element = type.element();
    List<Value> values = new ArrayList<>(items.size());
    for (Datum item : items) {
      // Older writers do not mark their strings, which as JSON would become hexadecimal.
      Value value =
          item instanceof Datum.Blob blob && element.family() == Family.TEXT
              ? text(blob, element)
              : assigned(item, element);
      if (value == null) {
        return null;
      }
      if (value.isNull() && element.width() > 0 && element.base() != DataType.CHAR) {
        throw new BadRecord("It has a NULL, which an array of that type cannot hold.");
      }
      values.add(value);
    }
    return ArrayValues.of(values, type, new Value());
  }

  private static Value text(Datum.Blob blob, SqlType type) throws BadRecord {
    String text = blob.bytes().asText().orElseThrow(() -> new BadRecord("It is not UTF-8 text."));
    return Casts.assign(Value.of(text), SqlType.VARCHAR, type);
  }
}
