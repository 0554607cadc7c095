package basalt.gateway.thin;

import basalt.sql.value.DataType;
import basalt.sql.value.SqlError;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/** Turns the values that a thin driver sends into a statement's parameters. */
final class ThinParameters {
  private ThinParameters() {}

  static List<@Nullable TypedValue> ofProtobuf(List<Common.TypedValue> values) {
    List<@Nullable TypedValue> read = new ArrayList<>();
    values.forEach(value -> read.add(value.getImplicitlyNull() ? null : ofProtobuf(value)));
    return read;
  }

  /**
   * Python's driver labels a number with its column's type, whatever its size, and gives a NULL in
   * an array no type. Avatica would wrap the one around, and read the other as false.
   */
  private static TypedValue ofProtobuf(Common.TypedValue value) {
    if (value.getNull()) {
      return TypedValue.EXPLICIT_NULL;
    }
    return switch (value.getType()) {
      case ARRAY -> TypedValue.ofSerial(Rep.ARRAY, ofProtobuf(value.getArrayValueList()));
      case BYTE, SHORT, INTEGER, PRIMITIVE_BYTE, PRIMITIVE_SHORT, PRIMITIVE_INT ->
          TypedValue.ofSerial(Rep.INTEGER, value.getNumberValue());
      default -> TypedValue.fromProto(value);
    };
  }

  static void bind(
      PreparedStatement statement, List<DataType> types, List<@Nullable TypedValue> values)
      throws SQLException {
    statement.clearParameters();
    for (int i = 0; i < values.size(); i++) {
      TypedValue value = values.get(i);
      // One that was never set stays so, and the statement says that it is missing.
      if (value != null) {
        Object object = toJava(value.type, value.componentType, value.value);
        if (object instanceof Object[] elements) {
          DataType expected = i < types.size() ? types.get(i) : DataType.NULL;
          object =
              statement.getConnection().createArrayOf(elementType(expected, elements), elements);
        }
        statement.setObject(i + 1, object);
      }
    }
  }

  private static @Nullable Object toJava(
      @Nullable Rep rep, @Nullable Rep elementRep, @Nullable Object value) {
    if (value instanceof TypedValue typed) {
      return toJava(typed.type, typed.componentType, typed.value);
    }
    if (value instanceof List<?> elements) {
      return elements.stream().map(element -> toJava(elementRep, null, element)).toArray();
    }
    if (value == null || rep == null) {
      return value;
    }
    try {
      return scalar(rep, value);
    } catch (ClassCastException | IllegalArgumentException e) {
      throw SqlError.TYPE_MISMATCH.exception("A parameter is not the %s that it says it is.", rep);
    }
  }

  private static Object scalar(Rep rep, Object value) {
    return switch (rep) {
      case BYTE_STRING -> Base64.getDecoder().decode((String) value);
      case JAVA_SQL_DATE -> new Date(TimeUnit.DAYS.toMillis(((Number) value).longValue()));
      case JAVA_SQL_TIME -> new Time(((Number) value).longValue());
      case JAVA_SQL_TIMESTAMP, JAVA_UTIL_DATE -> new Timestamp(((Number) value).longValue());
      case FLOAT, PRIMITIVE_FLOAT -> ((Number) value).floatValue();
      case DOUBLE, PRIMITIVE_DOUBLE -> ((Number) value).doubleValue();
      case INTEGER ->
          value instanceof Long whole && whole == whole.intValue()
              ? (Object) whole.intValue()
              : value;
      default -> value;
    };
  }

  /** An array comes with no SQL type. It takes the statement's, or else that of its elements. */
  private static String elementType(DataType expected, @Nullable Object[] elements) {
    DataType type = expected.isArray() ? expected.element() : typeOf(elements);
    return switch (type) {
      case CHAR -> DataType.VARCHAR.name();
      case BINARY -> DataType.VARBINARY.name();
      default -> type.name();
    };
  }

  private static DataType typeOf(@Nullable Object[] elements) {
    Object first = Arrays.stream(elements).filter(Objects::nonNull).findFirst().orElse("");
    if (first instanceof Number) {
      return first instanceof BigDecimal
          ? DataType.DECIMAL
          : first instanceof Double || first instanceof Float ? DataType.DOUBLE : DataType.BIGINT;
    }
    if (first instanceof java.util.Date) {
      return DataType.TIMESTAMP;
    }
    return first instanceof Boolean
        ? DataType.BOOLEAN
        : first instanceof byte[] ? DataType.VARBINARY : DataType.VARCHAR;
  }
}
