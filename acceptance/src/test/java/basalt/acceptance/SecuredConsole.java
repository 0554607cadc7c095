package basalt.acceptance;

import static basalt.acceptance.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.Database;
import basalt.api.TableName;
import basalt.api.access.Action;
import basalt.api.access.Grant;
import basalt.api.access.PolicyChange;
import basalt.api.access.Scope;
import basalt.api.access.Secrets;
import basalt.client.Basalt;
import basalt.server.security.Authority;
import basalt.wire.security.Login;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Cookie;
import org.openqa.selenium.Keys;

/**
 * The console with logins, on one node or several. Ada signs in by her password, and the admin by a
 * certificate.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SecuredConsole {
  private static final String PASSWORD = "пароль:of ada";

  /** The first node's RPC port, and each node's HTTP port. */
  record Reach(int rpc, List<Integer> http) {}

  Reach reach;
  Database database;
  Browser admin;
  private Browser ada;
  private Authority keys;
  private Driver jdbc;

  /** Takes settings as {@code key=value}. */
  abstract Reach startNodes(Path folder, List<String> settings) throws Exception;

  abstract void stopNodes() throws Exception;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    keys = new Authority(folder.resolve("keys"));
    keys.create(List.of(), "admin");
    keys.addUser("ada");
    keys.addUser("bob");
    reach =
        startNodes(
            folder,
            Files.readAllLines(keys.folder().resolve(Authority.SERVER_SETTINGS)).stream()
                .map(line -> line.replace(" = ", "="))
                .toList());
    database = Basalt.connect(Login.read(keys.loginOf("admin")), "localhost:" + reach.rpc());
    ada = Browser.trusting(folder.resolve("ada"), keys.folder(), Optional.empty());
    admin = Browser.trusting(folder.resolve("admin"), keys.folder(), Optional.of("admin"));
    jdbc = JdbcIT.loadDriver();
    try (Connection connection = connect("admin", 0)) {
      connection.createStatement().execute("CREATE TABLE t (k INTEGER PRIMARY KEY)");
      connection.createStatement().execute("CREATE TABLE secret (k INTEGER PRIMARY KEY)");
      connection
          .createStatement()
          .execute(
              IntStream.range(0, 500)
                  .mapToObj("(%d)"::formatted)
                  .collect(Collectors.joining(",", "UPSERT INTO t VALUES ", "")));
      connection.commit();
    }
    change(new PolicyChange.SetPassword("ada", Secrets.hashPassword(PASSWORD)));
    for (String user : List.of("ada", "bob")) {
      change(
          new PolicyChange.Give(
              new Grant(user, Scope.of(TableName.of("T")), Action.parse("R")), true));
    }
  }

  @AfterAll
  void stop() throws Exception {
    try {
      ada.close();
      admin.close();
      database.close();
    } finally {
      stopNodes();
    }
  }

  private void change(PolicyChange change) {
    database.admin().access().change(change);
  }

  /** Counts the nodes round and round, so that with three each number is another. */
  String url(int node, String view) {
    return "https://localhost:" + reach.http().get(node % reach.http().size()) + "/#" + view;
  }

  private Connection connect(String user, int node) throws SQLException {
    Properties login = new Properties();
    login.setProperty("login", keys.loginOf(user).toString());
    return jdbc.connect(url(node, "").replace("https:", "jdbc:basalt:").replace("/#", ""), login);
  }

  private void signIn(String password) {
    ada.type("[name=user]", "ada");
    ada.type("[name=password]", password, Keys.ENTER);
  }

  private void openSignedOut(String url) {
    ada.driver.get("about:blank");
    ada.driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
    ada.driver.get(url);
  }

  @Test
  void aPasswordOrTokenSignsInUntilItIsWithdrawnOrItsUserSignsOut() throws Exception {
    openSignedOut(url(1, "tables").replace("https:", "http:"));
    ada.press("Use this browser");
    ada.awaitText("#refusal", "no certificate");
    signIn("not the password");
    ada.awaitText("#refusal", "The user name or password is wrong");
    ada.shoot("sign-in");
    signIn(PASSWORD);
    ada.awaitText("#account", "ada");
    eventually(() -> assertThat(ada.texts("#table-list .key a")).containsExactly("T"));
    assertThat(ada.driver.getCurrentUrl()).isEqualTo(url(1, "tables"));
    ada.driver.get(url(1, "rows/SECRET"));
    ada.awaitText("#row-list", "Insufficient permissions");
    ada.press("Backups");
    ada.awaitText("#view", "Only an admin sees");
    ada.press("Connect");
    ada.awaitText("#clients", "--login ada.login");
    ada.shoot("connect");
    ada.press("SQL");
    ada.run("SELECT COUNT(*) FROM t", "500");
    ada.checkClean();

    Cookie cookie =
        ada.driver
            .manage()
            .getCookieNamed("__Host-basalt-" + reach.http().get(1 % reach.http().size()));
    assertThat(cookie.isHttpOnly() && cookie.isSecure()).isTrue();
    ada.press("Sign out");
    ada.awaitText("h1", "Sign in");
    assertThat(ada.driver.executeScript("return localStorage.length")).isEqualTo(0L);
    ada.driver.executeCdpCommand(
        "Network.setCookie",
        Map.of(
            "url",
            url(1, ""),
            "name",
            cookie.getName(),
            "value",
            cookie.getValue(),
            "secure",
            true));
    ada.driver.navigate().refresh();
    ada.awaitText("h1", "Sign in");

    String token = Secrets.newToken();
    change(new PolicyChange.SetToken("ada", Secrets.hashToken(token)));
    ada.click("summary");
    ada.type("[name=token]", token, Keys.ENTER);
    ada.awaitText("#account", "ada");
    change(new PolicyChange.SetToken("ada", ""));
    ada.awaitText("h1", "Sign in");
  }

  @Test
  void aCertificateSignsInAndItsUserCanSignOut() {
    admin.driver.get(url(2, "tables"));
    admin.awaitText("#account", "admin");
    admin.awaitText("#table-list", "SECRET");
    admin.press("Sign out");
    admin.awaitText("h1", "Sign in");
    admin.press("Use this browser");
    admin.awaitText("#account", "admin");
    eventually(() -> assertThat(admin.texts("#nodes tbody tr")).hasSameSizeAs(reach.http()));
    admin.checkClean();
  }

  @Test
  void usersSeeAndCancelOnlyTheirOwnQueriesAndAnAdminAll() throws Exception {
    openSignedOut(url(0, "queries"));
    signIn(PASSWORD);
    admin.driver.get(url(0, "queries"));
    try (Connection ofAda = connect("ada", 1);
        Connection ofBob = connect("bob", 2)) {
      FutureTask<Boolean> hers = begin(() -> ofAda.createStatement().execute(JdbcIT.ENDLESS));
      FutureTask<Boolean> his =
          begin(() -> ofBob.createStatement().execute(JdbcIT.ENDLESS + " -- " + ConsoleIT.MARKUP));
      admin.awaitText("#query-list", "ada", "bob", "JDBC", ConsoleIT.MARKUP);
      admin.shoot("queries");
      ada.awaitText("#query-list", "ada");
      assertThat(ada.texts("#query-list [data-title=User]")).containsExactly("ada");

      Object idOfHis =
          admin.driver.executeScript(
              "return fetch('console/queries').then(answer => answer.json())"
                  + ".then(all => all.find(query => query.user === 'bob').id)");
      assertThat(
              ada.driver.executeScript(
                  "return fetch('console/queries/' + arguments[0], {method: 'DELETE'})"
                      + ".then(answer => answer.status)",
                  idOfHis))
          .isEqualTo(404L);
      ada.press("Cancel");
      assertCancelled(hers);
      assertThat(his).isNotDone();

      eventually(
          () -> assertThat(admin.texts("#query-list [data-title=User]")).containsExactly("bob"));
      admin.press("Cancel");
      assertCancelled(his);
      admin.awaitText("#query-list", "No query is running");
      assertThat(ofBob.createStatement().execute("SELECT k FROM t WHERE k = 1")).isTrue();
    }
    ada.checkClean();
    admin.checkClean();
  }

  private static FutureTask<Boolean> begin(Callable<Boolean> statement) {
    FutureTask<Boolean> task = new FutureTask<>(statement);
    new Thread(task).start();
    return task;
  }

  private static void assertCancelled(FutureTask<Boolean> statement) {
    assertThatThrownBy(statement::get)
        .cause()
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("57014"));
  }
}
