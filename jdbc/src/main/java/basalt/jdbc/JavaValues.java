package basalt.jdbc;

import basalt.sql.Parameter;
import basalt.sql.value.Casts;
import basalt.sql.value.DataType;
import basalt.sql.value.Decimals;
import basalt.sql.value.Moments;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Texts;
import basalt.sql.value.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Values as Java objects, and back. A time is an instant, and one with no zone is in UTC. */
@SuppressWarnings("JavaUtilDate") // JDBC's classes.
final class JavaValues {
  private static final Map<Class<?>, Function<Instant, Object>> OF_INSTANTS =
      Map.of(
          Timestamp.class, Timestamp::from,
          Date.class, instant -> new Date(instant.toEpochMilli()),
          Time.class, instant -> new Time(instant.toEpochMilli()),
          java.util.Date.class, java.util.Date::from,
          Instant.class, instant -> instant,
          OffsetDateTime.class, instant -> instant.atOffset(ZoneOffset.UTC),
          ZonedDateTime.class, instant -> instant.atZone(ZoneOffset.UTC),
          LocalDateTime.class, Moments::fieldsOf,
          LocalDate.class, instant -> Moments.fieldsOf(instant).toLocalDate(),
          LocalTime.class, instant -> LocalTime.ofInstant(instant, ZoneOffset.UTC));

  private JavaValues() {}

  static Class<?> classOf(DataType type) {
    return switch (type.signed()) {
      case BOOLEAN -> Boolean.class;
      case TINYINT -> Byte.class;
      case SMALLINT -> Short.class;
      case INTEGER -> Integer.class;
      case BIGINT -> Long.class;
      case DECIMAL -> BigDecimal.class;
      case FLOAT -> Float.class;
      case DOUBLE -> Double.class;
      case CHAR, VARCHAR, JSON -> String.class;
      case BINARY, VARBINARY -> byte[].class;
      case TIME -> Time.class;
      case DATE -> Date.class;
      case TIMESTAMP -> Timestamp.class;
      default -> type.isArray() ? Array.class : Object.class;
    };
  }

  /** Converts a value that is not NULL. A fraction is cut off for a whole number, as in Java. */
  static Object toJava(Value value, SqlType type, Class<?> wanted) {
    if (wanted == Object.class || (wanted == Number.class && type.family().isNumber())) {
      return toJava(value, type, classOf(type.base()));
    }
    if (wanted == Array.class && type.isArray()) {
      return BasaltArray.of(value, type);
    }
    if (wanted == String.class) {
      return Texts.display(value, type);
    }
    if (wanted == byte[].class) {
      return value.kind == Value.Kind.BYTES
          ? value.toBytes()
          : StoredValues.encode(value, type).array();
    }
    Function<Instant, Object> ofInstant = OF_INSTANTS.get(wanted);
    if (ofInstant != null && Casts.isAssignable(type, SqlType.TIMESTAMP)) {
      try {
        return ofInstant.apply(Casts.cast(value, type, SqlType.TIMESTAMP, new Value()).toInstant());
      } catch (SqlFailure e) {
        throw new SqlFailure(SqlError.TYPE_MISMATCH, e.getMessage(), e);
      }
    }
    if (wanted == Boolean.class) {
      String text = Texts.display(value, type).strip();
      return text.equalsIgnoreCase("true")
          || (!text.equalsIgnoreCase("false") && number(value, type).toDouble() != 0);
    }
    if (wanted == Double.class) {
      return number(value, type).toDouble();
    }
    if (wanted == Float.class) {
      return (float)
          Casts.cast(number(value, type), SqlType.DOUBLE, SqlType.of(DataType.FLOAT), new Value())
              .real;
    }
    if (wanted == BigDecimal.class || wanted == BigInteger.class) {
      BigDecimal decimal =
          Casts.cast(number(value, type), type, SqlType.DECIMAL, new Value()).toDecimal();
      return wanted == BigInteger.class ? decimal.toBigInteger() : Decimals.plain(decimal);
    }
    return toWhole(value, type, wanted);
  }

  private static Object toWhole(Value value, SqlType type, Class<?> wanted) {
    if (wanted == Long.class) {
      return whole(value, type, Long.SIZE);
    }
    if (wanted == Integer.class) {
      return (int) whole(value, type, Integer.SIZE);
    }
    if (wanted == Short.class) {
      return (short) whole(value, type, Short.SIZE);
    }
    if (wanted == Byte.class) {
      return (byte) whole(value, type, Byte.SIZE);
    }
    throw SqlError.TYPE_MISMATCH.exception(
        "%s cannot be read as %s.", type, wanted.getSimpleName());
  }

  /** Refuses a number that does not fit in so many bits. */
  static long whole(Value value, SqlType type, int bits) {
    Value number = number(value, type);
    boolean isLong = number.kind == Value.Kind.EXACT && number.scale == 0;
    if (isLong && (number.number << (Long.SIZE - bits)) >> (Long.SIZE - bits) == number.number) {
      return number.number;
    }
    BigInteger whole = number.toDecimal().toBigInteger();
    if (whole.bitLength() >= bits) {
      throw SqlError.OUT_OF_RANGE.exception("%s does not fit in %d bits.", number, bits);
    }
    return whole.longValue();
  }

  private static Value number(Value value, SqlType type) {
    if (type.family().isNumber()) {
      return value;
    }
    if (value.kind != Value.Kind.BYTES) {
      return Value.of(value.number);
    }
    try {
      return new Value()
          .setDecimal(
              new BigDecimal(
                  value.length > 4 * Decimals.MAX_EXPONENT ? "" : value.toText().strip()));
    } catch (NumberFormatException e) {
      throw SqlError.TYPE_MISMATCH.exception("%s is not a number.", value);
    }
  }

  static Parameter toParameter(@Nullable Object object) {
    if (object == null) {
      return Parameter.NULL;
    }
    if (object instanceof CharSequence || object instanceof Character || object instanceof UUID) {
      return Parameter.of(object.toString());
    }
    if (object instanceof Number number) {
      return ofNumber(number);
    }
    if (object instanceof Array array) {
      return BasaltArray.toParameter(array);
    }
    if (object instanceof Boolean truth) {
      return new Parameter(DataType.BOOLEAN, Value.of(truth));
    }
    if (object instanceof byte[] bytes) {
      return new Parameter(DataType.VARBINARY, new Value().setBytes(bytes.clone()));
    }
    DataType type =
        object instanceof Date || object instanceof LocalDate
            ? DataType.DATE
            : object instanceof Time || object instanceof LocalTime
                ? DataType.TIME
                : DataType.TIMESTAMP;
    Value moment = new Value().setInstant(toInstant(object));
    return new Parameter(moment.scale == 0 ? type : DataType.TIMESTAMP, moment);
  }

  private static Parameter ofNumber(Number number) {
    if (number instanceof Integer
        || number instanceof Short
        || number instanceof Byte
        || number instanceof Long) {
      return new Parameter(
          number instanceof Long ? DataType.BIGINT : DataType.INTEGER,
          Value.of(number.longValue()));
    }
    if (number instanceof Double || number instanceof Float) {
      return new Parameter(
          number instanceof Float ? DataType.FLOAT : DataType.DOUBLE,
          new Value().setReal(number.doubleValue()));
    }
    return new Parameter(
        DataType.DECIMAL,
        new Value()
            .setDecimal(
                number instanceof BigDecimal decimal
                    ? decimal
                    : new BigDecimal(number.toString())));
  }

  private static Instant toInstant(Object object) {
    if (object instanceof java.util.Date date) {
      return date instanceof Timestamp timestamp
          ? timestamp.toInstant()
          : Instant.ofEpochMilli(date.getTime());
    }
    if (object instanceof LocalDateTime local) {
      return Moments.ofIso(local.toInstant(ZoneOffset.UTC));
    }
    if (object instanceof LocalDate date) {
      return toInstant(date.atStartOfDay());
    }
    if (object instanceof LocalTime time) {
      return toInstant(time.atDate(LocalDate.EPOCH));
    }
    if (object instanceof TemporalAccessor time && time.isSupported(ChronoField.INSTANT_SECONDS)) {
      return Instant.from(time);
    }
    throw SqlError.TYPE_MISMATCH.exception(
        "A parameter cannot be a %s.", object.getClass().getName());
  }

  /** Converts the object to the type that a constant of {@link Types} stands for. */
  static Parameter toParameter(@Nullable Object object, int jdbcType) {
    Parameter given = toParameter(object);
    return Arrays.stream(DataType.values())
        .filter(
            type ->
                type.jdbcType() == jdbcType
                    && type != DataType.NULL
                    && !type.isArray()
                    && !given.value().isNull())
        .findFirst()
        .map(type -> toParameter(toJava(given.value(), SqlType.of(given.type()), classOf(type))))
        .orElse(given);
  }
}
