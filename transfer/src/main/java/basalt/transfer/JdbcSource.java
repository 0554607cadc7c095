package basalt.transfer;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A SQL database to read. Its password appears in no message. */
public final class JdbcSource {
  private static final Pattern SECRET_IN_URL =
      Pattern.compile("(?i)(?:password\\d?|pwd)=([^&;]+)|//[^/:@]*:([^/@]+)@");

  private final String url;
  private final Properties login = new Properties();
  private final @Nullable Path driverJar;
  private final List<String> secrets = new ArrayList<>();

  public JdbcSource(
      String url, @Nullable String user, @Nullable String password, @Nullable Path driverJar) {
    this.url = driverJar == null ? url.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:") : url;
    this.driverJar = driverJar;
    if (user != null) {
      login.setProperty("user", user);
    }
    if (password != null && !password.isEmpty()) {
      login.setProperty("password", password);
      secrets.add(password);
    }
    SECRET_IN_URL
        .matcher(url)
        .results()
        .forEach(
            secret -> secrets.add(Objects.requireNonNullElse(secret.group(1), secret.group(2))));
  }

  public Connection connect() throws SQLException, IOException {
    ClassLoader own = JdbcSource.class.getClassLoader();
    for (Driver driver :
        ServiceLoader.load(
            Driver.class,
            driverJar == null
                ? own
                : new URLClassLoader(new URL[] {driverJar.toRealPath().toUri().toURL()}, own))) {
      Connection connection = driver.connect(url, login);
      if (connection != null) {
        return connection;
      }
    }
    throw ErrorCode.INVALID_ARGUMENT.exception(
        "No driver takes this URL. It should start as jdbc:mysql:// does, or --driver should name"
            + " its database's jar.");
  }

  /** Leaves out the cause, whose text may repeat the URL. */
  public BasaltException explain(SQLException failure) {
    String message = String.valueOf(failure.getMessage());
    for (String secret : secrets) {
      message = message.replace(secret, "***");
    }
    return ErrorCode.UNAVAILABLE.exception(
        "The SQL database says: %s%nNothing was imported.", message);
  }
}
