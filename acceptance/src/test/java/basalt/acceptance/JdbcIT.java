package basalt.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import basalt.bench.peer.Checkout;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The driver's jar, with a server and with a folder. */
@ParameterizedClass
@ValueSource(booleans = {true, false})
class JdbcIT {
  static final Path JAR = Checkout.file("driver/target/basalt-driver.jar");
  static final String ENDLESS =
      "SELECT COUNT(*) FROM t a, t b, t c, t d WHERE a.k + b.k + c.k + d.k < 0";

  @TempDir static Path folder;
  private static Node node;
  private static Driver driver;
  private static int schemas;

  private final String url;
  private Connection connection;
  private Statement statement;

  JdbcIT(boolean isRemote) {
    url =
        isRemote
            ? "jdbc:basalt://localhost:" + node.ports().auxiliary()
            : "jdbc:basalt:file:" + folder;
  }

  @BeforeAll
  static void start() throws IOException {
    node = new Node();
    driver = loadDriver();
  }

  static Driver loadDriver() throws IOException {
    ClassLoader loader =
        new URLClassLoader(new URL[] {JAR.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
    return ServiceLoader.load(Driver.class, loader).findFirst().orElseThrow();
  }

  @AfterAll
  static void stop() throws IOException {
    node.close();
  }

  @BeforeEach
  void connect() throws SQLException {
    connection = driver.connect(url, new Properties());
    connection.setSchema("S" + ++schemas);
    statement = connection.createStatement();
    statement.execute("CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR(10))");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  private void load(int rows) throws SQLException {
    try (PreparedStatement upsert = connection.prepareStatement("UPSERT INTO t VALUES (?, ?)")) {
      for (int k = 0; k < rows; k++) {
        upsert.setInt(1, k);
        upsert.setString(2, k % 3 == 0 ? null : "v" + k);
        upsert.addBatch();
      }
      assertThat(upsert.executeBatch()).hasSize(rows).containsOnly(1);
    }
    connection.commit();
  }

  private static List<String> column(ResultSet rows, String label) throws SQLException {
    List<String> values = new ArrayList<>();
    while (rows.next()) {
      values.add(rows.getString(label));
    }
    return values;
  }

  private static String stateOf(ThrowingCallable call) {
    return catchThrowableOfType(SQLException.class, call).getSQLState();
  }

  @Test
  void everyTypeGoesInAndComesOutAsItsJavaClass() throws SQLException {
    Timestamp moment = Timestamp.from(Instant.parse("1969-12-31T23:59:59.123456789Z"));
    Map<String, Object> values = new LinkedHashMap<>();
    values.put("BOOLEAN", true);
    values.put("TINYINT", (byte) -5);
    values.put("UNSIGNED_SMALLINT", (short) 300);
    values.put("UNSIGNED_INT", 70_000);
    values.put("BIGINT", Long.MIN_VALUE);
    values.put("DECIMAL", new BigDecimal("1234567890123456789012345.678"));
    values.put("FLOAT", 0.1f);
    values.put("DOUBLE", 1e300);
    values.put("CHAR(4)", "ab");
    values.put("VARCHAR", "'); DROP TABLE t; -- é");
    values.put("VARBINARY", new byte[] {0, -1});
    values.put("DATE", new java.sql.Date(1_700_000_000_123L));
    values.put("TIME", new java.sql.Time(-5));
    values.put("TIMESTAMP", moment);
    connection.setAutoCommit(true);
    for (Map.Entry<String, Object> entry : values.entrySet()) {
      statement.execute("ALTER TABLE t ADD x " + entry.getKey());
      try (PreparedStatement upsert =
              connection.prepareStatement("UPSERT INTO t (k, x) VALUES (1, ?)");
          PreparedStatement query = connection.prepareStatement("SELECT x, v FROM t WHERE x = ?")) {
        upsert.setObject(1, entry.getValue());
        assertThat(upsert.executeUpdate()).isOne();
        assertThat(query.getMetaData().getColumnClassName(1))
            .isEqualTo(entry.getValue().getClass().getName());
        query.setObject(1, entry.getValue());
        ResultSet rows = query.executeQuery();
        assertThat(rows.next()).as(entry.getKey()).isTrue();
        assertThat(rows.getObject(1)).isEqualTo(entry.getValue());
        assertThat(rows.wasNull()).isFalse();
        assertThat(rows.getInt("v")).isZero();
        assertThat(rows.wasNull()).isTrue();
      }
      statement.execute("ALTER TABLE t DROP COLUMN x");
    }
  }

  @Test
  void gettersConvertButNeverWrapAround() throws SQLException {
    ResultSet rows = statement.executeQuery("SELECT 300, '12', TIMESTAMP '2024-02-29 01:02:03'");
    assertThat(stateOf(() -> rows.getInt(1))).isEqualTo("24015");
    rows.next();
    assertThat(rows.getString(1)).isEqualTo("300");
    assertThat(stateOf(() -> rows.getByte(1))).isEqualTo("22003");
    assertThat(rows.getLong(2)).isEqualTo(12);
    assertThat(rows.getString(3)).isEqualTo("2024-02-29 01:02:03.000");
    assertThat(rows.getObject(3, LocalDateTime.class))
        .isEqualTo(LocalDateTime.of(2024, 2, 29, 1, 2, 3));
  }

  @Test
  void resultsComeInPagesAndSeveralMayBeOpen() throws SQLException {
    load(50_000);
    statement.setFetchSize(7);
    ResultSet slow = statement.executeQuery("SELECT k FROM t WHERE k < 100");
    try (Statement other = connection.createStatement()) {
      for (int i = 0; i < 300; i++) {
        other.setFetchSize(1);
        assertThat(other.executeQuery("SELECT k FROM t LIMIT 5").next()).isTrue();
      }
      other.setFetchSize(0);
      assertThat(column(other.executeQuery("SELECT v FROM t"), "V")).hasSize(50_000);
      other.setMaxRows(3);
      assertThat(column(other.executeQuery("SELECT k FROM t"), "K")).containsExactly("0", "1", "2");
    }
    assertThat(column(slow, "K")).hasSize(100).endsWith("99");
  }

  @Test
  void closingWithUncommittedRowsThrows() throws SQLException {
    assertThat(connection.getAutoCommit()).isFalse();
    statement.executeUpdate("UPSERT INTO t VALUES (1, 'a')");
    connection.setAutoCommit(true);
    connection.setAutoCommit(false);
    statement.executeUpdate("UPSERT INTO t VALUES (2, 'b')");
    assertThat(stateOf(connection::close)).isEqualTo("25000");
    assertThat(connection.isClosed()).isTrue();
    assertThat(stateOf(connection::createStatement)).startsWith("08");
    try (Connection again = driver.connect(url, new Properties())) {
      assertThat(
              column(again.createStatement().executeQuery("SELECT v FROM S" + schemas + ".t"), "V"))
          .containsExactly("a");
    }
  }

  @Test
  void failuresHaveTheirStatesAndChangeNothing() throws SQLException {
    connection.setAutoCommit(true);
    assertThat(stateOf(() -> statement.execute("SELECT * FROM missing"))).isEqualTo("42M03");
    assertThat(stateOf(() -> statement.executeQuery("UPSERT INTO t VALUES (1, 'a')")))
        .isEqualTo("XCL03");
    assertThat(stateOf(() -> connection.prepareStatement("SELECT ?").executeQuery()))
        .isEqualTo("INT05");
    assertThat(stateOf(() -> connection.setTransactionIsolation(3))).isEqualTo("0A000");
    assertThat(stateOf(connection::setSavepoint)).isEqualTo("25P01");
    statement.execute("CREATE TABLE blobs (k INTEGER PRIMARY KEY, v VARBINARY)");
    PreparedStatement oversized = connection.prepareStatement("UPSERT INTO blobs VALUES (1, ?)");
    oversized.setBytes(1, new byte[11 << 20]);
    assertThat(stateOf(oversized::executeUpdate)).isEqualTo("54000");
    assertThat(
            stateOf(
                () ->
                    driver.connect(
                        "jdbc:basalt://localhost:" + node.ports().rpc(), new Properties())))
        .isEqualTo("08006");
    connection.setReadOnly(true);
    assertThat(stateOf(() -> statement.execute("DELETE FROM t"))).isEqualTo("25502");
    connection.setReadOnly(false);

    statement.addBatch("UPSERT INTO t VALUES (2, 'fits')");
    statement.addBatch("UPSERT INTO t VALUES (3, 'is far too long')");
    BatchUpdateException failure =
        catchThrowableOfType(BatchUpdateException.class, statement::executeBatch);
    assertThat(failure.getUpdateCounts()).containsExactly(1);
    assertThat(failure.getSQLState()).isEqualTo("22003");
    assertThat(column(statement.executeQuery("SELECT k FROM t"), "K")).containsExactly("2");
  }

  @Test
  void aStatementEndsAtItsTimeoutOrWhenCancelled() throws SQLException {
    load(1000);
    statement.setQueryTimeout(1);
    assertThatThrownBy(() -> statement.executeQuery(ENDLESS))
        .isInstanceOf(SQLTimeoutException.class);

    statement.setQueryTimeout(0);
    CompletableFuture<String> state =
        CompletableFuture.supplyAsync(() -> stateOf(() -> statement.executeQuery(ENDLESS)));
    while (state.copy().completeOnTimeout("", 200, TimeUnit.MILLISECONDS).join().isEmpty()) {
      statement.cancel();
    }
    assertThat(state.join()).isEqualTo("57014");
    assertThat(column(statement.executeQuery("SELECT COUNT(*) n FROM t"), "N"))
        .containsExactly("1000");
  }

  @Test
  void theOptionalCallsOfFrameworksWork() throws Exception {
    connection.setAutoCommit(true);
    statement.setEscapeProcessing(false);
    statement.setPoolable(true);
    assertThat(
            statement.executeUpdate(
                "UPSERT INTO t VALUES (1, 'a')", Statement.RETURN_GENERATED_KEYS))
        .isOne();
    assertThat(statement.getGeneratedKeys().next()).isFalse();
    try (PreparedStatement query =
        connection.prepareStatement("SELECT k FROM t WHERE k = ? AND v = ?")) {
      query.setObject(1, "1", JDBCType.INTEGER);
      query.setObject(2, new StringBuilder("a"));
      ResultSet rows = query.executeQuery();
      assertThat(rows.next()).isTrue();
      assertThat(rows.getObject(1, int.class)).isOne();
      assertThat(rows.getObject(1, Number.class)).isEqualTo(1);
    }
    for (Method question : DatabaseMetaData.class.getDeclaredMethods()) {
      if (question.getReturnType() == boolean.class) {
        assertThat(
                question.invoke(
                    connection.getMetaData(),
                    Collections.nCopies(question.getParameterCount(), 1).toArray()))
            .isNotNull();
      }
    }
  }

  @Test
  void metadataListsWhatThereIs() throws SQLException {
    String schema = connection.getSchema();
    statement.execute("CREATE INDEX x ON t (v DESC)");
    statement.execute("CREATE VIEW w AS SELECT * FROM t WHERE v = 'a'");
    DatabaseMetaData database = connection.getMetaData();
    assertThat(database.getDatabaseProductName()).isEqualTo("Basalt");
    assertThat(column(database.getSchemas(), "TABLE_SCHEM")).contains(schema);
    assertThat(column(database.getTables(null, schema, "%", null), "TABLE_TYPE"))
        .containsExactly("INDEX", "TABLE", "VIEW");
    assertThat(column(database.getTables(null, schema, null, new String[] {"VIEW"}), "TABLE_NAME"))
        .containsExactly("W");
    assertThat(column(database.getTables(null, "", "T", null), "TABLE_NAME")).isEmpty();
    assertThat(column(database.getColumns(null, schema, "T", null), "IS_NULLABLE"))
        .containsExactly("NO", "YES");
    assertThat(column(database.getColumns(null, schema, "T", "V"), "DATA_TYPE"))
        .containsExactly("" + Types.VARCHAR);
    assertThat(column(database.getPrimaryKeys(null, schema, "T"), "COLUMN_NAME"))
        .containsExactly("K");
    assertThat(column(database.getIndexInfo(null, schema, "T", false, true), "ASC_OR_DESC"))
        .containsExactly("D");
    assertThat(column(database.getTypeInfo(), "TYPE_NAME")).contains("UNSIGNED_LONG");
    assertThat(database.getImportedKeys(null, schema, "T").next()).isFalse();
  }

  @Test
  void sqlLineBrowses() throws Exception {
    connection.close();
    Path script = Files.createTempFile(folder.getParent(), "", ".sql");
    Files.write(
        script,
        List.of(
            "CREATE TABLE browsed (id INTEGER PRIMARY KEY, name VARCHAR);",
            "CREATE INDEX by_name ON browsed (name);",
            "UPSERT INTO browsed VALUES (1, 'fo' || 'und');",
            "!tables",
            "!columns browsed",
            "!primarykeys browsed",
            "!indexes browsed",
            "!typeinfo",
            "!dbinfo",
            "SELECT * FROM browsed;",
            "!quit"));
    Path sqlLine =
        Path.of(sqlline.SqlLine.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Program ended =
        Program.run(
            new ProcessBuilder(
                Checkout.jdkTool("java"),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                JAR + File.pathSeparator + sqlLine,
                "sqlline.SqlLine",
                "-u",
                url,
                "-n",
                "",
                "-p",
                "",
                "--outputformat=csv",
                "--historyfile=" + script + ".history",
                "--run=" + script));
    assertThat(ended.output())
        .contains("'BROWSED','TABLE'", "'BROWSED','NAME'", "'BY_NAME'", "'1','found'")
        .doesNotContain("Error", "Exception");
    assertThat(ended.exitCode()).isZero();
  }
}
