package basalt.jdbc;

import java.sql.Connection;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Properties;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.DriverVersion;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.UnregisteredDriver;
import org.jspecify.annotations.Nullable;

/** Connects to {@code jdbc:basalt://HOST:HTTP_PORT}, or opens {@code jdbc:basalt:file:DIR}. */
public final class Driver extends UnregisteredDriver {
  static final String PREFIX = "jdbc:basalt:";

  static {
    new Driver().register();
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    return acceptsURL(url)
        ? factory.newConnection(this, factory, url, info == null ? new Properties() : info)
        : null;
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
