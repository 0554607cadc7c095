package basalt.jdbc;

import static java.util.Objects.requireNonNullElse;

import basalt.sql.Command;
import basalt.sql.Outcome;
import basalt.sql.Parameter;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlError;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.function.Supplier;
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

  @Override
  public void addBatch() throws SQLException {
    runner.addToBatch(command());
  }

  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    checkOpen();
    List<ResultColumn> columns =
        runner.describe(
            new Command(
                sql,
                Arrays.stream(parameters)
                    .map(parameter -> requireNonNullElse(parameter, Parameter.NULL))
                    .toList()));
    return columns.isEmpty()
        ? null
        : new AvaticaResultSetMetaData(this, null, Signatures.ofResult(columns));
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

  /** The setters that are not overridden end here: those of streams, arrays and the like. */
  @Override
  protected AvaticaSite getSite(int position) throws SQLException {
    throw Failures.unsupported(
        "A parameter is a string, a byte array, a number, a boolean or a time.");
  }

  private void set(int position, Supplier<Parameter> value) throws SQLException {
    checkOpen();
    if (position < 1 || position > parameters.length) {
      throw Failures.of(
          SqlError.PARAMETER.exception(
              "There is no parameter %d: the statement has %d.", position, parameters.length));
    }
    parameters[position - 1] = Failures.checked(value);
  }

  @Override
  public void setObject(int position, @Nullable Object value) throws SQLException {
    set(position, () -> JavaValues.toParameter(value));
  }

  @Override
  public void setObject(int position, @Nullable Object value, int type) throws SQLException {
    set(position, () -> JavaValues.toParameter(value, type));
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
    setObject(position, value);
  }

  @Override
  public void setTime(int position, @Nullable Time value, @Nullable Calendar calendar)
      throws SQLException {
    setObject(position, value);
  }

  @Override
  public void setTimestamp(int position, @Nullable Timestamp value, @Nullable Calendar calendar)
      throws SQLException {
    setObject(position, value);
  }
}
