package basalt.cli;

import basalt.api.admin.ServerName;
import basalt.cluster.ClusterNode;
import basalt.cluster.local.NodeProcess;
import basalt.gateway.Gateway;
import basalt.gateway.GatewayLimits;
import basalt.gateway.thrift.ThriftOptions;
import basalt.runtime.NodeRuntime;
import basalt.server.ServedNode;
import basalt.server.Server;
import basalt.server.settings.Setting;
import basalt.server.settings.Settings;
import basalt.wire.filter.FilterCodec;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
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
      description =
          "Any but loopback needs authentication, or --set network.trusted=true. Default:"
              + " 127.0.0.1")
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
      description =
          "The console, metrics, REST and JDBC. Default: "
              + Settings.DEFAULT_HTTP_PORT
              + ", or any if --port is not the usual one")
  @Nullable String httpPort;

  @Option(
      names = "--thrift-port",
      paramLabel = "PORT",
      description =
          "HBase's Thrift APIs. Default: "
              + Settings.DEFAULT_THRIFT_PORT
              + ", or any if --port is not the usual one")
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
    NodeRuntime runtime = NodeRuntime.system();
    // Whatever watches the process starts it again, and that recovers as after a crash.
    runtime.scheduler().onFailure(cause -> Runtime.getRuntime().halt(1));
    if (untilInputEnds) {
      runtime.scheduler().start("input", ServerCommand::haltAtEndOfInput);
    }
    Gateway gateway =
        Gateway.bind(
            settings.listenAddress(),
            settings.get(Settings.HTTP_PORT),
            settings.get(Settings.THRIFT_PORT),
            limitsOf(settings),
            runtime);
    try {
      start(settings, runtime, gateway);
    } catch (IOException | RuntimeException e) {
      gateway.close();
      throw e;
    }
    Thread.currentThread().join();
    return 0;
  }

  private static void start(Settings settings, NodeRuntime runtime, Gateway gateway)
      throws IOException {
    if (settings.isClustered()) {
      ClusterNode node = ClusterNode.start(settings, runtime);
      stopOnSignal(gateway, node);
      gateway.serve(
          new NodeCallerLogin(node::served, node.served().tls()),
          hostOf(settings, node::served, settings.get(Settings.ZOOKEEPER), node::isReady));
      node.awaitReady();
      announce(settings.get(Settings.DATA), settings.get(Settings.ZOOKEEPER), node.name(), gateway);
    } else {
      Server server = Server.start(settings, runtime);
      String quorum = server.name().host() + ":" + server.zooKeeperPort();
      stopOnSignal(gateway, server);
      gateway.serve(
          new NodeCallerLogin(server::served, server.served().tls()),
          hostOf(settings, server::served, quorum, () -> true));
      announce(
          settings.dataFolder().toAbsolutePath().normalize().toString(),
          quorum,
          server.name(),
          gateway);
    }
  }

  private static GatewayLimits limitsOf(Settings settings) {
    return new GatewayLimits(
        Math.toIntExact(settings.get(Settings.GATEWAY_MAX_CONNECTIONS)),
        Math.toIntExact(settings.get(Settings.GATEWAY_MAX_SCANNERS)),
        Math.toIntExact(settings.get(Settings.GATEWAY_MAX_MESSAGE_SIZE)),
        settings.get(Settings.GATEWAY_MEMORY),
        Duration.ofMillis(2 * settings.get(Settings.SCAN_LEASE)),
        Duration.ofMinutes(1));
  }

  private static Gateway.Host hostOf(
      Settings settings, Supplier<ServedNode> node, String quorum, BooleanSupplier isReady) {
    ServerName name = node.get().name();
    List<String> names = new ArrayList<>(settings.get(Settings.HTTP_HOSTS));
    names.addAll(List.of(name.host(), settings.get(Settings.LISTEN)));
    return new Gateway.Host(
        settings.isClustered(),
        isReady,
        names,
        new ThriftOptions(settings.get(Settings.THRIFT_VERSION), FilterCodec::parse),
        name.address(),
        quorum,
        () -> node.get().node().queries());
  }

  private static void announce(String data, String quorum, ServerName name, Gateway gateway) {
    System.out.printf(
        "Basalt is ready. Its data is in %s%nOpen the console at %s%nConnect a Thrift client to"
            + " %s:%d%nConnect a JDBC client to %s%s:%d%nConnect an HBase client with"
            + " hbase.zookeeper.quorum=%s%nor, with the RPC registry, %s%s%n",
        data,
        gateway.url(name.host()),
        name.host(),
        gateway.thriftPort(),
        NodeProcess.JDBC_PREFIX,
        name.host(),
        gateway.port(),
        quorum,
        NodeProcess.ADDRESS_PREFIX,
        name.address());
  }

  private static void haltAtEndOfInput() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      System.err.println(e.getMessage());
    }
    Runtime.getRuntime().halt(1);
  }

  private static void stopOnSignal(Gateway gateway, AutoCloseable server) {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(gateway, server), "basalt-stop"));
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
    // A server that is kept off the usual port shares its machine with others.
    if (!values
        .getOrDefault(Settings.PORT.key(), Settings.DEFAULT_PORT)
        .equals(Settings.DEFAULT_PORT)) {
      values.putIfAbsent(Settings.HTTP_PORT.key(), "0");
      values.putIfAbsent(Settings.THRIFT_PORT.key(), "0");
    }
    return Settings.of(values);
  }

  private static void override(
      Map<String, String> values, Setting<?> setting, @Nullable String value) {
    if (value != null) {
      values.put(setting.key(), value);
    }
  }

  /** Halts, because only that lets a stop by signal end with the status of the stop itself. */
  private static void stop(Gateway gateway, AutoCloseable server) {
    try {
      try (server) {
        gateway.close();
      }
      System.out.println("Basalt has stopped.");
      Runtime.getRuntime().halt(0);
    } catch (Exception e) {
      System.err.println(
          "Basalt did not stop cleanly, and will recover from its log. " + e.getMessage());
      Runtime.getRuntime().halt(1);
    }
  }
}
