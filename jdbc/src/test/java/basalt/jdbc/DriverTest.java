package basalt.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** JDBC's rules, on a folder in this process. */
class DriverTest {
  private String url;
  private Connection connection;
  private Statement statement;

  @BeforeEach
  void open(@TempDir Path folder) throws SQLException {
    url = "jdbc:basalt:file:" + folder;
    connection = DriverManager.getConnection(url);
    connection.setAutoCommit(true);
    statement = connection.createStatement();
    statement.execute(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, name VARCHAR, price DECIMAL(9, 2), seen TIMESTAMP,"
            + " data VARBINARY)");
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void aDecimalWithNoPrecisionDoesNotPassForAWholeNumber() throws SQLException {
    ResultSetMetaData columns =
        statement.executeQuery("SELECT price, CAST(price AS DECIMAL) / 3 FROM t").getMetaData();
    assertThat(columns.getPrecision(1)).isEqualTo(9);
    assertThat(columns.getPrecision(2)).isZero();
  }

  @Test
  void aBackslashIsOrdinaryWhereTheStatementOrTheConnectionSaysSo() throws SQLException {
    statement.execute("UPSERT INTO t (id, name) VALUES (1, 'a_\\\\n'), (2, 'ab\\n')");
    assertThat(idOf(connection, "name = 'ab\\n'")).isEqualTo(2);
    assertThat(idOf(connection, "name LIKE 'a\\_%' ESCAPE '\\' /* it's */ AND name = 'a_\\n'"))
        .isEqualTo(1);
    assertThat(idOf(connection, "name = 'ab\\n' -- ESCAPE '\\'")).isEqualTo(2);
    Properties standard = new Properties();
    standard.setProperty("basalt.standardStrings", "true");
    try (Connection other = DriverManager.getConnection(url, standard)) {
      assertThat(idOf(other, "name = 'a_\\n' OR name = 'it''s\\'")).isEqualTo(1);
    }
  }

  /** Returns the id of the one row, by a plain statement and by a prepared one. */
  private static int idOf(Connection connection, String condition) throws SQLException {
    String query = "SELECT SUM(id) FROM t WHERE " + condition;
    try (ResultSet plain = connection.createStatement().executeQuery(query);
        ResultSet prepared = connection.prepareStatement(query).executeQuery()) {
      assertThat(plain.next() && prepared.next()).isTrue();
      assertThat(prepared.getInt(1)).isEqualTo(plain.getInt(1));
      return plain.getInt(1);
    }
  }

  @Test
  void anotherDriversAddressIsLeftAlone() throws SQLException {
    assertThat(new Driver().connect("jdbc:other:file:x", new Properties())).isNull();
  }

  @Test
  void valuesAndNullsComeBackAsTheyWereSet() throws SQLException {
    Timestamp moment = new Timestamp(1_700_000_000_123L);
    try (PreparedStatement upsert =
        connection.prepareStatement("UPSERT INTO t VALUES (?, ?, ?, ?, ?)")) {
      upsert.setInt(1, 1);
      upsert.setNull(2, Types.VARCHAR);
      upsert.setBigDecimal(3, new BigDecimal("12.34"));
      upsert.setTimestamp(4, moment);
      assertThatThrownBy(upsert::executeUpdate).hasMessageContaining("Parameter 5 is not set");
      assertThatThrownBy(() -> upsert.setInt(6, 0)).hasMessageContaining("no parameter 6");
      upsert.setBytes(5, new byte[] {0, -1});
      assertThat(upsert.executeUpdate()).isEqualTo(1);
    }
    try (ResultSet row = statement.executeQuery("SELECT * FROM t")) {
      assertThat(row.getMetaData().getColumnType(3)).isEqualTo(Types.DECIMAL);
      assertThat(row.next()).isTrue();
      assertThat(row.getString("name")).isNull();
      assertThat(row.wasNull()).isTrue();
      assertThat(row.getBigDecimal("price")).isEqualTo("12.34");
      assertThat(row.wasNull()).isFalse();
      assertThat(row.getTimestamp("seen")).isEqualTo(moment);
      assertThat(row.getBytes("data")).containsExactly(0, -1);
      assertThat(row.next()).isFalse();
    }
  }

  @Test
  void aBatchEndsAtItsFirstFailureAndCountsWhatWentBefore() throws SQLException {
    statement.addBatch("UPSERT INTO t (id) VALUES (1)");
    statement.addBatch("UPSERT INTO missing VALUES (2)");
    statement.addBatch("UPSERT INTO t (id) VALUES (3)");
    assertThatThrownBy(statement::executeBatch)
        .isInstanceOfSatisfying(
            BatchUpdateException.class, e -> assertThat(e.getUpdateCounts()).containsExactly(1));
    assertThat(ids(statement)).containsExactly(1);
    assertThat(statement.executeBatch()).isEmpty();
  }

  @Test
  void aResultGoesOnAcrossPagesUpToTheMostRows() throws SQLException {
    for (int id = 1; id <= 7; id++) {
      statement.addBatch("UPSERT INTO t (id) VALUES (" + id + ")");
    }
    statement.executeBatch();
    statement.setFetchSize(2);
    assertThat(ids(statement)).containsExactly(1, 2, 3, 4, 5, 6, 7);
    statement.setMaxRows(5);
    assertThat(ids(statement)).containsExactly(1, 2, 3, 4, 5);
  }

  @Test
  void anotherConnectionSeesOnlyWhatIsCommitted() throws SQLException {
    connection.setAutoCommit(false);
    try (Connection other = DriverManager.getConnection(url);
        Statement reader = other.createStatement()) {
      statement.executeUpdate("UPSERT INTO t (id) VALUES (1)");
      connection.rollback();
      statement.executeUpdate("UPSERT INTO t (id) VALUES (2)");
      assertThat(ids(reader)).isEmpty();
      connection.commit();
      assertThat(ids(reader)).containsExactly(2);
    }
    // The folder stays open for the connection that is left.
    assertThat(ids(statement)).containsExactly(2);
  }

  @Test
  void aStatementHasOneOutcomeAtATime() throws SQLException {
    ResultSet first = statement.executeQuery("SELECT id FROM t");
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
    assertThat(statement.execute("UPSERT INTO t (id) VALUES (1)")).isFalse();
    assertThat(first.isClosed()).isTrue();
    assertThat(statement.getUpdateCount()).isEqualTo(1);
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
  }

  @Test
  void whatCannotBeDoneIsRefusedAndChangesNothing() throws SQLException {
    assertThatThrownBy(() -> statement.executeQuery("UPSERT INTO t (id) VALUES (1)"))
        .hasMessageContaining("not a query");
    assertThatThrownBy(
            () ->
                connection.createStatement(
                    ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY))
        .isInstanceOf(SQLFeatureNotSupportedException.class);
    connection.setReadOnly(true);
    assertThatThrownBy(() -> statement.executeUpdate("UPSERT INTO t (id) VALUES (1)"))
        .hasMessageContaining("read-only");
    assertThat(ids(statement)).isEmpty();
  }

  @Test
  void theMetadataListsATablesColumnsInOrder() throws SQLException {
    List<String> names = new ArrayList<>();
    try (ResultSet columns = connection.getMetaData().getColumns(null, null, "T", "%")) {
      while (columns.next()) {
        names.add(columns.getString("COLUMN_NAME"));
      }
    }
    assertThat(names).containsExactly("ID", "NAME", "PRICE", "SEEN", "DATA");
  }

  private static List<Integer> ids(Statement reader) throws SQLException {
    List<Integer> ids = new ArrayList<>();
    try (ResultSet rows = reader.executeQuery("SELECT id FROM t ORDER BY id")) {
      while (rows.next()) {
        ids.add(rows.getInt(1));
      }
    }
    return ids;
  }
}
