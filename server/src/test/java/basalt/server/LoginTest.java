package basalt.server;

import static basalt.server.SecuredServer.assertDenied;
import static basalt.server.SecuredServer.login;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.access.Account;
import basalt.api.access.PolicyChange;
import basalt.api.access.Secrets;
import basalt.client.Basalt;
import basalt.server.settings.Settings;
import basalt.wire.security.Login;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who gets in, and what is written down about it. */
class LoginTest {
  private static final String PASSWORD = "corréct:horse";

  @TempDir Path folder;

  @Test
  void passwordsAndTokensHoldUntilTheyAreReplacedAndAreNeverWritten() throws IOException {
    try (SecuredServer secured = new SecuredServer(folder)) {
      secured
          .admin
          .access()
          .change(new PolicyChange.SetPassword("ada", Secrets.hashPassword(PASSWORD)));
      Login byPassword = login("user", "ada", "password", PASSWORD);
      Login byToken = secured.loginAs("ada");
      Database open = secured.connect(byToken);
      assertThat(open.admin().access().user()).contains("ada");
      assertThat(secured.connect(byPassword).admin().access().user()).contains("ada");
      assertDenied(() -> secured.connect(login("user", "ada", "password", "wrong-guess")));
      assertDenied(
          () -> secured.connect(login("user", PASSWORD.replace(":", ""), "password", "ada")));
      assertDenied(() -> secured.connect(login("user", "root")));
      assertThat(secured.admin.access().accounts())
          .containsExactly(new Account("ada", "*", "*", List.of()));

      secured.admin.access().change(new PolicyChange.DropUser("ada"));
      assertDenied(() -> secured.connect(byPassword));
      assertDenied(() -> secured.connect(byToken));
      assertDenied(
          () -> {
            long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
            while (System.nanoTime() < deadline) {
              open.admin().tables();
            }
          });

      assertThat(secured.auditLog())
          .contains(
              "\"user\":\"root\",\"action\":\"set the password of ada\",\"outcome\":\"done\"",
              "\"outcome\":\"denied\",\"detail\":\"The user name, password or token is wrong.\"")
          .doesNotContain("pbkdf2", "horse", "wrong-guess");
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file :
            files
                .filter(path -> !path.equals(folder) && !path.toString().endsWith(".tmp"))
                .toList()) {
          assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
              .as("%s", file)
              .endsWith("------");
          if (Files.isRegularFile(file) && Files.size(file) < 1 << 20 && !file.endsWith("lock")) {
            assertThat(new String(Files.readAllBytes(file), UTF_8))
                .doesNotContain("horse", byToken.authorization().orElseThrow().substring(7));
          }
        }
      }
    }
  }

  @Test
  void bothEndsRefuseAnotherAuthorityAndTheServerRefusesPlainText() throws IOException {
    Path foreign = SecuredServer.authority().folder();
    try (SecuredServer secured = new SecuredServer(folder)) {
      assertThatThrownBy(() -> secured.connect(Login.NONE)).hasMessageContaining("needs TLS");
      assertThatThrownBy(
              () -> secured.connect(login("key", foreign.resolve("root.pem").toString())))
          .isInstanceOf(BasaltException.class);
      assertThatThrownBy(
              () -> secured.connect(login("trust", foreign.resolve("ca.pem").toString())))
          .hasMessageContaining("PKIX");
    }
  }

  @Test
  void aUsersKeyCannotRunAServer() throws IOException {
    try (Server server =
        Server.start(
            SecuredServer.settings(folder, Map.of("tls.key", SecuredServer.key("root"))))) {
      assertThatThrownBy(() -> Basalt.connect(login(), server.name().address()))
          .hasMessageContaining("key usage");
    }
  }

  @Test
  void aClientChecksTheServersName() throws IOException {
    try (Server server =
        Server.start(SecuredServer.settings(folder, Map.of("listen", "127.0.0.2")))) {
      assertThatThrownBy(() -> Basalt.connect(login(), server.name().address()))
          .hasMessageContaining("No subject alternative names matching");
    }
  }

  @Test
  void aServerWithoutTlsSaysSoAndTakesNoGrants() throws IOException {
    try (TestDatabase open = new TestDatabase(TestDatabase.Mode.REMOTE, folder)) {
      assertThatThrownBy(() -> Basalt.connect(login(), open.address()))
          .hasMessageContaining("does not speak TLS");
      assertThatThrownBy(() -> open.admin.access().change(new PolicyChange.DropUser("ada")))
          .hasMessageContaining("need a server with authentication");
    }
  }

  @Test
  void onlyAuthenticationOrATrustedNetworkOpensOtherAddresses() {
    Map<String, String> everywhere = Map.of("listen", "0.0.0.0");
    assertThat(SecuredServer.settings(folder, everywhere).listenAddress().isAnyLocalAddress())
        .isTrue();
    assertThatThrownBy(
            () ->
                SecuredServer.settings(
                        folder, Map.of("listen", "0.0.0.0", "authentication", "false"))
                    .listenAddress())
        .hasMessageContaining("basalt secure");
    assertThatThrownBy(() -> Settings.of(Map.of("authentication", "true")))
        .hasMessageContaining("needs tls.key");
    assertThatThrownBy(() -> Settings.of(Map.of("tls.key", "node.pem")))
        .hasMessageContaining("needs tls.trust");
    assertThatThrownBy(
            () ->
                Server.start(
                    SecuredServer.settings(folder, Map.of("tls.key", SecuredServer.key("ca")))))
        .hasMessageContaining("BEGIN PRIVATE KEY");
  }

  @Test
  void zooKeeperIsReadOnlyWithAndWithoutTls() throws Exception {
    ZKClientConfig tls = new ZKClientConfig();
    tls.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
    tls.setProperty(
        ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, "org.apache.zookeeper.ClientCnxnSocketNetty");
    tls.setProperty("zookeeper.ssl.trustStore.location", SecuredServer.key("ca"));
    try (SecuredServer secured = new SecuredServer(folder)) {
      for (ZKClientConfig config : List.of(tls, new ZKClientConfig())) {
        try (ZooKeeper client =
            new ZooKeeper(
                "127.0.0.1:" + secured.server.zooKeeperPort(), 30_000, event -> {}, config)) {
          assertThat(client.getData("/hbase/master", false, null)).isNotEmpty();
          assertThatThrownBy(() -> client.delete("/hbase/master", -1))
              .isInstanceOf(KeeperException.NoAuthException.class);
        }
      }
    }
  }
}
