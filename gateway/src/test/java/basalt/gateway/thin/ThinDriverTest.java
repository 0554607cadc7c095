package basalt.gateway.thin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.gateway.TestGateway;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.ConnectStringParser;
import org.apache.calcite.avatica.remote.Driver;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Avatica's own remote driver, in both formats. */
class ThinDriverTest {
  private static TestGateway test;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    test = new TestGateway(folder, Map.of());
  }

  @AfterAll
  static void stop() {
    test.close();
  }

  /** Each format has a schema of its own. */
  private static Connection connect(ThinFormat format, String more) throws SQLException {
    Connection connection = connect(test, format, more);
    connection.setSchema(format.name());
    return connection;
  }

  static Connection connect(TestGateway to, ThinFormat format, String more) throws SQLException {
    // The driver sends the server its properties, and none of the URL's.
    String url = "jdbc:avatica:remote:url=%s;serialization=%s".formatted(to.url(), format);
    return new Driver().connect(url, ConnectStringParser.parse(more));
  }

  static void run(Connection connection, String... commands) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : commands) {
        statement.execute(sql);
      }
    }
  }

  static List<String> query(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return column(statement.executeQuery(sql), 1);
    }
  }

  private static List<String> column(ResultSet rows, int column) throws SQLException {
    List<String> values = new ArrayList<>();
    while (rows.next()) {
      values.add(rows.getString(column));
    }
    return values;
  }

  @ParameterizedTest
  @EnumSource
  void everyTypeGoesInAsAParameterAndComesBack(ThinFormat format) throws SQLException {
    List<Object> values =
        List.of(
            1,
            true,
            (byte) -7,
            (short) 300,
            1L << 60,
            new BigDecimal("12345678901234567890.25"),
            1.5f,
            -2.25e10,
            "ab",
            "Zoë 東京",
            new byte[] {0, -1, 2},
            Date.valueOf("1969-07-20"),
            Time.valueOf("20:17:40"),
            Timestamp.valueOf("1969-07-20 20:17:40.123"),
            7);
    try (Connection connection = connect(format, "AutoCommit=true")) {
      run(
          connection,
          "CREATE TABLE every (k INTEGER PRIMARY KEY, a BOOLEAN, b TINYINT, c SMALLINT, d BIGINT,"
              + " e DECIMAL(30, 2), f FLOAT, g DOUBLE, h CHAR(2), i VARCHAR, j VARBINARY, l DATE,"
              + " m TIME, n TIMESTAMP, o UNSIGNED_INT)",
          "UPSERT INTO every (k) VALUES (2)");
      PreparedStatement upsert =
          connection.prepareStatement("UPSERT INTO every VALUES (?" + ", ?".repeat(14) + ")");
      assertThat(upsert.getParameterMetaData().getParameterType(6)).isEqualTo(Types.DECIMAL);
      for (int i = 0; i < values.size(); i++) {
        upsert.setObject(i + 1, values.get(i));
      }
      assertThat(upsert.executeUpdate()).isEqualTo(1);

      PreparedStatement select =
          connection.prepareStatement("SELECT * FROM every WHERE k >= ? LIMIT ?");
      assertThat(select.getMetaData().getColumnCount()).isEqualTo(values.size());
      select.setInt(1, 1);
      select.setInt(2, 5);
      ResultSet rows = select.executeQuery();
      assertThat(rows.next()).isTrue();
      for (int i = 0; i < values.size(); i++) {
        Object value = values.get(i);
        if (value instanceof Number) {
          assertThat(rows.getBigDecimal(i + 1)).isEqualByComparingTo(value.toString());
        } else {
          assertThat(rows.getObject(i + 1)).isEqualTo(value);
        }
      }
      assertThat(rows.getString(14)).isEqualTo("1969-07-20 20:17:40.123");
      assertThat(rows.next()).isTrue();
      for (int i = 2; i <= values.size(); i++) {
        assertThat(rows.getObject(i)).isNull();
      }
      assertThat(query(connection, "SELECT 'it'")).containsExactly("it");
      assertThat(query(connection, "SELECT NULL")).containsOnlyNulls();
      ResultSet third = connection.createStatement().executeQuery("SELECT e / 3 FROM every");
      assertThat(third.next()).isTrue();
      assertThat(third.getBigDecimal(1).toString()).startsWith("4115226300411522630.08");
    }
  }

  @ParameterizedTest
  @EnumSource
  void arraysGoBothWays(ThinFormat format) throws SQLException {
    try (Connection connection = connect(format, "AutoCommit=true")) {
      run(
          connection,
          "CREATE TABLE lists (k INTEGER PRIMARY KEY, n INTEGER[], s VARCHAR[], d DOUBLE[])");
      PreparedStatement upsert =
          connection.prepareStatement("UPSERT INTO lists VALUES (1, ?, ?, ?)");
      // Python's driver knows an array by Phoenix's number for its type.
      assertThat(upsert.getParameterMetaData().getParameterType(1)).isEqualTo(3004);
      upsert.setArray(1, connection.createArrayOf("INTEGER", new Object[] {3, 4}));
      upsert.setArray(2, connection.createArrayOf("VARCHAR", new Object[] {"a", null, "c"}));
      upsert.setArray(3, connection.createArrayOf("DOUBLE", new Object[] {0.5}));
      upsert.execute();

      PreparedStatement select =
          connection.prepareStatement("SELECT n, s, d FROM lists WHERE k = ANY(?)");
      select.setArray(1, connection.createArrayOf("INTEGER", new Object[] {1, 9}));
      ResultSet rows = select.executeQuery();
      assertThat(rows.next()).isTrue();
      assertThat(rows.getArray(1).getBaseType()).isEqualTo(Types.INTEGER);
      assertThat(rows.getObject(1)).hasToString("[3, 4]");
      assertThat(rows.getObject(2)).hasToString("[a, null, c]");
      assertThat(rows.getObject(3)).hasToString("[0.5]");
    }
  }

  @ParameterizedTest
  @EnumSource
  void batchesWaitForTheCommitAndResultsComeInFrames(ThinFormat format) throws SQLException {
    try (Connection writer = connect(format, "");
        Connection reader = connect(format, "")) {
      run(writer, "CREATE TABLE many (k INTEGER PRIMARY KEY, v VARCHAR)");
      PreparedStatement upsert = writer.prepareStatement("UPSERT INTO many VALUES (?, ?)");
      for (int i = 0; i < 2500; i++) {
        upsert.setInt(1, i);
        upsert.setString(2, i % 2 == 0 ? null : "x".repeat(2000));
        upsert.addBatch();
      }
      assertThat(upsert.executeBatch()).hasSize(2500).containsOnly(1);
      assertThat(query(reader, "SELECT k FROM many")).isEmpty();
      writer.commit();
      assertThat(query(reader, "SELECT k, v FROM many"))
          .isEqualTo(IntStream.range(0, 2500).mapToObj(Integer::toString).toList());

      Statement statement = writer.createStatement();
      statement.addBatch("DELETE FROM many WHERE k < 10");
      statement.addBatch("UPSERT INTO many VALUES (-1, 'x')");
      assertThat(statement.executeBatch()).containsExactly(10, 1);
      writer.rollback();
      statement.setMaxRows(2);
      assertThat(column(statement.executeQuery("SELECT k FROM many"), 1)).containsExactly("0", "1");

      writer.setAutoCommit(true);
      assertThat(statement.executeUpdate("DELETE FROM many WHERE k > 0")).isEqualTo(2499);
      assertThat(query(reader, "SELECT k FROM many")).containsExactly("0");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aConnectionHasItsTenantAndItsTime(ThinFormat format) throws SQLException {
    try (Connection global = connect(format, "AutoCommit=true");
        Connection tenant = connect(format, "TenantId=acme");
        Connection early = connect(format, "CurrentSCN=1000")) {
      run(
          global,
          "CREATE TABLE shared (t VARCHAR NOT NULL, k INTEGER NOT NULL CONSTRAINT pk PRIMARY KEY"
              + " (t, k)) MULTI_TENANT = true",
          "UPSERT INTO shared VALUES ('acme', 1)",
          "UPSERT INTO shared VALUES ('other', 2)");
      assertThat(query(global, "SELECT k FROM shared")).containsExactly("1", "2");
      assertThat(query(tenant, "SELECT k FROM shared")).containsExactly("1");
      assertThat(query(early, "SELECT k FROM shared")).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void toolsCanListWhatThereIs(ThinFormat format) throws SQLException {
    try (Connection connection = connect(format, "")) {
      run(connection, "CREATE TABLE listed (k INTEGER PRIMARY KEY, v VARCHAR)");
      DatabaseMetaData database = connection.getMetaData();
      assertThat(
              column(database.getTables(null, format.name(), "LISTE%", new String[] {"TABLE"}), 3))
          .containsExactly("LISTED");
      assertThat(column(database.getColumns(null, format.name(), "LISTED", null), 4))
          .containsExactly("K", "V");
      assertThat(column(database.getSchemas(), 1)).contains(format.name());
      assertThat(column(database.getTableTypes(), 1)).contains("VIEW");
      assertThat(column(database.getTypeInfo(), 1)).contains("VARCHAR");
      assertThat(database.getCatalogs().getMetaData().getColumnName(1)).isEqualTo("TABLE_CAT");
      assertThat(database.getDefaultTransactionIsolation())
          .isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aFailureHasItsStateAndCode(ThinFormat format) throws SQLException {
    try (Connection connection = connect(format, "")) {
      assertThatThrownBy(() -> run(connection, "SELECT nothing FROM SYSTEM.CATALOG"))
          .hasMessageContaining("ERROR 504 (42703): ")
          .isInstanceOfSatisfying(
              SQLException.class,
              failure -> {
                assertThat(failure.getSQLState()).isEqualTo("42703");
                assertThat(failure.getErrorCode()).isEqualTo(504);
              });
      assertThatThrownBy(() -> connection.prepareStatement("SELECT 1 + ?").executeQuery())
          .hasMessageContaining("(INT05)");
    }
  }
}
