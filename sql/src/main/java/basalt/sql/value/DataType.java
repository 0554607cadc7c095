package basalt.sql.value;

import java.sql.Types;

/** Phoenix's scalar types. The catalog stores them by position, so new ones go last. */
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
  UNSIGNED_TIMESTAMP(TIMESTAMP);

  /** Types whose values compute alike. */
  public enum Family {
    NULL,
    BOOLEAN,
    INTEGER,
    DECIMAL,
    REAL,
    TEXT,
    BINARY,
    MOMENT;

    public boolean isNumber() {
      return this == INTEGER || this == DECIMAL || this == REAL;
    }
  }

  private final Family family;
  private final int jdbcType;
  private final int width;
  private final DataType signed;

  DataType(Family family, int jdbcType, int width) {
    this.family = family;
    this.jdbcType = jdbcType;
    this.width = width;
    this.signed = this;
  }

  DataType(DataType signed) {
    this.family = signed.family;
    this.jdbcType = signed.jdbcType;
    this.width = signed.width;
    this.signed = signed;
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
}
