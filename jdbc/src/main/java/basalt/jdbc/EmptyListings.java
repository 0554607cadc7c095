package basalt.jdbc;

import java.util.List;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.remote.TypedValue;

/**
 * Lets Avatica list what Basalt has none of, such as procedures and foreign keys. Statements do not
 * come this way, which would lose their SQLStates, time limits and nanoseconds.
 */
@SuppressWarnings("deprecation") // The interface still demands its old methods.
final class EmptyListings extends MetaImpl {
  EmptyListings(AvaticaConnection connection) {
    super(connection);
  }

  private static IllegalStateException bypassed() {
    return new IllegalStateException("Statements go through a Client.");
  }

  @Override
  public void closeStatement(StatementHandle handle) {}

  @Override
  public StatementHandle prepare(ConnectionHandle handle, String sql, long maxRows) {
    throw bypassed();
  }

  @Override
  public ExecuteResult prepareAndExecute(
      StatementHandle handle, String sql, long maxRows, PrepareCallback callback) {
    throw bypassed();
  }

  @Override
  public ExecuteResult prepareAndExecute(
      StatementHandle handle, String sql, long maxRows, int firstRows, PrepareCallback callback) {
    throw bypassed();
  }

  @Override
  public ExecuteBatchResult prepareAndExecuteBatch(StatementHandle handle, List<String> commands) {
    throw bypassed();
  }

  @Override
  public ExecuteBatchResult executeBatch(StatementHandle handle, List<List<TypedValue>> values) {
    throw bypassed();
  }

  @Override
  public Frame fetch(StatementHandle handle, long offset, int rows) {
    throw bypassed();
  }

  @Override
  public ExecuteResult execute(StatementHandle handle, List<TypedValue> values, long maxRows) {
    throw bypassed();
  }

  @Override
  public ExecuteResult execute(StatementHandle handle, List<TypedValue> values, int firstRows) {
    throw bypassed();
  }

  @Override
  public boolean syncResults(StatementHandle handle, QueryState state, long offset) {
    throw bypassed();
  }

  @Override
  public void commit(ConnectionHandle handle) {
    throw bypassed();
  }

  @Override
  public void rollback(ConnectionHandle handle) {
    throw bypassed();
  }
}
