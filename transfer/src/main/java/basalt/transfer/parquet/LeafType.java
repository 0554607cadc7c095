package basalt.transfer.parquet;

import basalt.sql.value.DataType;
import basalt.sql.value.SqlType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;

/**
 * What the stored values of a field mean.
 *
 * @param sql the type of a column that holds them all
 * @param scale the decimal places of a decimal, or of a time's seconds
 */
record LeafType(Kind kind, SqlType sql, int scale) {
  private static final int MAX_DECIMAL_DIGITS = 38;
  private static final int UNSIGNED_LONG_DIGITS = 20;

  enum Kind {
    /** As stored: a truth, a signed or real number, or bytes. */
    PLAIN,
    UNSIGNED,
    DECIMAL,
    HALF_FLOAT,
    TEXT,
    UUID,
    DAYS,
    /** Since the start of the day, or of 1970. */
    TICKS,
    INT96,
    INTERVAL
  }

  /** Newer files have a logical type, older ones a converted type, and many both. */
  static LeafType of(SchemaElement field) {
    LogicalType logical = field.logicalType;
    if (logical == null || !logical.isSet()) {
      return converted(field);
    }
    return switch (logical.getSetField()) {
      case STRING, ENUM, UNKNOWN -> of(Kind.TEXT, DataType.VARCHAR);
      case JSON -> of(Kind.TEXT, DataType.JSON);
      case UUID -> of(Kind.UUID, DataType.VARCHAR);
      case FLOAT16 -> of(Kind.HALF_FLOAT, DataType.FLOAT);
      case DATE -> of(Kind.DAYS, DataType.DATE);
      case TIME -> ticks(DataType.TIME, places(logical.getTIME().unit));
      case TIMESTAMP -> ticks(DataType.TIMESTAMP, places(logical.getTIMESTAMP().unit));
      case DECIMAL -> decimal(logical.getDECIMAL().precision, logical.getDECIMAL().scale);
      case INTEGER -> integer(logical.getINTEGER().bitWidth, logical.getINTEGER().isSigned);
      default -> converted(field);
    };
  }

  private static LeafType converted(SchemaElement field) {
    if (field.converted_type == null) {
      return plain(field);
    }
    String name = field.converted_type.name();
    return switch (field.converted_type) {
      case UTF8, ENUM -> of(Kind.TEXT, DataType.VARCHAR);
      case JSON -> of(Kind.TEXT, DataType.JSON);
      case DATE -> of(Kind.DAYS, DataType.DATE);
      case TIME_MILLIS -> ticks(DataType.TIME, 3);
      case TIME_MICROS -> ticks(DataType.TIME, 6);
      case TIMESTAMP_MILLIS -> ticks(DataType.TIMESTAMP, 3);
      case TIMESTAMP_MICROS -> ticks(DataType.TIMESTAMP, 6);
      case DECIMAL -> decimal(field.precision, field.scale);
      case INT_8, INT_16, INT_32, INT_64, UINT_8, UINT_16, UINT_32, UINT_64 ->
          integer(Integer.parseInt(name.substring(name.indexOf('_') + 1)), name.startsWith("INT"));
      case INTERVAL -> of(Kind.INTERVAL, DataType.VARCHAR);
      default -> plain(field);
    };
  }

  private static LeafType plain(SchemaElement field) {
    Type stored = field.type;
    return switch (stored) {
      case BOOLEAN -> of(Kind.PLAIN, DataType.BOOLEAN);
      case INT32 -> of(Kind.PLAIN, DataType.INTEGER);
      case INT64 -> of(Kind.PLAIN, DataType.BIGINT);
      case INT96 -> of(Kind.INT96, DataType.TIMESTAMP);
      case FLOAT -> of(Kind.PLAIN, DataType.FLOAT);
      case DOUBLE -> of(Kind.PLAIN, DataType.DOUBLE);
      case BYTE_ARRAY -> of(Kind.PLAIN, DataType.VARBINARY);
      case FIXED_LEN_BYTE_ARRAY ->
          new LeafType(Kind.PLAIN, new SqlType(DataType.BINARY, field.type_length, 0), 0);
    };
  }

  /** SQL's unsigned types have no more room than its signed ones, so this takes the next larger. */
  private static LeafType integer(int bits, boolean isSigned) {
    Kind kind = isSigned ? Kind.PLAIN : Kind.UNSIGNED;
    return switch (isSigned ? bits : 2 * bits) {
      case Byte.SIZE -> of(kind, DataType.TINYINT);
      case Short.SIZE -> of(kind, DataType.SMALLINT);
      case Integer.SIZE -> of(kind, DataType.INTEGER);
      case Long.SIZE -> of(kind, DataType.BIGINT);
      default -> new LeafType(kind, new SqlType(DataType.DECIMAL, UNSIGNED_LONG_DIGITS, 0), 0);
    };
  }

  private static LeafType decimal(int precision, int scale) {
    boolean isDeclarable = scale >= 0 && scale <= precision && precision <= MAX_DECIMAL_DIGITS;
    return new LeafType(
        Kind.DECIMAL,
        isDeclarable ? new SqlType(DataType.DECIMAL, precision, scale) : SqlType.DECIMAL,
        scale);
  }

  private static int places(TimeUnit unit) {
    return unit.isSetMILLIS() ? 3 : unit.isSetMICROS() ? 6 : 9;
  }

  private static LeafType ticks(DataType type, int places) {
    return new LeafType(Kind.TICKS, SqlType.of(type), places);
  }

  private static LeafType of(Kind kind, DataType type) {
    return new LeafType(kind, SqlType.of(type), 0);
  }
}
