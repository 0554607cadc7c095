package basalt.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.StringJoiner;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A connection, with autocommit off. A row is its values, joined by colons. */
record TestConnection(Connection jdbc) implements AutoCloseable {
  static TestConnection to(Path folder) throws SQLException {
    return new TestConnection(DriverManager.getConnection("jdbc:basalt:file:" + folder));
  }

  /** Returns the count of the last. */
  int run(String... statements) throws SQLException {
    int count = 0;
    try (Statement statement = jdbc.createStatement()) {
      for (String sql : statements) {
        count = statement.executeUpdate(sql);
      }
    }
    return count;
  }

  /** Returns the rows, joined by spaces. */
  String rows(String query) throws SQLException {
    StringJoiner rows = new StringJoiner(" ");
    try (Statement statement = jdbc.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      while (result.next()) {
        StringJoiner row = new StringJoiner(":");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
    }
    return rows.toString();
  }

  /** Runs a statement that must fail, and returns the SQLState. */
  String refusal(String sql) {
    return stateOf(() -> run(sql));
  }

  static String stateOf(ThrowingCallable call) {
    SQLException failure = catchThrowableOfType(SQLException.class, call);
    assertThat((Throwable) failure).as("the failure").isNotNull();
    return failure.getSQLState();
  }

  @Override
  public void close() throws SQLException {
    jdbc.rollback();
    jdbc.close();
  }
}
