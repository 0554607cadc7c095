package basalt.jdbc;

import basalt.sql.Outcome;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A statement whose text comes with each call. */
final class BasaltStatement extends AvaticaStatement {
  private final Runner runner;

  BasaltStatement(
      BasaltConnection connection, Meta.@Nullable StatementHandle handle, int holdability)
      throws SQLException {
    super(connection, handle, ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY, holdability);
    runner = new Runner(connection, this);
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return runner.execute(runner.command(sql), Outcome.Expected.EITHER);
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    return runner.query(runner.command(sql));
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    return runner.update(runner.command(sql));
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    checkOpen();
    runner.addToBatch(runner.command(sql));
  }

  @Override
  public boolean execute(String sql, int generatedKeys) throws SQLException {
    return execute(sql);
  }

  @Override
  public int executeUpdate(String sql, int generatedKeys) throws SQLException {
    return executeUpdate(sql);
  }

  @Override
  public long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
    return executeLargeUpdate(sql);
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
}
