package basalt.jdbc;

import static java.util.Objects.requireNonNullElse;

import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;
import org.apache.calcite.avatica.util.Cursor;
import org.joou.UByte;
import org.joou.UInteger;
import org.joou.ULong;
import org.joou.UShort;
import org.jspecify.annotations.Nullable;

/** The getters of one column of a result. */
record ColumnReader(ResultPages rows, int column, SqlType type) implements Cursor.Accessor {
  @Override
  public <T> @Nullable T getObject(Class<T> wanted) throws SQLException {
    return get(wanted, null);
  }

  private <T> @Nullable T get(Class<T> wanted, @Nullable Calendar calendar) throws SQLException {
    Value value = rows.read(column);
    @SuppressWarnings("unchecked") // The class of a primitive has its wrapper as T.
    Class<T> boxed =
        wanted.isPrimitive()
            ? (Class<T>) MethodType.methodType(wanted).wrap().returnType()
            : wanted;
    return value.isNull()
        ? null
        : boxed.cast(
            rows.displacement.toShown(
                Failures.checked(() -> JavaValues.toJava(value, type, boxed)), calendar));
  }

  private long whole(int bits) throws SQLException {
    Value value = rows.read(column);
    try {
      return value.isNull() ? 0 : JavaValues.whole(value, type, bits);
    } catch (SqlFailure e) {
      throw Failures.of(e);
    }
  }

  @Override
  public boolean wasNull() throws SQLException {
    return rows.read(column).isNull();
  }

  @Override
  public boolean getBoolean() throws SQLException {
    return requireNonNullElse(getObject(Boolean.class), false);
  }

  @Override
  public byte getByte() throws SQLException {
    return (byte) whole(Byte.SIZE);
  }

  @Override
  public short getShort() throws SQLException {
    return (short) whole(Short.SIZE);
  }

  @Override
  public int getInt() throws SQLException {
    return (int) whole(Integer.SIZE);
  }

  @Override
  public long getLong() throws SQLException {
    return whole(Long.SIZE);
  }

  @Override
  public float getFloat() throws SQLException {
    return requireNonNullElse(getObject(Float.class), 0f);
  }

  @Override
  public double getDouble() throws SQLException {
    return requireNonNullElse(getObject(Double.class), 0d);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int scale) throws SQLException {
    BigDecimal decimal = getBigDecimal();
    return decimal == null ? null : decimal.setScale(scale, RoundingMode.HALF_UP);
  }

  @Override
  public @Nullable InputStream getBinaryStream() throws SQLException {
    byte[] bytes = getBytes();
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  @Override
  public @Nullable InputStream getAsciiStream() throws SQLException {
    String text = getString();
    return text == null ? null : new ByteArrayInputStream(text.getBytes(StandardCharsets.US_ASCII));
  }

  @Override
  public @Nullable Reader getCharacterStream() throws SQLException {
    String text = getString();
    return text == null ? null : new StringReader(text);
  }

  @Override
  public @Nullable Reader getNCharacterStream() throws SQLException {
    return getCharacterStream();
  }

  @Override
  public byte @Nullable [] getBytes() throws SQLException {
    return getObject(byte[].class);
  }

  @Override
  public @Nullable String getString() throws SQLException {
    return getObject(String.class);
  }

  @Override
  public @Nullable String getNString() throws SQLException {
    return getObject(String.class);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal() throws SQLException {
    return getObject(BigDecimal.class);
  }

  @Override
  public @Nullable Object getObject() throws SQLException {
    return getObject(Object.class);
  }

  @Override
  public @Nullable Object getObject(Map<String, Class<?>> types) throws SQLException {
    return getObject(Object.class);
  }

  @Override
  public @Nullable Date getDate(Calendar calendar) throws SQLException {
    return get(Date.class, calendar);
  }

  @Override
  public @Nullable Time getTime(Calendar calendar) throws SQLException {
    return get(Time.class, calendar);
  }

  @Override
  public @Nullable Timestamp getTimestamp(Calendar calendar) throws SQLException {
    return get(Timestamp.class, calendar);
  }

  @Override
  public @Nullable InputStream getUnicodeStream() throws SQLException {
    return getObject(InputStream.class);
  }

  @Override
  public @Nullable UByte getUByte() throws SQLException {
    return getObject(UByte.class);
  }

  @Override
  public @Nullable UShort getUShort() throws SQLException {
    return getObject(UShort.class);
  }

  @Override
  public @Nullable ULong getULong() throws SQLException {
    return getObject(ULong.class);
  }

  @Override
  public @Nullable Ref getRef() throws SQLException {
    return getObject(Ref.class);
  }

  @Override
  public @Nullable Blob getBlob() throws SQLException {
    return getObject(Blob.class);
  }

  @Override
  public @Nullable Clob getClob() throws SQLException {
    return getObject(Clob.class);
  }

  @Override
  public @Nullable NClob getNClob() throws SQLException {
    return getObject(NClob.class);
  }

  @Override
  public @Nullable Array getArray() throws SQLException {
    return getObject(Array.class);
  }

  @Override
  public @Nullable Struct getStruct() throws SQLException {
    return getObject(Struct.class);
  }

  @Override
  public @Nullable URL getURL() throws SQLException {
    return getObject(URL.class);
  }

  @Override
  public @Nullable SQLXML getSQLXML() throws SQLException {
    return getObject(SQLXML.class);
  }

  @Override
  public @Nullable UInteger getUInt() throws SQLException {
    return getObject(UInteger.class);
  }
}
