package basalt.cli;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.client.Basalt;
import basalt.server.settings.Settings;
import basalt.wire.security.Login;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options by which a command reaches a database. */
final class ConnectionOptions {
  @Option(
      names = "--connect",
      paramLabel = "HOST:PORT",
      split = ",",
      description = "The RPC port of one or more nodes. By default localhost:16020.")
  @Nullable List<String> addresses;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Opens this data folder in process, with no server.")
  @Nullable Path folder;

  @Option(
      names = "--login",
      paramLabel = "FILE",
      defaultValue = "${env:BASALT_LOGIN}",
      description =
          "For a server with TLS: whom to trust, and a key, password or token. By default"
              + " $BASALT_LOGIN.")
  @Nullable Path loginFile;

  @Option(
      names = "--as",
      paramLabel = "USER",
      description = "Asks for this user's password, and logs in with it over TLS.")
  @Nullable String user;

  @SuppressWarnings("SystemConsoleNull") // Java 17 has no other test for a terminal.
  static boolean hasTerminal() {
    return System.console() != null;
  }

  static String askSecret(String prompt) {
    char[] typed =
        hasTerminal() ? requireNonNull(System.console()).readPassword("%s", prompt) : null;
    if (typed == null || typed.length == 0) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "No password was typed on a terminal. Put it in the file of --login.");
    }
    return new String(typed);
  }

  private Login login() {
    Properties given = new Properties();
    if (loginFile != null) {
      given.setProperty("login", loginFile.toString());
    }
    if (user != null) {
      given.putAll(Map.of("tls", "true", "user", user, "password", askSecret("Password: ")));
    }
    return Login.of(given);
  }

  Database open() {
    if (folder != null && addresses != null) {
      throw ErrorCode.INVALID_ARGUMENT.exception("Give --connect or --data, not both.");
    }
    if (folder != null) {
      return Basalt.open(folder);
    }
    Login login = login();
    try {
      return addresses == null
          ? Basalt.connect(login, "localhost:" + Settings.DEFAULT_PORT)
          : Basalt.connect(login, addresses.toArray(String[]::new));
    } catch (BasaltException e) {
      if (e.code() == ErrorCode.ACCESS_DENIED) {
        throw e;
      }
      throw new BasaltException(
          e.code(),
          e.getMessage()
              + "\n"
              + "Start a server with 'basalt server', give its RPC port (not ZooKeeper's) with"
              + " --connect, or open a folder with --data.",
          e);
    }
  }
}
