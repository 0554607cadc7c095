package basalt.jdbc;

import basalt.sql.Parameter;
import basalt.sql.syntax.Tokens;
import basalt.sql.value.ArrayValues;
import basalt.sql.value.Casts;
import basalt.sql.value.DataType;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import basalt.sql.value.Texts;
import basalt.sql.value.Value;
import java.lang.invoke.MethodType;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An array of a result, or one that a program has made. Arrays with equal elements are equal. */
final class BasaltArray implements Array {
  private final SqlType type;
  private final List<Value> elements;

  private BasaltArray(SqlType type, List<Value> elements) {
    this.type = type;
    this.elements = elements;
  }

  static BasaltArray of(Value array, SqlType type) {
    return new BasaltArray(type, ArrayValues.elements(array.copy(), type));
  }

  /** Takes the name of the elements' type, and a Java array. */
  static BasaltArray of(String typeName, Object javaArray) {
    SqlType type = Tokens.typeOf(typeName).element().array();
    List<Value> elements = new ArrayList<>();
    for (int i = 0; i < java.lang.reflect.Array.getLength(javaArray); i++) {
      Parameter element = JavaValues.toParameter(java.lang.reflect.Array.get(javaArray, i));
      SqlType from = SqlType.of(element.type());
      if (!Casts.isAssignable(from, type.element())) {
        throw SqlError.TYPE_MISMATCH.exception(
            "An array of %s cannot hold %s.", type.element(), from);
      }
      elements.add(Casts.assign(element.value(), from, type.element()));
    }
    if (type.base() == DataType.BINARY_ARRAY && type.precision() == 0) {
      int width = elements.stream().mapToInt(element -> element.length).max().orElse(0);
      elements.replaceAll(element -> new Value().setBytes(Arrays.copyOf(element.toBytes(), width)));
    }
    return elements.isEmpty()
        ? new BasaltArray(type, elements)
        : of(ArrayValues.of(elements, type, new Value()), type);
  }

  /** Takes an array of any driver. */
  static Parameter toParameter(Array array) {
    try {
      BasaltArray own =
          array instanceof BasaltArray same ? same : of(array.getBaseTypeName(), array.getArray());
      // A parameter's type has no limits.
      return new Parameter(
          own.type.base(), ArrayValues.of(own.elements, SqlType.of(own.type.base()), new Value()));
    } catch (SQLException e) {
      throw new SqlFailure(SqlError.BAD_VALUE, "An array cannot be read: " + e.getMessage(), e);
    }
  }

  @Override
  public String getBaseTypeName() {
    return type.base().element().toString();
  }

  @Override
  public int getBaseType() {
    return type.base().element().jdbcType();
  }

  @Override
  public Object getArray() throws SQLException {
    return getArray(1, elements.size());
  }

  @Override
  public Object getArray(Map<String, Class<?>> types) throws SQLException {
    return getArray();
  }

  /** As in Phoenix, numbers and booleans come in an array of primitives. */
  @Override
  public Object getArray(long first, int count) throws SQLException {
    if (first < 1 || count < 0 || first - 1 > elements.size()) {
      throw Failures.of(
          SqlError.BAD_VALUE.exception(
              "An array of %d has no %d elements from number %d on.",
              elements.size(), count, first));
    }
    Class<?> boxed = JavaValues.classOf(type.base().element());
    int length = Math.min(count, elements.size() - (int) first + 1);
    Object array =
        java.lang.reflect.Array.newInstance(
            MethodType.methodType(boxed).unwrap().returnType(), length);
    for (int i = 0; i < length; i++) {
      Value element = elements.get((int) first - 1 + i);
      if (!element.isNull()) {
        java.lang.reflect.Array.set(array, i, JavaValues.toJava(element, type.element(), boxed));
      }
    }
    return array;
  }

  @Override
  public Object getArray(long first, int count, Map<String, Class<?>> types) throws SQLException {
    return getArray(first, count);
  }

  @Override
  public ResultSet getResultSet() throws SQLException {
    throw Failures.unsupported("An array gives its elements by getArray(), and not as a result.");
  }

  @Override
  public ResultSet getResultSet(Map<String, Class<?>> types) throws SQLException {
    return getResultSet();
  }

  @Override
  public ResultSet getResultSet(long first, int count) throws SQLException {
    return getResultSet();
  }

  @Override
  public ResultSet getResultSet(long first, int count, Map<String, Class<?>> types)
      throws SQLException {
    return getResultSet();
  }

  @Override
  public void free() {}

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BasaltArray array
        && type.element().family() == array.type.element().family()
        && elements.equals(array.elements);
  }

  @Override
  public int hashCode() {
    return elements.hashCode();
  }

  @Override
  public String toString() {
    return elements.isEmpty()
        ? "[]"
        : Texts.display(ArrayValues.of(elements, type, new Value()), type);
  }
}
