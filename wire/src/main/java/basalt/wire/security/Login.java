package basalt.wire.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.ErrorCode;
import basalt.wire.security.KerberosLogin.ServerPrincipal;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import javax.net.ssl.SSLContext;

/**
 * How a client secures its connections, and says who it is.
 *
 * @param user the name that it gives to a server that takes its word
 * @param authorization a password or token, as in the HTTP header. It is only ever sent over TLS.
 * @param kerberos says who it is in place of the name
 */
public record Login(
    Optional<SSLContext> tls,
    String user,
    Optional<String> authorization,
    Optional<KerberosLogin> kerberos) {
  /** For a server with neither TLS nor authentication. */
  public static final Login NONE =
      new Login(Optional.empty(), System.getProperty("user.name"), Optional.empty());

  private static final Set<String> KEYS =
      Set.of(
          "tls",
          "trust",
          "key",
          "user",
          "password",
          "token",
          "keytab",
          "principal",
          "server.principal");
  private static final int MAX_FILE_BYTES = 64 << 10;

  public Login {
    authorization = tls.isPresent() ? authorization : Optional.empty();
  }

  public Login(Optional<SSLContext> tls, String user, Optional<String> authorization) {
    this(tls, user, authorization, Optional.empty());
  }

  public Login with(KerberosLogin ticket) {
    return new Login(tls, user, authorization, Optional.of(ticket));
  }

  /**
   * Takes these properties, and passes over others.
   *
   * <ul>
   *   <li>{@code trust}: a PEM file of the authorities to trust; or {@code tls=true} for the JVM's
   *   <li>{@code key}: a PEM file with a key and its certificate; or {@code user} and {@code
   *       password}; or {@code token}
   *   <li>{@code keytab}, {@code principal} and {@code server.principal}: for Kerberos
   *   <li>{@code login}: a file with more of these
   * </ul>
   */
  public static Login of(Properties given) {
    Properties all =
        text(given, "login").map(file -> load(Path.of(file))).orElseGet(Properties::new);
    KEYS.forEach(key -> text(given, key).ifPresent(value -> all.setProperty(key, value)));
    Optional<Path> trust = text(all, "trust").map(Path::of);
    Optional<KeyFile> key = text(all, "key").map(file -> KeyFile.read(Path.of(file)));
    boolean usesTls =
        trust.isPresent() || key.isPresent() || Boolean.parseBoolean(all.getProperty("tls"));
    String user = text(all, "user").orElse(NONE.user);
    return new Login(
        usesTls ? Optional.of(Tls.context(key, trust)) : Optional.empty(),
        user,
        text(all, "password")
            .map(
                password ->
                    "Basic "
                        + Base64.getEncoder()
                            .encodeToString((user + ":" + password).getBytes(UTF_8)))
            .or(() -> text(all, "token").map(token -> "Bearer " + checkedToken(token.strip()))),
        text(all, "keytab").map(keytab -> kerberos(all, Path.of(keytab))));
  }

  private static KerberosLogin kerberos(Properties all, Path keytab) {
    Optional<String> own = text(all, "principal").map(String::strip);
    Optional<ServerPrincipal> servers =
        text(all, "server.principal").map(name -> ServerPrincipal.parse(name.strip()));
    if (own.isEmpty() || servers.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A login with a keytab also takes principal and server.principal.");
    }
    return KerberosLogin.ofKeytab(own.get(), keytab, servers.get(), servers.get());
  }

  /** Reads a file of {@link #of such properties}. Its paths are relative to its own folder. */
  public static Login read(Path file) {
    return of(load(file));
  }

  private static Properties load(Path file) {
    Properties properties = new Properties();
    try (InputStream in = Files.newInputStream(file)) {
      // A backslash in a path or a password stands for itself.
      properties.load(
          new StringReader(new String(in.readNBytes(MAX_FILE_BYTES), UTF_8).replace("\\", "\\\\")));
    } catch (IOException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception("Cannot read the login file: %s", e);
    }
    // It does not name the line, which may be a secret without its key.
    if (!KEYS.containsAll(properties.stringPropertyNames())) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "The login file %s may set only %s.", file, String.join(", ", new TreeSet<>(KEYS)));
    }
    for (String key : List.of("trust", "key", "keytab")) {
      text(properties, key)
          .ifPresent(
              path -> properties.setProperty(key, file.resolveSibling(path.strip()).toString()));
    }
    return properties;
  }

  private static String checkedToken(String token) {
    if (!token.matches("\\w+")) {
      throw ErrorCode.INVALID_ARGUMENT.exception("A token has only letters, digits and _.");
    }
    return token;
  }

  private static Optional<String> text(Properties properties, String key) {
    return Optional.ofNullable(properties.getProperty(key)).filter(value -> !value.isEmpty());
  }

  @Override
  public String toString() {
    return "the login of " + user;
  }
}
