package basalt.sql.value;

import java.sql.Types;

/** Phoenix's types. The catalog stores them by position, so new ones go last. */
public enum DataType {
  /** The type of a bare NULL, which fits anywhere. */
  NULL(Family.NULL, Types.NULL, 0),
  BOOLEAN(Family.BOOLEAN, Types.BOOLEAN, 1),
  TINYINT(Family.INTEGER, Types.TINYINT, 1),
  SMALLINT(Family.INTEGER, Types.SMALLINT, 2),
  INTEGER(Family.INTEGER, Types.INTEGER, 4),
  BIGINT(Family.INTEGER, Types.BIGINT, 8),
  DECIMAL(Family.DECIMAL, Types.DECIMAL, 0),
  FLOAT(Family.REAL, Types.FLOAT, 4),
  DOUBLE(Family.REAL, Types.DOUBLE, 8),
  CHAR(Family.TEXT, Types.CHAR, 0),
  VARCHAR(Family.TEXT, Types.VARCHAR, 0),
  BINARY(Family.BINARY, Types.BINARY, 0),
  VARBINARY(Family.BINARY, Types.VARBINARY, 0),
  TIME(Family.MOMENT, Types.TIME, 8),
  DATE(Family.MOMENT, Types.DATE, 8),
  TIMESTAMP(Family.MOMENT, Types.TIMESTAMP, 12),
  UNSIGNED_TINYINT(TINYINT),
  UNSIGNED_SMALLINT(SMALLINT),
  UNSIGNED_INT(INTEGER),
  UNSIGNED_LONG(BIGINT),
  UNSIGNED_FLOAT(FLOAT),
  UNSIGNED_DOUBLE(DOUBLE),
  UNSIGNED_TIME(TIME),
  UNSIGNED_DATE(DATE),
  UNSIGNED_TIMESTAMP(TIMESTAMP),
  BOOLEAN_ARRAY(Family.ARRAY, BOOLEAN),
  TINYINT_ARRAY(Family.ARRAY, TINYINT),
  SMALLINT_ARRAY(Family.ARRAY, SMALLINT),
  INTEGER_ARRAY(Family.ARRAY, INTEGER),
  BIGINT_ARRAY(Family.ARRAY, BIGINT),
  DECIMAL_ARRAY(Family.ARRAY, DECIMAL),
  FLOAT_ARRAY(Family.ARRAY, FLOAT),
  DOUBLE_ARRAY(Family.ARRAY, DOUBLE),
  CHAR_ARRAY(Family.ARRAY, CHAR),
  VARCHAR_ARRAY(Family.ARRAY, VARCHAR),
  BINARY_ARRAY(Family.ARRAY, BINARY),
  VARBINARY_ARRAY(Family.ARRAY, VARBINARY),
  TIME_ARRAY(Family.ARRAY, TIME),
  DATE_ARRAY(Family.ARRAY, DATE),
  TIMESTAMP_ARRAY(Family.ARRAY, TIMESTAMP),
  UNSIGNED_TINYINT_ARRAY(Family.ARRAY, UNSIGNED_TINYINT),
  UNSIGNED_SMALLINT_ARRAY(Family.ARRAY, UNSIGNED_SMALLINT),
  UNSIGNED_INT_ARRAY(Family.ARRAY, UNSIGNED_INT),
  UNSIGNED_LONG_ARRAY(Family.ARRAY, UNSIGNED_LONG),
  UNSIGNED_FLOAT_ARRAY(Family.ARRAY, UNSIGNED_FLOAT),
  UNSIGNED_DOUBLE_ARRAY(Family.ARRAY, UNSIGNED_DOUBLE),
  UNSIGNED_TIME_ARRAY(Family.ARRAY, UNSIGNED_TIME),
  UNSIGNED_DATE_ARRAY(Family.ARRAY, UNSIGNED_DATE),
  UNSIGNED_TIMESTAMP_ARRAY(Family.ARRAY, UNSIGNED_TIMESTAMP),
  /** Text that is well-formed JSON. */
  JSON(Family.TEXT, Types.VARCHAR, 0);

  /** Types whose values compute alike. */
  public enum Family {
    NULL,
    BOOLEAN,
    INTEGER,
    DECIMAL,
    REAL,
    TEXT,
    BINARY,
    MOMENT,
    ARRAY;

    public boolean isNumber() {
      return this == INTEGER || this == DECIMAL || this == REAL;
    }
  }

  private final Family family;
  private final int jdbcType;
  private final int width;
  private final DataType signed;
  private final DataType element;

  DataType(Family family, int jdbcType, int width) {
    this.family = family;
    this.jdbcType = jdbcType;
    this.width = width;
    this.signed = this;
    this.element = this;
  }

  DataType(DataType signed) {
    this.family = signed.family;
    this.jdbcType = signed.jdbcType;
    this.width = signed.width;
    this.signed = signed;
    this.element = this;
  }

  DataType(Family family, DataType element) {
    this.family = family;
    this.jdbcType = Types.ARRAY;
    this.width = 0;
    this.signed = this;
    this.element = element;
  }

  public Family family() {
    return family;
  }

  /** Returns its constant in {@link Types}. */
  public int jdbcType() {
    return jdbcType;
  }

  /** Returns the bytes of a stored value, or 0 if the type alone does not fix that. */
  public int width() {
    return width;
  }

  /** An unsigned type has the values of this one that are not negative, stored as HBase does. */
  public DataType signed() {
    return signed;
  }

  public boolean isUnsigned() {
    return signed != this;
  }

  public boolean isArray() {
    return family == Family.ARRAY;
  }

  /** Returns the type of an array's elements, or else this one. */
  public DataType element() {
    return element;
  }

  public DataType array() {
    if (isArray()) {
      throw SqlError.TYPE_MISMATCH.exception("An array cannot hold arrays.");
    }
    return this == NULL || this == JSON ? VARCHAR_ARRAY : valueOf(name() + "_ARRAY");
  }

  /** Returns its number in Phoenix's catalog. */
  public int phoenixId() {
    return switch (this) {
      case UNSIGNED_INT -> 9;
      case UNSIGNED_LONG -> 10;
      case UNSIGNED_TINYINT -> 11;
      case UNSIGNED_SMALLINT -> 13;
      case UNSIGNED_FLOAT -> 14;
      case UNSIGNED_DOUBLE -> 15;
      case UNSIGNED_TIME -> 18;
      case UNSIGNED_DATE -> 19;
      case UNSIGNED_TIMESTAMP -> 20;
      case JSON -> 5000;
      default -> isArray() ? 3000 + element.phoenixId() : jdbcType;
    };
  }

  /** Returns its name in SQL. */
  @Override
  public String toString() {
    return isArray() ? element + " ARRAY" : name();
  }
}
