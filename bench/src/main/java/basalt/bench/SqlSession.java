package basalt.bench;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A JDBC connection that prepares each statement once. One thread at a time. */
final class SqlSession implements AutoCloseable {
  /** The SQLStates of a failure to serialize, and of PostgreSQL's deadlock. */
  private static final Set<String> CONFLICTS = Set.of("40001", "40P01");

  /** The statements of a transaction. */
  interface Body {
    /** Returns whether to commit. */
    boolean run() throws SQLException;
  }

  /** One row of a result. Columns count from 0. */
  record Values(List<@Nullable Object> all) {
    int integer(int column) {
      return ((Number) requireNonNull(all.get(column))).intValue();
    }

    BigDecimal decimal(int column) {
      return new BigDecimal(text(column));
    }

    String text(int column) {
      return requireNonNull(all.get(column)).toString();
    }
  }

  private final Connection connection;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();
  private final Set<PreparedStatement> batched = new LinkedHashSet<>();

  SqlSession(Connection connection) throws SQLException {
    this.connection = connection;
    connection.setAutoCommit(false);
  }

  SqlSession serializable() throws SQLException {
    connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    return this;
  }

  /** Runs statements outside any transaction. */
  void define(String... statements) throws SQLException {
    connection.setAutoCommit(true);
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
    connection.setAutoCommit(false);
  }

  /**
   * Runs a transaction, and again at once after each conflict. Returns how many attempts it took.
   */
  int transact(boolean isReadOnly, Body body) throws SQLException {
    if (connection.isReadOnly() != isReadOnly) {
      connection.setReadOnly(isReadOnly);
    }
    for (int attempts = 1; ; attempts++) {
      try {
        if (body.run()) {
          commit();
        } else {
          rollback();
        }
        return attempts;
      } catch (SQLException e) {
        if (e.getSQLState() == null || !CONFLICTS.contains(e.getSQLState())) {
          throw e;
        }
        rollback();
      }
    }
  }

  List<Values> query(String sql, Object... parameters) throws SQLException {
    List<Values> found = new ArrayList<>();
    try (ResultSet rows = bind(sql, parameters).executeQuery()) {
      int width = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        List<@Nullable Object> values = new ArrayList<>(width);
        for (int column = 1; column <= width; column++) {
          values.add(rows.getObject(column));
        }
        found.add(new Values(values));
      }
    }
    return found;
  }

  Values queryRow(String sql, Object... parameters) throws SQLException {
    List<Values> found = query(sql, parameters);
    checkCount(1, found.size(), sql);
    return found.get(0);
  }

  void changeRow(String sql, Object... parameters) throws SQLException {
    changeRows(1, sql, parameters);
  }

  void changeRows(int count, String sql, Object... parameters) throws SQLException {
    checkCount(count, bind(sql, parameters).executeUpdate(), sql);
  }

  /** Adds to the statement's batch, which is sent just before the commit. */
  void batch(String sql, @Nullable Object... parameters) throws SQLException {
    PreparedStatement statement = bind(sql, parameters);
    statement.addBatch();
    batched.add(statement);
  }

  void commit() throws SQLException {
    for (PreparedStatement statement : batched) {
      statement.executeBatch();
    }
    batched.clear();
    connection.commit();
  }

  private void rollback() throws SQLException {
    for (PreparedStatement statement : batched) {
      statement.clearBatch();
    }
    batched.clear();
    connection.rollback();
  }

  PreparedStatement prepare(String sql) throws SQLException {
    PreparedStatement statement = prepared.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      prepared.put(sql, statement);
    }
    return statement;
  }

  private PreparedStatement bind(String sql, @Nullable Object[] parameters) throws SQLException {
    PreparedStatement statement = prepare(sql);
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }

  private static void checkCount(int expected, int count, String sql) {
    if (count != expected) {
      Meter.check(false, count + " rows, not " + expected + ", for " + sql);
    }
  }

  @Override
  public void close() throws SQLException {
    try (connection) {
      rollback();
    }
  }
}
