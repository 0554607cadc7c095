package basalt.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a program that was written for Phoenix asks of a driver. */
class PhoenixProgramsTest {
  @TempDir Path folder;

  private Connection connect(Map<String, String> settings) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(settings);
    Connection connection = DriverManager.getConnection("jdbc:basalt:file:" + folder, properties);
    connection.setAutoCommit(true);
    connection
        .createStatement()
        .execute(
            "CREATE TABLE t (k INTEGER PRIMARY KEY, s VARCHAR, b VARBINARY, a BIGINT[], seen"
                + " TIMESTAMP)");
    return connection;
  }

  private static ResultSet first(Connection connection, String query) throws SQLException {
    ResultSet rows = connection.createStatement().executeQuery(query);
    assertThat(rows.next()).isTrue();
    return rows;
  }

  @Test
  void streamsAndArraysAreParameters() throws SQLException {
    try (Connection connection = connect(Map.of());
        PreparedStatement upsert =
            connection.prepareStatement("UPSERT INTO t VALUES (1, ?, ?, ?)")) {
      upsert.setCharacterStream(1, new StringReader("text and more"), 4);
      upsert.setBinaryStream(2, new ByteArrayInputStream(new byte[] {0, 1}));
      upsert.setArray(3, connection.createArrayOf("INTEGER", new Object[] {7, 8}));
      upsert.execute();
      ResultSet row = first(connection, "SELECT * FROM t");
      assertThat(row.getString("s")).isEqualTo("text");
      assertThat(row.getBytes("b")).containsExactly(0, 1);
      assertThat((long[]) row.getArray("a").getArray()).containsExactly(7, 8);
      assertThatThrownBy(() -> upsert.setCharacterStream(1, new StringReader("ab"), 3))
          .hasMessageContaining("ended after 2");
    }
  }

  @Test
  void aParameterHasTheTypeOfItsPlace() throws SQLException {
    try (Connection connection = connect(Map.of())) {
      assertThat(types(connection, "UPSERT INTO t (seen, k, a) VALUES (?, ?, ?)"))
          .containsExactly(Types.TIMESTAMP, Types.INTEGER, Types.ARRAY);
      assertThat(
              types(connection, "SELECT ? FROM t WHERE k IN (?) AND ? < seen AND s LIKE ? LIMIT ?"))
          .containsExactly(
              Types.OTHER, Types.INTEGER, Types.TIMESTAMP, Types.VARCHAR, Types.INTEGER);
    }
  }

  private static List<Integer> types(Connection connection, String sql) throws SQLException {
    ParameterMetaData parameters = connection.prepareStatement(sql).getParameterMetaData();
    List<Integer> types = new ArrayList<>();
    for (int i = 1; i <= parameters.getParameterCount(); i++) {
      types.add(parameters.getParameterType(i));
    }
    return types;
  }

  @Test
  void withDisplacementATimeIsStoredAsItsZoneShowsIt() throws SQLException {
    Calendar shanghai = Calendar.getInstance(TimeZone.getTimeZone("Asia/Shanghai"));
    Timestamp time = Timestamp.from(Instant.parse("2024-05-01T02:04:00.000000007Z"));
    try (Connection connection = connect(Map.of(Displacement.PROPERTY, "true"));
        PreparedStatement upsert =
            connection.prepareStatement("UPSERT INTO t (k, seen) VALUES (1, ?)")) {
      upsert.setTimestamp(1, time, shanghai);
      upsert.execute();
      ResultSet row = first(connection, "SELECT seen FROM t");
      assertThat(row.getString(1)).isEqualTo("2024-05-01 10:04:00.000000007");
      assertThat(row.getTimestamp(1, shanghai)).isEqualTo(time);
    }
  }

  @Test
  void aFailureHasPhoenixsCode() throws SQLException {
    try (Connection connection = connect(Map.of())) {
      assertThatThrownBy(() -> first(connection, "SELECT z FROM t"))
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getErrorCode()).isEqualTo(504))
          .hasMessage("ERROR 504 (42703): There is no column Z.");
    }
  }

  @Test
  void aLabelThatFitsExactlyComesFirst() throws SQLException {
    try (Connection connection = connect(Map.of())) {
      ResultSet row = first(connection, "SELECT 1 \"N\", 2 \"n\"");
      assertThat(List.of(row.getInt("N"), row.getInt("n"))).containsExactly(1, 2);
    }
  }
}
