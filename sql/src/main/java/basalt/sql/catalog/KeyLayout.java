package basalt.sql.catalog;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.KeyRange;
import basalt.api.index.IndexSchema;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlError;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Value;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * How a primary key lies in a row key, which is as in Phoenix. Fields follow each other in their
 * stored forms. A field of varying width ends with a zero byte, which is left out at the key's end.
 * A descending field has all its bits flipped, its terminator's too, unless it is NULL. A field of
 * fixed width can be NULL only by the key ending before it.
 */
public final class KeyLayout {
  public static final int MAX_FIELDS = 64;

  private final List<ColumnDef> fields;

  public KeyLayout(List<ColumnDef> columns) {
    fields =
        columns.stream()
            .filter(ColumnDef::isKey)
            .sorted(Comparator.comparingInt(ColumnDef::keyPosition))
            .toList();
  }

  public List<ColumnDef> fields() {
    return fields;
  }

  /** Whether the field is all the rest of the key, zero bytes included. */
  public boolean takesRest(int field) {
    return field == fields.size() - 1
        && fields.get(field).type().width() == 0
        && (!fields.get(field).descending() || fields.get(field).type().isArray());
  }

  /** Returns the key of a row, given the value of each field. */
  public Bytes encode(IntFunction<Value> values) {
    Prefix prefix = Prefix.NONE;
    for (int field = 0; field < fields.size(); field++) {
      ColumnDef column = fields.get(field);
      Value value = values.apply(field);
      if (value.isNull() && !column.nullable()) {
        throw SqlError.CONSTRAINT.exception(
            "%s is part of the primary key, and cannot be NULL.", column.name());
      }
      if (prefix.isWhole() && !value.isNull()) {
        throw SqlError.CONSTRAINT.exception(
            "%s has a fixed width, so it can be NULL only if the rest of the primary key is.",
            fields.get(field - 1).name());
      }
      Bytes stored = StoredValues.encode(value, column.type());
      if (column.type().width() == 0
          && !takesRest(field)
          && indexOf(stored.array(), 0, stored.length(), 0) < stored.length()) {
        throw SqlError.BAD_VALUE.exception(
            "%s is part of the primary key, and cannot hold a zero byte.", column.name());
      }
      prefix = extend(prefix, stored);
    }
    Bytes key = prefix.least();
    if (key.isEmpty() || key.length() > Cell.MAX_ROW_BYTES) {
      throw SqlError.CONSTRAINT.exception(
          "A primary key takes 1 to %d bytes, not %d. It cannot be all NULL.",
          Cell.MAX_ROW_BYTES, key.length());
    }
    return key;
  }

  /**
   * The first fields of some keys.
   *
   * @param bytes with which the keys start, if a later field is not NULL
   * @param least the lowest such key: that in which all later fields are NULL
   * @param isWhole whether that is the only one
   */
  public record Prefix(int fields, Bytes bytes, Bytes least, boolean isWhole) {
    public static final Prefix NONE = new Prefix(0, Bytes.EMPTY, Bytes.EMPTY, false);
  }

  /** Adds the next field, given in its stored form. */
  public Prefix extend(Prefix prefix, Bytes stored) {
    ColumnDef column = fields.get(prefix.fields());
    if (prefix.isWhole() || (stored.isEmpty() && column.type().width() > 0 && column.nullable())) {
      return new Prefix(prefix.fields() + 1, prefix.bytes(), prefix.least(), true);
    }
    Packer key = new Packer().raw(prefix.bytes()).raw(stored);
    boolean isTerminated = column.type().width() == 0 && !takesRest(prefix.fields());
    if (isTerminated) {
      key.octet(0);
    }
    if (column.descending() && !stored.isEmpty()) {
      key.invertFrom(prefix.bytes().length());
    }
    Bytes bytes = key.toBytes();
    Bytes least =
        stored.isEmpty()
            ? prefix.least()
            : isTerminated && !column.descending()
                ? Bytes.copyOf(bytes.array(), 0, bytes.length() - 1)
                : bytes;
    return new Prefix(prefix.fields() + 1, bytes, least, takesRest(prefix.fields()));
  }

  /** Returns the keys that have the prefix. */
  public KeyRange rangeOf(Prefix prefix) {
    return new KeyRange(
        prefix.least(), prefix.isWhole() ? prefix.least().successor() : prefix.bytes().prefixEnd());
  }

  /**
   * Finds the start and end of each field, and returns false if the key is too short. A field that
   * it ends within gets the end -1, and one that it ends before is empty.
   */
  public boolean split(byte[] key, int offset, int length, int[] bounds) {
    int end = offset + length;
    int position = offset;
    boolean isLongEnough = true;
    for (int field = 0; field < fields.size(); field++) {
      ColumnDef column = fields.get(field);
      int width = column.type().width();
      int stop;
      if (width > 0) {
        stop = position + width;
      } else if (takesRest(field)) {
        stop = end;
      } else {
        boolean isFlipped = column.descending() && position < end && key[position] != 0;
        stop = indexOf(key, position, end, isFlipped ? -1 : 0);
      }
      isLongEnough &= stop <= end || (position == end && column.nullable());
      bounds[2 * field] = position;
      bounds[2 * field + 1] = stop <= end ? stop : position == end ? end : -1;
      position = Math.min(end, width > 0 ? stop : stop + 1);
    }
    return isLongEnough;
  }

  private static int indexOf(byte[] bytes, int start, int end, int sought) {
    int position = start;
    while (position < end && bytes[position] != sought) {
      position++;
    }
    return position;
  }

  /** Returns where an index finds the value of a column. */
  public IndexSchema.Source sourceOf(ColumnDef column) {
    return column.isKey()
        ? new IndexSchema.KeyField(
            IntStream.rangeClosed(0, column.keyPosition())
                .mapToObj(
                    field ->
                        new IndexSchema.FieldShape(
                            takesRest(field)
                                ? IndexSchema.FieldShape.REST
                                : fields.get(field).type().width(),
                            fields.get(field).descending()))
                .toList())
        : column.cell();
  }
}
