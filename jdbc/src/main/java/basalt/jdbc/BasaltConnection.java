package basalt.jdbc;

import static java.util.Objects.requireNonNullElse;

import basalt.sql.protocol.SqlCall;
import basalt.sql.syntax.Tokens;
import basalt.sql.value.SqlError;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.UnregisteredDriver;
import org.jspecify.annotations.Nullable;

/** A connection. As in Phoenix, it starts with autocommit off, and rows wait until the commit. */
final class BasaltConnection extends AvaticaConnection {

  final Client client;
  final Displacement displacement;
  final StandardStrings strings;
  private final AtomicInteger savepoints = new AtomicInteger();
  private int isolation = Connection.TRANSACTION_READ_COMMITTED;

  BasaltConnection(UnregisteredDriver driver, AvaticaFactory factory, String url, Properties info)
      throws SQLException {
    super(driver, factory, url, new Properties());

    client = new Client(url, info);
    strings = new StandardStrings(Boolean.parseBoolean(info.getProperty(StandardStrings.PROPERTY)));
    // The names are Phoenix's.
    client.autoCommit =
        Boolean.parseBoolean(
            info.getProperty("AutoCommit", info.getProperty("phoenix.connection.autoCommit")));
    client.schema = info.getProperty("schema", "");
    displacement = new Displacement(Boolean.parseBoolean(info.getProperty(Displacement.PROPERTY)));
  }

  @Override
  protected void checkOpen() throws SQLException {
    if (isClosed()) {
      throw Failures.of(SqlError.CONNECTION.exception("The connection is closed."));
    }
  }

  @Override
  public PreparedStatement prepareStatement(
      String given, int type, int concurrency, int holdability) throws SQLException {
    checkOpen();
    String sql = nativeSQL(given);
    int parameters = Failures.checked(() -> new Tokens(sql)).parameterCount();
    return factory.newPreparedStatement(
        this, null, Signatures.ofStatement(sql, parameters), type, concurrency, holdability);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
    return prepareStatement(sql);
  }

  @Override
  public Array createArrayOf(String type, Object[] elements) throws SQLException {
    checkOpen();
    return Failures.checked(() -> BasaltArray.of(type, elements));
  }

  @Override
  public String nativeSQL(String sql) {
    return strings.inDialect(sql);
  }

  /** As JDBC asks, turning it on commits. */
  @Override
  public void setAutoCommit(boolean on) throws SQLException {
    checkOpen();
    if (on && !client.autoCommit) {
      client.commitIfNeeded();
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
    return setSavepoint(Optional.empty());
  }

  @Override
  public Savepoint setSavepoint(String name) throws SQLException {
    return setSavepoint(Optional.ofNullable(name));
  }

  private Savepoint setSavepoint(Optional<String> name) throws SQLException {
    BasaltSavepoint savepoint = new BasaltSavepoint(this, savepoints.incrementAndGet(), name);
    run("SAVEPOINT", savepoint);
    return savepoint;
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    run("ROLLBACK TO", savepoint);
  }

  @Override
  public void releaseSavepoint(Savepoint savepoint) throws SQLException {
    run("RELEASE", savepoint);
  }

  private void run(String verb, Savepoint savepoint) throws SQLException {
    if (!(savepoint instanceof BasaltSavepoint own && own.connection().equals(this))) {
      throw Failures.of(SqlError.NO_SAVEPOINT.exception("The savepoint is not this connection's."));
    }
    try (Statement statement = createStatement()) {
      statement.execute(verb + " " + own.sqlName());
    }
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    checkOpen();
    if (!getMetaData().supportsTransactionIsolationLevel(level)) {
      throw Failures.unsupported("There is no isolation level " + level + ".");
    }
    isolation = level;
    client.isSerializable = level > Connection.TRANSACTION_READ_COMMITTED;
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
    return super.isValid(seconds) && client.answers(TimeUnit.SECONDS.toMillis(seconds));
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
