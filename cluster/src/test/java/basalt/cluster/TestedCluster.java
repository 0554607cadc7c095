package basalt.cluster;

import basalt.api.Database;
import basalt.client.Basalt;
import basalt.cluster.local.LocalZooKeeper;
import basalt.cluster.local.NodeProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryForever;

/** Three nodes as processes, each behind links of its own, on a real ZooKeeper. */
final class TestedCluster implements AutoCloseable {
  /** The place of one node, which keeps its address when it starts again. */
  final class Slot {
    final Link toZooKeeper = new Link(zooKeeperPort);
    final Link fromOthers;
    NodeProcess process;
    private final int number;

    /** Keeps the node's port from the links, whose own the system picks, until the node starts. */
    private final ServerSocket reserved = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());

    private final int port = reserved.getLocalPort();

    Slot(int number) throws IOException {
      this.number = number;
      fromOthers = new Link(port);
    }

    void start() throws IOException {
      reserved.close();
      process =
          Processes.start(
              TestedNode.class,
              List.of(
                  Boolean.toString(fences),
                  "zookeeper=" + toZooKeeper.address(),
                  "data=" + data,
                  "hdfs.config=" + hdfsConfig,
                  "port=" + port,
                  "advertise=" + fromOthers.address(),
                  // So that faults also meet flushes, compactions and rolls of the log.
                  "memtable.flush.size=32kb",
                  "log.segment.size=32kb"),
              logs.resolve("node-" + number + ".log"));
    }

    void signal(String name) throws IOException, InterruptedException {
      Processes.signal(process, name);
    }

    void kill() {
      Processes.kill(process);
    }

    boolean isMember() throws Exception {
      return members().contains(this);
    }
  }

  final List<Slot> slots = new ArrayList<>();
  final int zooKeeperPort;
  final boolean fences;
  private final Path folder;
  private final String data;
  private final String hdfsConfig;
  private final Path logs = Processes.newLogFolder();

  private final CuratorFramework observer;
  private LocalZooKeeper zooKeeper;

  TestedCluster(Path folder, boolean fences, String data, String hdfsConfig)
      throws IOException, InterruptedException {
    this.folder = folder;
    this.fences = fences;
    this.data = data;
    this.hdfsConfig = hdfsConfig;
    zooKeeper = LocalZooKeeper.start(folder.resolve("zookeeper"), 0);
    zooKeeperPort = zooKeeper.port();
    observer =
        CuratorFrameworkFactory.newClient("127.0.0.1:" + zooKeeperPort, new RetryForever(100));
    observer.start();
    for (int number = 0; number < 3; number++) {
      slots.add(new Slot(number));
    }
    for (Slot slot : slots) {
      slot.start();
    }
    for (Slot slot : slots) {
      slot.process.awaitAddress();
    }
  }

  /** Returns the nodes that have a session, the master first. */
  List<Slot> members() throws Exception {
    return observer.getChildren().forPath("/hbase/basalt-nodes").stream()
        .sorted(Comparator.comparing(name -> name.substring(name.lastIndexOf('_'))))
        .flatMap(
            name ->
                slots.stream()
                    .filter(
                        slot -> name.startsWith(slot.fromOthers.address().replace(':', ',') + ",")))
        .toList();
  }

  /** Returns Basalt's own client, which knows all the nodes. */
  Database connect() {
    return Basalt.connect(
        slots.stream().map(slot -> slot.fromOthers.address()).toArray(String[]::new));
  }

  void stopZooKeeper() throws IOException {
    zooKeeper.close();
  }

  void startZooKeeper() throws IOException, InterruptedException {
    zooKeeper = LocalZooKeeper.start(folder.resolve("zookeeper"), zooKeeperPort);
  }

  @Override
  public void close() throws IOException {
    for (Slot slot : slots) {
      slot.kill();
      slot.toZooKeeper.close();
      slot.fromOthers.close();
    }
    observer.close();
    zooKeeper.close();
  }
}
