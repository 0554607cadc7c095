package basalt.transfer.phoenix;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.sql.syntax.ParsedSql;
import basalt.sql.value.DataType;
import basalt.sql.value.SqlType;
import java.util.Map;
import java.util.Set;

/** A column of a table, view or index, as its row in Phoenix's catalog has it. */
record PhoenixColumn(SystemRow row) {
  private static final int ARRAY_OFFSET = 3000;
  private static final int DESCENDING = 1;

  /** The numbers are those of {@code java.sql.Types}, with the unsigned types in its gaps. */
  private static final Map<Integer, DataType> TYPES =
      Map.ofEntries(
          Map.entry(-6, DataType.TINYINT),
          Map.entry(-5, DataType.BIGINT),
          Map.entry(-3, DataType.VARBINARY),
          Map.entry(-2, DataType.BINARY),
          Map.entry(1, DataType.CHAR),
          Map.entry(3, DataType.DECIMAL),
          Map.entry(4, DataType.INTEGER),
          Map.entry(5, DataType.SMALLINT),
          Map.entry(6, DataType.FLOAT),
          Map.entry(8, DataType.DOUBLE),
          Map.entry(9, DataType.UNSIGNED_INT),
          Map.entry(10, DataType.UNSIGNED_LONG),
          Map.entry(11, DataType.UNSIGNED_TINYINT),
          Map.entry(12, DataType.VARCHAR),
          Map.entry(13, DataType.UNSIGNED_SMALLINT),
          Map.entry(14, DataType.UNSIGNED_FLOAT),
          Map.entry(15, DataType.UNSIGNED_DOUBLE),
          Map.entry(16, DataType.BOOLEAN),
          Map.entry(18, DataType.UNSIGNED_TIME),
          Map.entry(19, DataType.UNSIGNED_DATE),
          Map.entry(20, DataType.UNSIGNED_TIMESTAMP),
          Map.entry(91, DataType.DATE),
          Map.entry(92, DataType.TIME),
          Map.entry(93, DataType.TIMESTAMP));

  private static final Set<DataType> SIZED =
      Set.of(DataType.CHAR, DataType.VARCHAR, DataType.BINARY, DataType.DECIMAL);

  String name() {
    return row.keyField(3);
  }

  /** It is empty for a field of the key. */
  String family() {
    return row.keyField(4);
  }

  boolean isKey() {
    return family().isEmpty();
  }

  boolean is(String otherFamily, String otherName) {
    return name().equals(otherName) && family().equals(otherFamily);
  }

  int position() {
    return row.small("ORDINAL_POSITION", DataType.INTEGER);
  }

  int keyPosition() {
    return row.small("KEY_SEQ", DataType.SMALLINT);
  }

  boolean isDescending() {
    return row.small("SORT_ORDER", DataType.INTEGER) == DESCENDING;
  }

  boolean isNullable() {
    return row.small("NULLABLE", DataType.INTEGER) != 0;
  }

  boolean isRowTimestamp() {
    return row.flag("IS_ROW_TIMESTAMP");
  }

  /** Returns its default, or in an index what is indexed; or nothing. */
  String expression() {
    return row.text("COLUMN_DEF");
  }

  Bytes qualifier() {
    return row.bytes("COLUMN_QUALIFIER").orElse(Bytes.of(name()));
  }

  SqlType type() {
    int number = row.small("DATA_TYPE", DataType.INTEGER);
    DataType ofArray = TYPES.get(number - ARRAY_OFFSET);
    DataType base = ofArray != null ? ofArray : TYPES.get(number);
    if (base == null) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Column %s has the type number %d, which Basalt does not know.", name(), number);
    }
    int size = SIZED.contains(base) ? row.small("COLUMN_SIZE", DataType.INTEGER) : 0;
    SqlType type = new SqlType(base, size, row.small("DECIMAL_DIGITS", DataType.INTEGER));
    return ofArray != null ? type.array() : type;
  }

  String sql() {
    return (isKey() ? "" : ParsedSql.quote(family()) + ".") + ParsedSql.quote(name());
  }
}
