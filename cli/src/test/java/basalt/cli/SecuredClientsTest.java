package basalt.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.TableName;
import basalt.api.access.Scope;
import basalt.client.Basalt;
import basalt.shell.Shell;
import basalt.wire.security.KeyFile;
import basalt.wire.security.Login;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands, the shell, JDBC and HTTP on a server that {@code basalt secure} has set up. */
class SecuredClientsTest {
  private static SecuredNode node;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    node = new SecuredNode(folder);
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  private static String user(int status, String caller, String... words) {
    return Commands.execute(
        status,
        Stream.of(
                List.of("user"),
                List.of(words),
                List.of(
                    "--connect", node.server.name().address(), "--login", node.loginFile(caller)))
            .flatMap(List::stream)
            .toArray());
  }

  private static Connection jdbc(Properties login) throws SQLException {
    Connection connection =
        DriverManager.getConnection("jdbc:basalt://localhost:" + node.gateway.port(), login);
    connection.setAutoCommit(true);
    return connection;
  }

  private static Connection jdbc(String user) throws SQLException {
    return jdbc(node.properties("login", node.loginFile(user).toString()));
  }

  /** Returns the rows, or the SQLState of the failure. */
  private static String ask(Connection connection, String sql) {
    try (Statement statement = connection.createStatement()) {
      List<String> values = new ArrayList<>();
      if (statement.execute(sql)) {
        ResultSet rows = statement.getResultSet();
        while (rows.next()) {
          for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
            values.add(rows.getString(i));
          }
        }
      }
      return values.toString();
    } catch (SQLException e) {
      return e.getSQLState();
    }
  }

  private static String shell(String user, String script) throws IOException {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text, true);
    try (Database database =
        Basalt.connect(Login.read(node.loginFile(user)), node.server.name().address())) {
      new Shell(database, new Shell.Output(out, out, false, false, ""))
          .run(new BufferedReader(new StringReader(script)));
    }
    return text.toString();
  }

  @Test
  void theKeysArePrivateAndAreNotMadeTwice() throws IOException {
    try (Stream<Path> files = Files.walk(node.keys)) {
      assertThat(files)
          .hasSize(9)
          .allSatisfy(
              file ->
                  assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                      .endsWith("------"));
    }
    assertThat(Commands.execute(2, "secure", node.keys)).contains("already");
    assertThat(Commands.execute(2, "secure", node.keys, "--user", "eve")).contains("already");
    assertThat(Commands.execute(2, "secure", node.keys, "--user", "basalt-node"))
        .contains("cannot name");
    assertThat(Commands.execute(2, "secure", node.keys, "--hosts", "a;b"))
        .contains("not a host's name");
    Commands.execute(0, "secure", node.keys, "--hosts", "db1.example,10.0.0.11");
    assertThat(KeyFile.read(node.keys.resolve("node.pem")).chain().get(0).toString())
        .contains("db1.example", "10.0.0.11", "localhost");
  }

  @Test
  void aPasswordOrATokenOpensHttpAndJdbc() throws Exception {
    setPassword("bob", "correct horse");
    String token = user(0, "admin", "token", "bob").strip();
    user(0, "admin", "groups", "bob", "staff", "sales");
    assertThat(user(0, "admin", "list")).contains("bob password token @staff @sales");
    assertThat(user(1, "eve", "token", "admin")).contains("Insufficient permissions");

    List<Properties> logins =
        List.of(
            node.properties("user", "bob", "password", "correct horse"),
            node.properties("token", token));
    for (Properties login : logins) {
      assertThat(statusOfMetrics(login)).isEqualTo(200);
      try (Connection bob = jdbc(login)) {
        assertThat(ask(bob, "SELECT 1")).isEqualTo("[1]");
      }
    }
    user(0, "admin", "drop", "bob");
    for (Properties login : logins) {
      assertThat(statusOfMetrics(login)).isEqualTo(401);
      assertThatThrownBy(() -> jdbc(login))
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("28000"));
    }
    assertThatThrownBy(() -> jdbc(new Properties())).hasMessageContaining("without TLS");
  }

  @Test
  void plainHttpIsToldToUseTlsAndGetsNothing() throws Exception {
    String url = node.gateway.url("localhost");
    for (String path : List.of("/", "/health/live", "/metrics", "/console/sign-in.js")) {
      HttpResponse<String> response =
          HttpClient.newHttpClient()
              .send(
                  HttpRequest.newBuilder(URI.create(url.replace("https:", "http:") + path)).build(),
                  HttpResponse.BodyHandlers.ofString());
      assertThat(response.statusCode()).isEqualTo(path.equals("/") ? 307 : 400);
      assertThat(response.headers().firstValue("Location").orElse(""))
          .isEqualTo(path.equals("/") ? url + "/" : "");
      assertThat(response.body()).contains("Use https");
    }
  }

  private static int statusOfMetrics(Properties properties)
      throws IOException, InterruptedException {
    Login login = Login.of(properties);
    return HttpClient.newBuilder()
        .sslContext(login.tls().orElseThrow())
        .build()
        .send(
            HttpRequest.newBuilder(URI.create(node.gateway.url("localhost") + "/metrics"))
                .header("Authorization", login.authorization().orElseThrow())
                .build(),
            HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }

  @Test
  void theManualsShellCommandsRun() throws IOException {
    String script =
        Pattern.compile("(?s)```ruby\n(.*?)```")
            .matcher(Files.readString(Path.of("../docs/security.md")))
            .results()
            .map(block -> block.group(1))
            .collect(Collectors.joining());
    assertThat(shell("admin", "create_namespace 'shop'; create 'people', 'info', 'pay'\n" + script))
        .doesNotContain("ERROR")
        .contains(
            "default,people,info,city: [Permission: actions=READ]",
            "THROTTLE_TYPE => WRITE_SIZE, LIMIT => 10485760B/min");
  }

  @Test
  void theShellGrantsAndRevokes() throws IOException {
    shell(
        "admin",
        "create 's', 'f'; put 's', 'r', 'f:a', 'shown'; put 's', 'r', 'f:b', 'hush'; grant 'eve',"
            + " 'RW', 's', 'f', 'a'; grant 'eve', 'R', 's', 'f', 'a'");
    assertThat(shell("eve", "whoami; scan 's'; put 's', 'r', 'f:a', 'x'"))
        .contains("eve (auth:TLS)", "shown", "It takes WRITE")
        .doesNotContain("hush");
    assertThat(shell("eve", "user_permission 's'")).contains("It takes ADMIN on table s");
    shell("admin", "revoke 'eve', 's', 'f', 'a'");
    assertThat(shell("eve", "scan 's'")).contains("Insufficient permissions");
    assertThat(shell("admin", "set_quota TYPE => THROTTLE, USER => 'eve', LIMIT => '10 a second'"))
        .contains("such as '10req/sec'");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void sqlOnSomeColumnsGivesTheFullAnswerOrADenial(int buckets) throws SQLException {
    TableName name = TableName.of("P" + buckets);
    try (Connection admin = jdbc("admin");
        Connection eve = jdbc("eve")) {
      for (String sql :
          List.of(
              "CREATE TABLE %s (k INTEGER PRIMARY KEY, a INTEGER, b INTEGER, x.c INTEGER, x.d"
                  + " INTEGER)"
                  + (buckets > 0 ? " SALT_BUCKETS = 2" : ""),
              "UPSERT INTO %s VALUES (1, 10, 11, 12, 13)",
              "UPSERT INTO %s (k, b) VALUES (2, 21)",
              "UPSERT INTO %s (k) VALUES (3)",
              "CREATE INDEX wide ON %s (a) INCLUDE (b)",
              "CREATE INDEX narrow ON %s (c)")) {
        assertThat(ask(admin, sql.formatted(name))).as(sql).isEqualTo("[]");
      }
      // Another client's row, with no marker and only a forbidden cell.
      node.inside
          .table(name)
          .write(
              Mutation.put(Bytes.wrap(new byte[] {-128, 0, 0, 4}))
                  .value("0", "B", Bytes.wrap(new byte[] {-128, 0, 0, 41})));
      assertThat(ask(eve, "SELECT k FROM " + name)).isEqualTo("42501");
      node.grantEve("RW", Scope.of(name, Bytes.of("0"), Bytes.of("A")));
      node.grantEve("R", Scope.of(name, Bytes.of("X"), Bytes.of("C")));

      for (String sql :
          List.of(
              "SELECT k, a, c FROM %s ORDER BY k",
              "SELECT COUNT(*), SUM(a) FROM %s",
              "SELECT k, c FROM %s WHERE k IN (2, 4, 5) ORDER BY k",
              "SELECT k FROM %s WHERE a = 10",
              "SELECT a FROM %s WHERE c = 12",
              "SELECT /*+ NO_INDEX */ k FROM %s WHERE a IS NULL ORDER BY k",
              "SELECT /*+ NO_PUSHDOWN */ k, a FROM %s ORDER BY k",
              "SELECT l.k, r.c FROM %1$s l JOIN %1$s r ON l.k = r.k ORDER BY 1")) {
        assertThat(ask(eve, sql.formatted(name)))
            .as(sql)
            .startsWith("[")
            .isEqualTo(ask(admin, sql.formatted(name)));
      }
      assertThat(ask(eve, "EXPLAIN SELECT a FROM %s WHERE c = 12".formatted(name)))
          .contains("NARROW");
      for (String sql :
          List.of(
              "SELECT * FROM %s",
              "SELECT b FROM %s WHERE k = 1",
              "SELECT k FROM %s WHERE b = 11",
              "SELECT MAX(d) FROM %s",
              "SELECT k FROM %s ORDER BY b LIMIT 1",
              "SELECT COUNT(*) FROM %s GROUP BY b",
              "SELECT b FROM %s WHERE c = 12",
              "SELECT /*+ NO_PUSHDOWN */ b FROM %s",
              "SELECT k FROM %1$s WHERE a IN (SELECT b FROM %1$s)",
              "UPSERT INTO %s (k, c) VALUES (1, 0)",
              "UPSERT INTO %1$s (k, a) SELECT k, b FROM %1$s",
              "UPSERT INTO %s (k, a) VALUES (1, 0) ON DUPLICATE KEY UPDATE a = b",
              "DELETE FROM %s WHERE k = 1",
              "ALTER TABLE %s ADD e INTEGER",
              "DROP TABLE %s")) {
        assertThat(ask(eve, sql.formatted(name))).as(sql).isEqualTo("42501");
      }
      for (String sql :
          List.of(
              "UPSERT INTO %s (k, a) VALUES (5, 50)",
              "UPSERT INTO %s (k, a) VALUES (2, NULL)",
              "UPSERT INTO %s (k, a) VALUES (1, 0) ON DUPLICATE KEY UPDATE a = a + c",
              "UPSERT INTO %s (k, a) VALUES (3, 0) ON DUPLICATE KEY UPDATE a = 30")) {
        assertThat(ask(eve, sql.formatted(name))).as(sql).isEqualTo("[]");
      }
      assertThat(ask(admin, "SELECT a, b FROM %s ORDER BY k".formatted(name)))
          .isEqualTo("[22, 11, null, 21, 30, null, null, 41, 50, null]");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"password", "token"})
  void aJdbcConnectionEndsWithTheSecretThatOpenedIt(String kind) throws SQLException {
    String token = user(0, "admin", "token", "cy").strip();
    setPassword("cy", "first secret");
    try (Connection byPassword = jdbc(node.properties("user", "cy", "password", "first secret"));
        Connection byToken = jdbc(node.properties("token", token))) {
      Connection ended = kind.equals("token") ? byToken : byPassword;
      assertThat(ask(ended, "SELECT 1")).isEqualTo("[1]");
      if (kind.equals("token")) {
        user(0, "admin", "token", "cy");
      } else {
        setPassword("cy", "second secret");
      }

      assertThat(ask(ended, "SELECT 1")).isEqualTo("28000");
      assertThat(ended.isClosed()).isTrue();
      assertThat(ask(kind.equals("token") ? byPassword : byToken, "SELECT 1")).isEqualTo("[1]");
    }
  }

  @Test
  void aToolThatCommitsOnlyWhereTheDriverSaysSoLosesNoRow() throws SQLException {
    try (Connection admin = jdbc("admin")) {
      ask(admin, "CREATE TABLE kept (k INTEGER PRIMARY KEY)");
      admin.setAutoCommit(false);
      ask(admin, "UPSERT INTO kept VALUES (1)");
      if (admin.getMetaData().supportsTransactions()) {
        admin.commit();
      }
      assertThat(ask(admin, "SELECT k FROM kept")).isEqualTo("[1]");
    }
  }

  private static void setPassword(String user, String password) {
    InputStream terminal = System.in;
    System.setIn(new ByteArrayInputStream((password + "\n").getBytes(UTF_8)));
    try {
      user(0, "admin", "password", user);
    } finally {
      System.setIn(terminal);
    }
  }
}
