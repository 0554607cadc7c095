package basalt.cli;

import basalt.api.admin.ServerName;
import basalt.cluster.ClusterNode;
import basalt.cluster.local.NodeProcess;
import basalt.server.Server;
import basalt.server.settings.Setting;
import basalt.server.settings.Settings;
import basalt.storage.Threads;
import java.io.IOException;
import java.io.OutputStream;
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
    description = "Runs a database on this machine, or with --zookeeper one node of a cluster.",
    sortOptions = false)
final class ServerCommand implements Callable<Integer> {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description =
          "The data folder, or in a cluster hdfs://NAMENODE/PATH. Default: "
              + Settings.DEFAULT_DATA)
  @Nullable String data;

  @Option(
      names = "--zookeeper",
      paramLabel = "HOSTS",
      description = "Joins the cluster of the ZooKeeper ensemble at HOST:PORT,...")
  @Nullable String zooKeeper;

  @Option(
      names = "--listen",
      paramLabel = "ADDRESS",
      description = "Any but loopback needs --set network.trusted=true. Default: 127.0.0.1")
  @Nullable String listen;

  /** Lets the cluster command's nodes end with it, even if it is killed. */
  @Option(names = "--until-input-ends", hidden = true)
  boolean untilInputEnds;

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
    if (untilInputEnds) {
      Threads.named("input").newThread(ServerCommand::haltAtEndOfInput).start();
    }
    if (settings.isClustered()) {
      ClusterNode node = ClusterNode.start(settings);
      stopOnSignal(node);
      node.awaitReady();
      announce(settings.get(Settings.DATA), settings.get(Settings.ZOOKEEPER), node.name());
    } else {
      Server server = Server.start(settings);
      stopOnSignal(server);
      announce(
          settings.dataFolder().toAbsolutePath().normalize().toString(),
          server.name().host() + ":" + server.zooKeeperPort(),
          server.name());
    }
    Thread.currentThread().join();
    return 0;
  }

  private static void announce(String data, String quorum, ServerName name) {
    System.out.printf(
        "Basalt is ready. Its data is in %s%nConnect an HBase client with"
            + " hbase.zookeeper.quorum=%s%nor, with the RPC registry, %s%s%n",
        data, quorum, NodeProcess.ADDRESS_PREFIX, name.address());
  }

  private static void haltAtEndOfInput() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      System.err.println(e.getMessage());
    }
    Runtime.getRuntime().halt(1);
  }

  private static void stopOnSignal(AutoCloseable server) {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server), "basalt-stop"));
  }

  /** The file, then {@code --set}, then the named options: the later wins. */
  Settings settings() {
    Map<String, String> values = new TreeMap<>();
    if (config != null) {
      values.putAll(ConfigFile.read(config));
    }
    overrides.forEach((key, value) -> values.put(Settings.normalize(key), value));
    override(values, Settings.DATA, data);
    override(values, Settings.ZOOKEEPER, zooKeeper);
    override(values, Settings.LISTEN, listen);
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
  private static void stop(AutoCloseable server) {
    try {
      server.close();
      System.out.println("Basalt has stopped.");
      Runtime.getRuntime().halt(0);
    } catch (Exception e) {
      System.err.println(
          "Basalt did not stop cleanly, and will recover from its log. " + e.getMessage());
      Runtime.getRuntime().halt(1);
    }
  }
}
