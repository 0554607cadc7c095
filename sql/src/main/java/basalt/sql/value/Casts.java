package basalt.sql.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;

/** Turns values of one type into another. Nothing overflows or is cut off in silence. */
public final class Casts {
  private Casts() {}

  /** Whether a value may go into a column, or a parameter, without a CAST. */
  public static boolean isAssignable(SqlType from, SqlType to) {
    if (from.isArray() && to.isArray()) {
      return isAssignable(from.element(), to.element());
    }
    return from.isNull()
        || from.family() == to.family()
        || (from.family().isNumber() && to.family().isNumber())
        || (from.family() == DataType.Family.INTEGER && to.family() == DataType.Family.MOMENT)
        || (from.family() == DataType.Family.TEXT && to.family() == DataType.Family.MOMENT)
        || (!from.isArray() && to.family() == DataType.Family.BINARY);
  }

  /** As in Phoenix, a time is also a number of milliseconds, but a string is not a number. */
  public static boolean isCastable(SqlType from, SqlType to) {
    if (from.isArray() && to.isArray()) {
      return isCastable(from.element(), to.element());
    }
    return isAssignable(from, to)
        || (from.family() == DataType.Family.MOMENT && to.family().isNumber())
        || (from.family().isNumber() && to.family() == DataType.Family.MOMENT);
  }

  /** Converts a value whose type is assignable, and refuses a fraction for a whole number. */
  public static Value assign(Value value, SqlType from, SqlType to) {
    if (to.isArray() && !value.isNull()) {
      return ArrayValues.map(
          value, from, to, element -> assign(element, from.element(), to.element()), new Value());
    }
    Value cast = cast(value, from, to, new Value());
    if (!cast.isNull()
        && to.family() == DataType.Family.INTEGER
        && from.family() != to.family()
        && cast.compareTo(value) != 0) {
      throw SqlError.TYPE_MISMATCH.exception(
          "%s is not a whole number, as %s needs. Use ROUND or CAST.", value, to);
    }
    return cast;
  }

  /**
   * Converts a value whose type is castable. Extra decimal places round, half away from zero. As in
   * Phoenix, a FLOAT or DOUBLE that becomes an integer loses its fraction instead.
   */
  public static Value cast(Value value, SqlType from, SqlType to, Value result) {
    if (value.isNull()) {
      return value;
    }
    Value source =
        value.kind == Value.Kind.MOMENT && to.family().isNumber()
            ? result.setDecimal(
                BigDecimal.valueOf(value.number).add(BigDecimal.valueOf(value.scale, 6)))
            : value;
    Value cast =
        switch (to.family()) {
          case INTEGER -> toInteger(source, to, result);
          case DECIMAL -> toDecimal(source, from, to, result);
          case REAL -> toReal(source, to, result);
          case TEXT -> toText(source, to, result);
          case BINARY ->
              toBinary(
                  source.kind == Value.Kind.BYTES
                      ? source
                      : new Value().setBytes(StoredValues.encode(source, from).array()),
                  to,
                  result);
          case MOMENT -> toMoment(source, to, result);
          case ARRAY ->
              ArrayValues.map(
                  source,
                  from,
                  to,
                  element -> cast(element, from.element(), to.element(), new Value()),
                  result);
          case BOOLEAN, NULL -> source;
        };
    if (to.base().isUnsigned()
        && (cast.kind == Value.Kind.REAL ? cast.real < 0 : cast.number < 0)) {
      throw outOfRange(cast, to);
    }
    return cast;
  }

  private static Value toInteger(Value value, SqlType to, Value result) {
    long whole = value.number;
    if (value.kind != Value.Kind.EXACT || value.scale != 0) {
      BigInteger rounded =
          value
              .toDecimal()
              .setScale(0, value.kind == Value.Kind.REAL ? RoundingMode.DOWN : RoundingMode.HALF_UP)
              .toBigInteger();
      if (rounded.bitLength() >= Long.SIZE) {
        throw outOfRange(value, to);
      }
      whole = rounded.longValue();
    }
    int spareBits = Long.SIZE - Byte.SIZE * to.width();
    if ((whole << spareBits) >> spareBits != whole) {
      throw outOfRange(value, to);
    }
    return result.setLong(whole);
  }

  private static Value toDecimal(Value value, SqlType from, SqlType to, Value result) {
    if (value.kind != Value.Kind.REAL && to.precision() == 0) {
      return value;
    }
    BigDecimal decimal = value.toDecimal();
    if (from.base().signed() == DataType.FLOAT) {
      decimal = new BigDecimal(Float.toString((float) value.real));
    }
    if (to.precision() > 0) {
      decimal = decimal.setScale(to.scale(), RoundingMode.HALF_UP);
      if (decimal.precision() > to.precision()) {
        throw outOfRange(value, to);
      }
    }
    return result.setDecimal(decimal);
  }

  private static Value toReal(Value value, SqlType to, Value result) {
    double real = value.toDouble();
    if (to.width() == Double.BYTES) {
      return result.setReal(real);
    }
    if (Float.isInfinite((float) real) && Double.isFinite(real)) {
      throw outOfRange(value, to);
    }
    return result.setReal((float) real);
  }

  private static Value toText(Value value, SqlType to, Value result) {
    if (to.base() == DataType.JSON) {
      JsonPath.requireJson(value);
    }
    Value text = to.base() == DataType.CHAR ? Texts.trimEnd(value, result) : value;
    if (to.base() == DataType.CHAR && !text.isNull() && Texts.length(text) != text.length) {
      throw SqlError.BAD_VALUE.exception(
          "CHAR takes only characters of one byte, unlike those of %s. Use VARCHAR.", text);
    }
    if (to.precision() > 0
        && !text.isNull()
        && text.length > to.precision()
        && Texts.length(text) > to.precision()) {
      throw outOfRange(text, to);
    }
    return text;
  }

  private static Value toBinary(Value value, SqlType to, Value result) {
    if (to.precision() > 0 && value.length > to.precision()) {
      throw outOfRange(value, to);
    }
    return value.length < to.width()
        ? result.setBytes(Arrays.copyOf(value.toBytes(), to.width()))
        : value;
  }

  private static Value toMoment(Value value, SqlType to, Value result) {
    if (value.kind == Value.Kind.BYTES) {
      result.setInstant(Moments.parse(value.toText()));
    } else if (value.kind == Value.Kind.MOMENT) {
      result.set(value);
    } else {
      BigDecimal millis = value.toDecimal();
      BigDecimal floor = millis.setScale(0, RoundingMode.FLOOR);
      if (floor.toBigInteger().bitLength() >= Long.SIZE) {
        throw outOfRange(value, to);
      }
      result.setMoment(floor.longValue(), millis.subtract(floor).movePointRight(6).intValue());
    }
    return to.base().signed() == DataType.TIMESTAMP ? result : result.setMoment(result.number, 0);
  }

  private static SqlFailure outOfRange(Value value, SqlType to) {
    return SqlError.OUT_OF_RANGE.exception("%s does not fit in %s.", value, to);
  }
}
