package basalt.jdbc;

import static java.util.Objects.requireNonNullElse;

import basalt.sql.Command;
import basalt.sql.Outcome;
import basalt.sql.Parameter;
import basalt.sql.value.Refusal;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.AvaticaPreparedStatement;
import org.apache.calcite.avatica.AvaticaResultSetMetaData;
import org.apache.calcite.avatica.AvaticaSite;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/**
 * A statement with parameters. Its plan is the session's to keep, so preparing it takes no call.
 */
final class BasaltPreparedStatement extends AvaticaPreparedStatement {
  private final Runner runner;
  private final String sql;
  private final Displacement displacement;
  private @Nullable List<SqlType> parameterTypes;
  private final @Nullable Parameter[] parameters;

  BasaltPreparedStatement(BasaltConnection connection, Meta.Signature signature, int holdability)
      throws SQLException {
    super(
        connection,
        null,
        signature,
        ResultSet.TYPE_FORWARD_ONLY,
        ResultSet.CONCUR_READ_ONLY,
        holdability);
    runner = new Runner(connection, this);
    sql = signature.sql;
    displacement = connection.displacement;
    parameters = new Parameter[signature.parameters.size()];
  }

  private Command command() throws SQLException {
    checkOpen();
    List<Parameter> values = new ArrayList<>(parameters.length);
    for (Parameter parameter : parameters) {
      if (parameter == null) {
        throw Failures.of(
            SqlError.PARAMETER.exception("Parameter %d is not set.", values.size() + 1));
      }
      values.add(parameter);
    }
    return new Command(sql, values);
  }

  @Override
  public boolean execute() throws SQLException {
    return runner.execute(command(), Outcome.Expected.EITHER);
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return runner.query(command());
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return runner.update(command());
  }

  /** Phoenix lets a prepared statement run any other text too. */
  @Override
  public boolean execute(String other) throws SQLException {
    checkOpen();
    return runner.execute(runner.command(other), Outcome.Expected.EITHER);
  }

  @Override
  public ResultSet executeQuery(String other) throws SQLException {
    checkOpen();
    return runner.query(runner.command(other));
  }

  @Override
  public long executeLargeUpdate(String other) throws SQLException {
    checkOpen();
    return runner.update(runner.command(other));
  }

  @Override
  public void addBatch() throws SQLException {
    runner.addToBatch(command());
  }

  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    checkOpen();
    List<ResultColumn> columns =
        runner
            .describe(
                new Command(
                    sql,
                    Arrays.stream(parameters)
                        .map(parameter -> requireNonNullElse(parameter, Parameter.NULL))
                        .toList()))
            .columns();
    return columns.isEmpty()
        ? null
        : new AvaticaResultSetMetaData(this, null, Signatures.ofResult(columns));
  }

  @Override
  protected AvaticaParameter getParameter(int position) throws SQLException {
    requireParameter(position);
    if (parameterTypes == null) {
      parameterTypes =
          runner
              .describe(new Command(sql, Collections.nCopies(parameters.length, Parameter.NULL)))
              .parameters();
    }
    return Signatures.ofParameter(
        position <= parameterTypes.size() ? parameterTypes.get(position - 1) : SqlType.NULL);
  }

  @Override
  public void clearBatch() {
    runner.clearBatch();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    return runner.executeBatch();
  }

  @Override
  public @Nullable ResultSet getResultSet() {
    return runner.result();
  }

  @Override
  public int getUpdateCount() {
    return (int) Math.min(Integer.MAX_VALUE, runner.count());
  }

  @Override
  public long getLargeUpdateCount() {
    return runner.count();
  }

  @Override
  public boolean getMoreResults(int current) {
    runner.dropOutcome();
    return false;
  }

  @Override
  @SuppressWarnings(
      "UnsynchronizedOverridesSynchronized") // It must not wait for the call that it ends.
  public void cancel() throws SQLException {
    runner.cancel();
  }

  @Override
  public boolean isClosed() throws SQLException {
    return closed || connection.isClosed();
  }

  @Override
  protected void close_() {
    super.close_();
    runner.dropOutcome();
  }

  /** The escapes in braces are never processed, as in Phoenix. */
  @Override
  public void setEscapeProcessing(boolean on) throws SQLException {
    checkOpen();
  }

  /** A hint for pools, which need not be taken. */
  @Override
  public void setPoolable(boolean on) throws SQLException {
    checkOpen();
  }

  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    checkOpen();
    return runner.noKeys();
  }

  @Override
  public void clearParameters() throws SQLException {
    checkOpen();
    Arrays.fill(parameters, null);
  }

  /** The setters that are not overridden end here: those of references, XML and the like. */
  @Override
  protected AvaticaSite getSite(int position) throws SQLException {
    throw Failures.unsupported(
        "A parameter is a string, a byte array, a number, a boolean, a time or an array.");
  }

  private void requireParameter(int position) throws SQLException {
    checkOpen();
    if (position < 1 || position > parameters.length) {
      throw Failures.of(
          Refusal.NO_SUCH_PARAMETER.exception(
              "There is no parameter %d: the statement has %d.", position, parameters.length));
    }
  }

  private void set(int position, Supplier<Parameter> value) throws SQLException {
    requireParameter(position);
    parameters[position - 1] = Failures.checked(value);
  }

  @Override
  public void setObject(int position, @Nullable Object value) throws SQLException {
    set(position, () -> JavaValues.toParameter(displacement.toStored(value, null)));
  }

  @Override
  public void setObject(int position, @Nullable Object value, int type) throws SQLException {
    set(position, () -> JavaValues.toParameter(displacement.toStored(value, null), type));
  }

  @Override
  public void setObject(int position, @Nullable Object value, int type, int scale)
      throws SQLException {
    setObject(
        position,
        value instanceof BigDecimal decimal ? decimal.setScale(scale, RoundingMode.HALF_UP) : value,
        type);
  }

  @Override
  public void setObject(int position, @Nullable Object value, SQLType type) throws SQLException {
    setObject(position, value, type.getVendorTypeNumber());
  }

  @Override
  public void setObject(int position, @Nullable Object value, SQLType type, int scale)
      throws SQLException {
    setObject(position, value, type.getVendorTypeNumber(), scale);
  }

  @Override
  public void setNull(int position, int type) throws SQLException {
    setObject(position, null);
  }

  @Override
  public void setNull(int position, int type, @Nullable String typeName) throws SQLException {
    setObject(position, null);
  }

  @Override
  public void setBoolean(int position, boolean value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setByte(int position, byte value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setShort(int position, short value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setInt(int position, int value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setLong(int position, long value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setFloat(int position, float value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setDouble(int position, double value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setBigDecimal(int position, @Nullable BigDecimal value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setString(int position, @Nullable String value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setNString(int position, @Nullable String value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setBytes(int position, byte @Nullable [] value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setDate(int position, @Nullable Date value, @Nullable Calendar calendar)
      throws SQLException {
    set(position, () -> JavaValues.toParameter(displacement.toStored(value, calendar)));
  }

  @Override
  public void setTime(int position, @Nullable Time value, @Nullable Calendar calendar)
      throws SQLException {
    set(position, () -> JavaValues.toParameter(displacement.toStored(value, calendar)));
  }

  @Override
  public void setTimestamp(int position, @Nullable Timestamp value, @Nullable Calendar calendar)
      throws SQLException {
    set(position, () -> JavaValues.toParameter(displacement.toStored(value, calendar)));
  }

  @Override
  public void setDate(int position, @Nullable Date value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setTime(int position, @Nullable Time value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setTimestamp(int position, @Nullable Timestamp value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setArray(int position, @Nullable Array value) throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setBinaryStream(int position, @Nullable InputStream value) throws SQLException {
    setObject(position, StreamValues.bytes(value, StreamValues.ALL));
  }

  @Override
  public void setBinaryStream(int position, @Nullable InputStream value, int length)
      throws SQLException {
    setObject(position, StreamValues.bytes(value, length));
  }

  @Override
  public void setBinaryStream(int position, @Nullable InputStream value, long length)
      throws SQLException {
    setObject(position, StreamValues.bytes(value, length));
  }

  @Override
  public void setBlob(int position, @Nullable InputStream value) throws SQLException {
    setObject(position, StreamValues.bytes(value, StreamValues.ALL));
  }

  @Override
  public void setBlob(int position, @Nullable InputStream value, long length) throws SQLException {
    setObject(position, StreamValues.bytes(value, length));
  }

  @Override
  public void setAsciiStream(int position, @Nullable InputStream value) throws SQLException {
    setObject(position, StreamValues.ascii(value, StreamValues.ALL));
  }

  @Override
  public void setAsciiStream(int position, @Nullable InputStream value, int length)
      throws SQLException {
    setObject(position, StreamValues.ascii(value, length));
  }

  @Override
  public void setAsciiStream(int position, @Nullable InputStream value, long length)
      throws SQLException {
    setObject(position, StreamValues.ascii(value, length));
  }

  @Override
  public void setCharacterStream(int position, @Nullable Reader value) throws SQLException {
    setObject(position, StreamValues.text(value, StreamValues.ALL));
  }

  @Override
  public void setCharacterStream(int position, @Nullable Reader value, int length)
      throws SQLException {
    setObject(position, StreamValues.text(value, length));
  }

  @Override
  public void setCharacterStream(int position, @Nullable Reader value, long length)
      throws SQLException {
    setObject(position, StreamValues.text(value, length));
  }

  @Override
  public void setNCharacterStream(int position, @Nullable Reader value) throws SQLException {
    setObject(position, StreamValues.text(value, StreamValues.ALL));
  }

  @Override
  public void setNCharacterStream(int position, @Nullable Reader value, long length)
      throws SQLException {
    setObject(position, StreamValues.text(value, length));
  }

  @Override
  public void setClob(int position, @Nullable Reader value) throws SQLException {
    setObject(position, StreamValues.text(value, StreamValues.ALL));
  }

  @Override
  public void setClob(int position, @Nullable Reader value, long length) throws SQLException {
    setObject(position, StreamValues.text(value, length));
  }

  @Override
  public void setNClob(int position, @Nullable Reader value) throws SQLException {
    setObject(position, StreamValues.text(value, StreamValues.ALL));
  }

  @Override
  public void setNClob(int position, @Nullable Reader value, long length) throws SQLException {
    setObject(position, StreamValues.text(value, length));
  }

  @Override
  public void setBlob(int position, @Nullable Blob value) throws SQLException {
    setBlob(position, value == null ? null : value.getBinaryStream());
  }

  @Override
  public void setClob(int position, @Nullable Clob value) throws SQLException {
    setClob(position, value == null ? null : value.getCharacterStream());
  }

  @Override
  public void setNClob(int position, @Nullable NClob value) throws SQLException {
    setClob(position, value);
  }
}
