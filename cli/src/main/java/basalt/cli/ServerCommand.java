package basalt.cli;

import basalt.api.BasaltException;
import basalt.server.Server;
import basalt.server.settings.Setting;
import basalt.server.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs one node until the process is told to stop. */
@Command(
    name = "server",
    description = "Runs a database on this machine, listening on loopback.",
    sortOptions = false)
final class ServerCommand implements Callable<Integer> {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The data folder. Default: " + Settings.DEFAULT_DATA)
  @Nullable String data;

  @Option(
      names = "--zookeeper-port",
      paramLabel = "PORT",
      description = "Where HBase clients look first. Default: " + Settings.DEFAULT_ZOOKEEPER_PORT)
  @Nullable String zooKeeperPort;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "HBase's RPC. Default: " + Settings.DEFAULT_PORT)
  @Nullable String port;

  @Option(
      names = "--http-port",
      paramLabel = "PORT",
      description = "Reserved for HTTP. Default: " + Settings.DEFAULT_HTTP_PORT)
  @Nullable String httpPort;

  @Option(
      names = "--thrift-port",
      paramLabel = "PORT",
      description = "Reserved for Thrift. Default: " + Settings.DEFAULT_THRIFT_PORT)
  @Nullable String thriftPort;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Reads settings from 'key = value' lines. See docs/settings.md.")
  @Nullable Path config;

  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Overrides one setting.")
  Map<String, String> overrides = new LinkedHashMap<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Settings settings = settings();
    Server server = Server.start(settings);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server), "basalt-stop"));
    System.out.printf(
        "Basalt is ready. Its data is in %s%n"
            + "Connect an HBase client with hbase.zookeeper.quorum=%s:%d%n"
            + "or, with the RPC registry, hbase.client.bootstrap.servers=%s%n",
        settings.get(Settings.DATA).toAbsolutePath().normalize(),
        server.name().host(),
        server.zooKeeperPort(),
        server.name().address());
    Thread.currentThread().join();
    return 0;
  }

  /** The file, then {@code --set}, then the named options: the later wins. */
  Settings settings() {
    Map<String, String> values = new TreeMap<>();
    if (config != null) {
      values.putAll(ConfigFile.read(config));
    }
    overrides.forEach((key, value) -> values.put(Settings.normalize(key), value));
    override(values, Settings.DATA, data);
    override(values, Settings.ZOOKEEPER_PORT, zooKeeperPort);
    override(values, Settings.PORT, port);
    override(values, Settings.HTTP_PORT, httpPort);
    override(values, Settings.THRIFT_PORT, thriftPort);
    return Settings.of(values);
  }

  private static void override(
      Map<String, String> values, Setting<?> setting, @Nullable String value) {
    if (value != null) {
      values.put(setting.key(), value);
    }
  }

  /** Halts, because only that lets a stop by signal end with the status of the stop itself. */
  private static void stop(Server server) {
    try {
      server.close();
      System.out.println("Basalt has stopped.");
      Runtime.getRuntime().halt(0);
    } catch (BasaltException e) {
      System.err.println(
          "Basalt did not stop cleanly, and will recover from its log. " + e.getMessage());
      Runtime.getRuntime().halt(1);
    }
  }
}
