package basalt.cli;

import basalt.api.Database;
import basalt.api.access.Action;
import basalt.api.access.Grant;
import basalt.api.access.PolicyChange;
import basalt.api.access.Scope;
import basalt.gateway.Gateway;
import basalt.gateway.GatewayLimits;
import basalt.gateway.thrift.ThriftOptions;
import basalt.runtime.NodeRuntime;
import basalt.server.Server;
import basalt.server.settings.Settings;
import basalt.wire.filter.FilterCodec;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** A server and its gateway, set up by {@code basalt secure}, with the users admin and eve. */
final class SecuredNode implements AutoCloseable {
  final Path keys;
  final Server server;
  final Gateway gateway;

  /** Acts as a node. */
  final Database inside;

  SecuredNode(Path folder) throws IOException {
    this(folder, Map.of());
  }

  SecuredNode(Path folder, Map<String, String> moreSettings) throws IOException {
    keys = folder.resolve("keys");
    Commands.execute(0, "secure", keys, "--user", "eve");
    Map<String, String> settings = ConfigFile.read(keys.resolve("server.properties"));
    settings.putAll(
        Map.of(
            "data",
            folder.resolve("data").toString(),
            "port",
            "0",
            "zookeeper.port",
            "0",
            "slow.request.time",
            "0"));
    settings.putAll(moreSettings);
    server = Server.start(Settings.of(settings));
    inside = server.database();
    Duration patience = Duration.ofMinutes(5);
    gateway =
        Gateway.bind(
            InetAddress.getLoopbackAddress(),
            0,
            0,
            new GatewayLimits(100, 1000, 1 << 20, 128 << 20, patience, patience),
            NodeRuntime.system());
    gateway.serve(
        new NodeCallerLogin(server::served, server.served().tls()),
        new Gateway.Host(
            false,
            () -> true,
            List.of(),
            new ThriftOptions(1, FilterCodec::parse),
            server.name().address(),
            "localhost:" + server.zooKeeperPort(),
            server.served().node()::queries));
  }

  Path loginFile(String user) {
    return keys.resolve(user + ".login");
  }

  /** Trusts the server, and has these keys and values too. */
  Properties properties(String... pairs) {
    Properties properties = new Properties();
    properties.setProperty("trust", keys.resolve("ca.pem").toString());
    for (int i = 0; i < pairs.length; i += 2) {
      properties.setProperty(pairs[i], pairs[i + 1]);
    }
    return properties;
  }

  void grantEve(String letters, Scope scope) {
    inside
        .admin()
        .access()
        .change(new PolicyChange.Give(new Grant("eve", scope, Action.parse(letters)), true));
  }

  void dropEve() {
    inside.admin().access().change(new PolicyChange.DropUser("eve"));
  }

  @Override
  public void close() {
    try (server) {
      gateway.close();
    }
  }
}
