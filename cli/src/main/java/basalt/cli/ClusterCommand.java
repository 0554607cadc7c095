package basalt.cli;

import basalt.api.ErrorCode;
import basalt.cluster.local.LocalHdfs;
import basalt.cluster.local.LocalZooKeeper;
import basalt.cluster.local.NodeProcess;
import basalt.server.settings.Settings;
import basalt.storage.io.LocalDisk;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs ZooKeeper and HDFS in this process and each node in its own, until it is told to stop. */
@Command(
    name = "cluster",
    description =
        "Runs a cluster on this machine, for trying and testing: ZooKeeper, HDFS and the nodes.",
    sortOptions = false)
final class ClusterCommand implements Callable<Integer> {
  private static final int MAX_PROCESSES = 64;
  private static final long STOP_SECONDS = 20;

  @Option(
      names = "--nodes",
      paramLabel = "N",
      description = "How many nodes. With 0, only ZooKeeper and HDFS run. Default: 3")
  int nodeCount = 3;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The folder of the data, and of the nodes' messages. Default: basalt-cluster")
  Path data = Path.of("basalt-cluster");

  @Option(
      names = "--zookeeper-port",
      paramLabel = "PORT",
      description = "Where HBase clients look first. Default: " + Settings.DEFAULT_ZOOKEEPER_PORT)
  @Nullable String zooKeeperPort;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description =
          "The first node's RPC port. The system picks the others. Default: "
              + Settings.DEFAULT_PORT
              + ", or any if --zookeeper-port is given")
  @Nullable String port;

  @Option(
      names = "--datanodes",
      paramLabel = "N",
      description = "How many HDFS DataNodes. Up to 3 hold each block. Default: 1")
  int dataNodeCount = 1;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Overrides one setting of every node.")
  Map<String, String> overrides = new LinkedHashMap<>();

  // Guarded by this.

  private final List<NodeProcess> nodes = new ArrayList<>();

  private volatile boolean isStopping;

  /** Keeps a second cluster out of the folder for as long as this process runs. */
  @Nullable LocalDisk lock;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Settings settings = checkedSettings();
    // The servers of HDFS warn of much that is normal here.
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "error");
    Thread hook =
        new Thread(
            () -> {
              stop();
              System.out.println("Basalt has stopped.");
              Runtime.getRuntime().halt(0);
            },
            "basalt-stop");
    Runtime.getRuntime().addShutdownHook(hook);
    try {
      announce(start(settings));
    } catch (IOException | RuntimeException e) {
      if (!isStopping) {
        Runtime.getRuntime().removeShutdownHook(hook);
        stop();
        throw e;
      }
    }
    Thread.currentThread().join();
    return 0;
  }

  private Settings checkedSettings() {
    if (nodeCount < 0
        || nodeCount > MAX_PROCESSES
        || dataNodeCount < 1
        || dataNodeCount > MAX_PROCESSES) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "--nodes takes 0 to %d, and --datanodes 1 to %d.", MAX_PROCESSES, MAX_PROCESSES);
    }
    if (Files.exists(data.resolve("catalog"))) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s holds a single server's data. Name another folder, and move the data with basalt"
              + " backup and basalt restore.",
          data);
    }
    Map<String, String> values = new HashMap<>();
    overrides.forEach((key, value) -> values.put(Settings.normalize(key), value));
    if (zooKeeperPort != null) {
      values.put(Settings.ZOOKEEPER_PORT.key(), zooKeeperPort);
      values.put(Settings.PORT.key(), "0");
    }
    if (port != null) {
      values.put(Settings.PORT.key(), port);
    }
    return Settings.of(values);
  }

  /** Returns the options that make a server a node of this cluster. */
  private synchronized List<String> start(Settings settings)
      throws IOException, InterruptedException {
    lock = LocalDisk.open(data);
    LocalZooKeeper zooKeeper =
        LocalZooKeeper.start(data.resolve("zookeeper"), settings.get(Settings.ZOOKEEPER_PORT));

    LocalHdfs hdfs = LocalHdfs.start(data.resolve("hdfs"), dataNodeCount);

    List<String> joining =
        List.of(
            "--zookeeper",
            "127.0.0.1:" + zooKeeper.port(),
            "--data",
            hdfs.address() + "/basalt",
            "--set",
            Settings.HDFS_CONFIG.key() + "=" + hdfs.configFolder());
    for (int number = 1; number <= nodeCount && !isStopping; number++) {
      NodeProcess node =
          NodeProcess.start(
              nodeCommand(joining, number == 1 ? settings.get(Settings.PORT) : 0), logOf(number));
      nodes.add(node);
      System.out.printf("node %d pid %d%n", number, node.handle().pid());
    }
    return joining;
  }

  private List<String> nodeCommand(List<String> joining, int nodePort) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.add("-cp");
    command.add(
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .filter(jar -> !new File(jar).getName().startsWith("hadoop-client-minicluster"))
            .collect(Collectors.joining(File.pathSeparator)));
    command.addAll(
        List.of(
            Main.class.getName(),
            "server",
            "--until-input-ends",
            "--port",
            Integer.toString(nodePort)));
    command.addAll(joining);
    overrides.forEach((key, value) -> command.addAll(List.of("--set", key + "=" + value)));
    return command;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It only prints.
  private void announce(List<String> joining) throws IOException {
    List<String> addresses = new ArrayList<>();
    for (NodeProcess node : startedNodes()) {
      addresses.add(node.awaitAddress());
      int number = addresses.size();
      node.exit()
          .thenAccept(
              status -> {
                if (!isStopping) {
                  System.out.printf(
                      "Node %d has exited with status %d. See %s%n", number, status, logOf(number));
                }
              });
    }
    System.out.printf("Basalt is ready. Its data is in %s%n", data.toAbsolutePath().normalize());
    System.out.printf("Connect an HBase client with hbase.zookeeper.quorum=%s%n", joining.get(1));
    if (!addresses.isEmpty()) {
      System.out.printf(
          "or, with the RPC registry, %s%s%n",
          NodeProcess.ADDRESS_PREFIX, String.join(",", addresses));
      System.out.printf(
          "Connect a JDBC client to %s%n",
          startedNodes().stream().map(NodeProcess::jdbcUrl).collect(Collectors.joining(" or ")));
    }
    System.out.printf("Add a node with: basalt server --port 0 %s%n", String.join(" ", joining));
  }

  private synchronized List<NodeProcess> startedNodes() {
    return List.copyOf(nodes);
  }

  private Path logOf(int number) {
    return data.resolve("node-" + number + ".log");
  }

  /**
   * Stops the nodes. One that hangs is killed, and loses nothing. ZooKeeper and HDFS end with the
   * process, as Hadoop's own daemons do: a DataNode cannot be shut down from a shutdown hook.
   */
  private void stop() {
    isStopping = true;
    synchronized (this) {
      nodes.forEach(node -> node.handle().destroy());
      nodes.stream()
          .map(node -> node.exit().completeOnTimeout(-1, STOP_SECONDS, TimeUnit.SECONDS))
          .toList()
          .forEach(CompletableFuture::join);
      nodes.forEach(node -> node.handle().destroyForcibly());
      nodes.forEach(node -> node.exit().join());
    }
  }
}
