package basalt.jdbc;

import static java.util.Objects.requireNonNullElse;

import basalt.sql.protocol.SqlCall;
import basalt.sql.syntax.Tokens;
import basalt.sql.value.SqlError;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Properties;
import java.util.concurrent.Executor;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.UnregisteredDriver;
import org.jspecify.annotations.Nullable;

/** A connection. As in Phoenix, it starts with autocommit off, and rows wait until the commit. */
final class BasaltConnection extends AvaticaConnection {
  private static final String ROW_BY_ROW =
      "In Basalt each row changes atomically, by itself, when it is committed.";

  final Client client;
  private int isolation = Connection.TRANSACTION_READ_COMMITTED;

  BasaltConnection(UnregisteredDriver driver, AvaticaFactory factory, String url, Properties info)
      throws SQLException {
    super(driver, factory, url, new Properties());

    client = new Client(url, info);
    // The names are Phoenix's.
    client.autoCommit =
        Boolean.parseBoolean(
            info.getProperty("AutoCommit", info.getProperty("phoenix.connection.autoCommit")));
    client.schema = info.getProperty("schema", "");
  }

  @Override
  protected void checkOpen() throws SQLException {
    if (isClosed()) {
      throw Failures.of(SqlError.CONNECTION.exception("The connection is closed."));
    }
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    checkOpen();
    int parameters = Failures.checked(() -> new Tokens(sql)).parameterCount();
    return factory.newPreparedStatement(
        this, null, Signatures.ofStatement(sql, parameters), type, concurrency, holdability);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
    return prepareStatement(sql);
  }

  @Override
  public String nativeSQL(String sql) {
    return sql;
  }

  /** As JDBC asks, turning it on commits. */
  @Override
  public void setAutoCommit(boolean on) throws SQLException {
    checkOpen();
    if (on && !client.autoCommit) {
      commit();
    }
    client.autoCommit = on;
  }

  @Override
  public boolean getAutoCommit() throws SQLException {
    checkOpen();
    return client.autoCommit;
  }

  @Override
  public void commit() throws SQLException {
    client.call(SqlCall.COMMIT);
  }

  @Override
  public void rollback() throws SQLException {
    client.call(SqlCall.ROLLBACK);
  }

  @Override
  public Savepoint setSavepoint() throws SQLException {
    throw Failures.unsupported(ROW_BY_ROW);
  }

  @Override
  public Savepoint setSavepoint(String name) throws SQLException {
    return setSavepoint();
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    checkOpen();
    if (!getMetaData().supportsTransactionIsolationLevel(level)) {
      throw Failures.unsupported(ROW_BY_ROW + " The most isolation there is, is READ COMMITTED.");
    }
    isolation = level;
  }

  @Override
  public int getTransactionIsolation() throws SQLException {
    checkOpen();
    return isolation;
  }

  @Override
  public void setReadOnly(boolean on) throws SQLException {
    checkOpen();
    client.readOnly = on;
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    checkOpen();
    return client.readOnly;
  }

  @Override
  public void setSchema(@Nullable String schema) throws SQLException {
    checkOpen();
    client.schema = requireNonNullElse(schema, "");
  }

  @Override
  public @Nullable String getSchema() throws SQLException {
    checkOpen();
    return client.schema.isEmpty() ? null : client.schema;
  }

  @Override
  public void setNetworkTimeout(Executor executor, int millis) throws SQLException {
    super.setNetworkTimeout(executor, millis);
    client.networkTimeoutMillis = Math.max(0, millis);
  }

  @Override
  public boolean isValid(int seconds) throws SQLException {
    if (!super.isValid(seconds)) {
      return false;
    }
    int usual = client.networkTimeoutMillis;
    client.networkTimeoutMillis = Math.multiplyExact(Math.min(seconds, 86_400), 1000);
    try {
      client.call(SqlCall.PING);
      return true;
    } catch (SQLException e) {
      return false;
    } finally {
      client.networkTimeoutMillis = usual;
    }
  }

  @Override
  public boolean isClosed() {
    return client.isClosed();
  }

  @Override
  public void abort(Executor executor) throws SQLException {
    client.disconnect();
  }

  /** Throws, once it is closed, if there were uncommitted rows. */
  @Override
  public void close() throws SQLException {
    client.close();
  }
}
