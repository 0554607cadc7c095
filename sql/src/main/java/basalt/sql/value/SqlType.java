package basalt.sql.value;

/**
 * A type with its limits.
 *
 * @param precision the most digits, characters or bytes; 0 if none is declared
 * @param scale the decimal places of a DECIMAL that has a precision. An array has the limits of its
 *     elements.
 */
public record SqlType(DataType base, int precision, int scale) {
  public static final SqlType NULL = of(DataType.NULL);
  public static final SqlType BOOLEAN = of(DataType.BOOLEAN);
  public static final SqlType INTEGER = of(DataType.INTEGER);
  public static final SqlType BIGINT = of(DataType.BIGINT);
  public static final SqlType DECIMAL = of(DataType.DECIMAL);
  public static final SqlType DOUBLE = of(DataType.DOUBLE);
  public static final SqlType VARCHAR = of(DataType.VARCHAR);
  public static final SqlType VARBINARY = of(DataType.VARBINARY);
  public static final SqlType DATE = of(DataType.DATE);
  public static final SqlType TIME = of(DataType.TIME);
  public static final SqlType TIMESTAMP = of(DataType.TIMESTAMP);

  public static SqlType of(DataType base) {
    return new SqlType(base, 0, 0);
  }

  public DataType.Family family() {
    return base.family();
  }

  public boolean isNull() {
    return base == DataType.NULL;
  }

  public boolean isArray() {
    return base.isArray();
  }

  public SqlType element() {
    return new SqlType(base.element(), precision, scale);
  }

  public SqlType array() {
    return new SqlType(base.array(), precision, scale);
  }

  /** Returns the bytes of every stored value, or 0 if they vary. */
  public int width() {
    return base == DataType.CHAR || base == DataType.BINARY ? precision : base.width();
  }

  /** Returns the most digits or characters that a value has, or 0 if there is no such limit. */
  public int size() {
    return switch (base.signed()) {
      case BOOLEAN -> 1;
      case TINYINT -> 3;
      case SMALLINT -> 5;
      case INTEGER -> 10;
      case BIGINT -> 19;
      case FLOAT -> 7;
      case DOUBLE -> 15;
      case TIME, DATE -> 23;
      case TIMESTAMP -> 29;
      case DECIMAL -> precision > 0 ? precision : Decimals.MAX_DIGITS;
      default -> precision;
    };
  }

  /** Returns the type of what is computed from such values: signed, and with no limits. */
  public SqlType widened() {
    return switch (family()) {
      case TEXT -> VARCHAR;
      case BINARY -> VARBINARY;
      case ARRAY -> element().widened().array();
      default -> of(base.signed());
    };
  }

  public void pack(Packer out) {
    out.choice(base).count(precision).count(scale);
  }

  public static SqlType unpack(Unpacker in) {
    return new SqlType(in.choice(DataType.class), in.count(), in.count());
  }

  @Override
  public String toString() {
    if (isArray()) {
      return element() + " ARRAY";
    }
    return precision == 0
        ? base.name()
        : base + "(" + precision + (base == DataType.DECIMAL ? "," + scale : "") + ")";
  }
}
