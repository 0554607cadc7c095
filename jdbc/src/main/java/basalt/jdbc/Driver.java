package basalt.jdbc;

import basalt.sql.SqlEngine;
import java.sql.Connection;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.DriverVersion;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.UnregisteredDriver;
import org.jspecify.annotations.Nullable;

/**
 * Connects to {@code jdbc:basalt://HOST:HTTP_PORT}, or opens {@code jdbc:basalt:file:DIR}. Where
 * Phoenix's driver is absent, it also takes that one's URLs.
 */
public final class Driver extends UnregisteredDriver {
  static final String PREFIX = "jdbc:basalt:";
  private static final Driver REGISTERED = new Driver();

  static {
    REGISTERED.register();
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    Properties given = info == null ? new Properties() : info;
    Properties all =
        Failures.checked(
            () -> PhoenixUrl.parse(url).map(phoenix -> phoenix.over(given)).orElse(given));
    return factory.newConnection(this, factory, url, all);
  }

  /** Opens a connection to an engine in this process, which acts as that engine's user. */
  public static Connection connect(SqlEngine engine, Map<String, String> properties)
      throws SQLException {
    Properties info = new Properties();
    info.putAll(properties);
    info.put(Link.Opener.class, (Link.Opener) () -> new EngineLink(engine));
    return REGISTERED.factory.newConnection(REGISTERED, REGISTERED.factory, PREFIX, info);
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.startsWith(PREFIX)
        || (PhoenixUrl.parse(url).isPresent() && !PhoenixUrl.isForPhoenix());
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties info) {
    return new DriverPropertyInfo[0];
  }

  @Override
  protected String getConnectStringPrefix() {
    return PREFIX;
  }

  @Override
  protected AvaticaFactory createFactory() {
    return new Factory();
  }

  @Override
  protected DriverVersion createDriverVersion() {
    return DriverVersion.load(Driver.class, "basalt/jdbc/driver.properties", "", "", "", "");
  }

  @Override
  public Meta createMeta(AvaticaConnection connection) {
    return new EmptyListings(connection);
  }
}
