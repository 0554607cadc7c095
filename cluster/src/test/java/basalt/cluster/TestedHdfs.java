package basalt.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import basalt.cluster.local.NodeProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.ha.HAServiceProtocol;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.hdfs.tools.NNHAServiceTarget;
import org.apache.hadoop.ipc.RPC;

/**
 * An HDFS of two NameNodes and three DataNodes, each a process that can be killed or paused. It has
 * the settings that the manual gives.
 */
final class TestedHdfs implements AutoCloseable {
  static final String ADDRESS = "hdfs://tested";

  /** Below those that the system hands out, so no connection takes one while its server is down. */
  private static final int LAST_PORT = 32_000;

  private static final HAServiceProtocol.StateChangeRequestInfo BY_OPERATOR =
      new HAServiceProtocol.StateChangeRequestInfo(HAServiceProtocol.RequestSource.REQUEST_BY_USER);

  /** The place of one server, which keeps its ports and its folder when it starts again. */
  final class Daemon {
    final String name;
    final int port = freePort();
    NodeProcess process;
    private final List<String> arguments = new ArrayList<>();

    Daemon(String name) {
      this.name = name;
      arguments.addAll(List.of(name, folder.resolve("hdfs-site.xml").toString()));
    }

    void start() throws IOException {
      process = Processes.start(TestedHdfs.class, arguments, logs.resolve(name + ".log"));
    }

    void restart() throws IOException {
      Processes.kill(process);
      start();
      process.awaitAddress();
    }
  }

  final List<Daemon> dataNodes = new ArrayList<>();

  /** The active one first. */
  final List<Daemon> nameNodes = new ArrayList<>();

  private final Path folder;
  private final Path logs = Processes.newLogFolder();
  private final Configuration site = new Configuration(false);
  private int lastPort = LAST_PORT - 20 * (int) (ProcessHandle.current().pid() % 300);

  TestedHdfs(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
    HdfsSettings.forServers().forEach(site::set);
    site.set("fs.defaultFS", ADDRESS);
    site.set("dfs.nameservices", "tested");
    site.set("dfs.ha.namenodes.tested", "nn0,nn1");
    site.set(
        "dfs.client.failover.proxy.provider.tested",
        "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider");
    site.set("dfs.namenode.shared.edits.dir", folder.resolve("edits").toUri().toString());
    site.set("dfs.datanode.hostname", "127.0.0.1");
    site.set("dfs.datanode.http.address", "127.0.0.1:0");
    site.setBoolean("dfs.namenode.datanode.registration.ip-hostname-check", false);
    site.setBoolean("dfs.namenode.redundancy.considerLoad", false);
    site.setBoolean("dfs.namenode.state.context.enabled", true);
    site.setInt("dfs.namenode.safemode.extension", 0);
    site.set("dfs.ha.log-roll.period", "1s");
    site.set("dfs.ha.tail-edits.period", "1s");
    for (int number = 0; number < 2; number++) {
      Daemon node = new Daemon("nn" + number);
      site.set("dfs.namenode.rpc-address.tested." + node.name, "127.0.0.1:" + node.port);
      site.set("dfs.namenode.http-address.tested." + node.name, "127.0.0.1:" + freePort());
      site.set("dfs.namenode.name.dir.tested." + node.name, uriOf(node));
      node.arguments.add("dfs.ha.namenode.id=" + node.name);
      nameNodes.add(node);
    }
    for (int number = 0; number < 3; number++) {
      Daemon node = new Daemon("dn" + number);
      node.arguments.add("dfs.datanode.data.dir=" + uriOf(node));
      node.arguments.add("dfs.datanode.address=127.0.0.1:" + node.port);
      node.arguments.add("dfs.datanode.ipc.address=127.0.0.1:" + freePort());
      dataNodes.add(node);
    }
    writeSite(site, folder);
    format();
    start();
  }

  /** The program of a server. It takes its name, its file of settings, and more as KEY=VALUE. */
  public static void main(String[] arguments) throws IOException {
    Configuration settings = new HdfsConfiguration();
    settings.addResource(new org.apache.hadoop.fs.Path(arguments[1]));
    Stream.of(arguments)
        .skip(2)
        .map(one -> one.split("=", 2))
        .forEach(pair -> settings.set(pair[0], pair[1]));
    if (arguments[0].startsWith("nn")) {
      NameNode.createNameNode(new String[0], settings);
    } else {
      DataNode.createDataNode(new String[0], settings);
    }
    System.out.println(NodeProcess.ADDRESS_PREFIX + arguments[0]);
    Processes.haltAtEndOfInput();
  }

  String configFolder() {
    return folder.toString();
  }

  /** Returns a folder of settings for clients that read from an Observer NameNode. */
  String configFolderForObserver() throws IOException {
    Configuration client = new Configuration(site);
    client.set(
        "dfs.client.failover.proxy.provider.tested",
        "org.apache.hadoop.hdfs.server.namenode.ha.ObserverReadProxyProvider");
    return writeSite(client, Files.createDirectories(folder.resolve("observed"))).toString();
  }

  /** Returns the DataNodes' small files of blocks that hold a text. */
  List<Path> replicasWith(String text) throws IOException {
    List<Path> found = new ArrayList<>();
    for (Daemon node : dataNodes) {
      try (Stream<Path> files = Files.walk(folder.resolve(node.name))) {
        for (Path file :
            files.filter(one -> one.toString().matches(".*/finalized/.*blk_\\d+")).toList()) {
          if (Files.size(file) < 512 && Files.readString(file, ISO_8859_1).contains(text)) {
            found.add(file);
          }
        }
      }
    }
    return found;
  }

  /** Returns a stock client. */
  DistributedFileSystem connect() throws IOException {
    return (DistributedFileSystem) FileSystem.newInstance(settings());
  }

  /** Starts every server, and returns once a NameNode is active. */
  void start() throws IOException {
    for (Daemon server : servers()) {
      server.start();
    }
    for (Daemon server : servers()) {
      server.process.awaitAddress();
    }
    activateFirst();
    try (DistributedFileSystem client = connect()) {
      Processes.until(
          "every DataNode has room",
          () ->
              Stream.of(client.getDataNodeStats()).filter(node -> node.getRemaining() > 0).count()
                  == dataNodes.size());
    }
  }

  /** Makes the standby active. The other must be dead, or paused until it is restarted. */
  void failOver() throws IOException {
    nameNodes.add(nameNodes.remove(0));
    activateFirst();
  }

  private void activateFirst() throws IOException {
    tell(
        nameNodes.get(0),
        node -> {
          Processes.until(
              "it has left safe mode", () -> node.getServiceStatus().isReadyToBecomeActive());
          node.transitionToActive(BY_OPERATOR);
        });
  }

  void setObserving(boolean observes) throws IOException {
    tell(
        nameNodes.get(1),
        observes
            ? node -> node.transitionToObserver(BY_OPERATOR)
            : node -> node.transitionToStandby(BY_OPERATOR));
  }

  /** Kills every server. */
  @Override
  public void close() {
    servers().forEach(server -> Processes.kill(server.process));
  }

  private interface Transition {
    void apply(HAServiceProtocol nameNode) throws IOException;
  }

  private void tell(Daemon nameNode, Transition transition) throws IOException {
    HAServiceProtocol proxy =
        new NNHAServiceTarget(settings(), "tested", nameNode.name).getProxy(settings(), 60_000);
    try {
      transition.apply(proxy);
    } finally {
      RPC.stopProxy(proxy);
    }
  }

  private void format() throws IOException {
    Configuration first = settings();
    first.set("dfs.ha.namenode.id", "nn0");
    NameNode.format(first);
    FileUtil.copy(
        folder.resolve("nn0").toFile(),
        FileSystem.getLocal(first).getRaw(),
        new org.apache.hadoop.fs.Path(folder.resolve("nn1").toUri()),
        false,
        first);
  }

  private List<Daemon> servers() {
    return Stream.concat(nameNodes.stream(), dataNodes.stream()).toList();
  }

  private Configuration settings() {
    Configuration settings = new HdfsConfiguration();
    settings.addResource(site);
    return settings;
  }

  private String uriOf(Daemon server) {
    return folder.resolve(server.name).toUri().toString();
  }

  private static Path writeSite(Configuration settings, Path folder) throws IOException {
    try (OutputStream out = Files.newOutputStream(folder.resolve("hdfs-site.xml"))) {
      settings.writeXml(out);
    }
    return folder;
  }

  private int freePort() {
    try (ServerSocket free = new ServerSocket(--lastPort, 1, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    } catch (IOException taken) {
      return freePort();
    }
  }
}
