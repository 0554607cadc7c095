package basalt.bench;

import basalt.bench.peer.Launch;
import basalt.bench.peer.Ports;
import basalt.bench.peer.ServerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.ServerName;

/** Three nodes of Basalt, or a master and three region servers of HBase. */
final class Nodes implements AutoCloseable {
  static final int COUNT = 3;

  private static final int SESSION_MILLIS = 4000;
  private static final String HBASE_ZNODE = "/reference";

  private final Peer peer;
  private final SharedServices services;
  private final List<ServerProcess> processes = new ArrayList<>();

  Nodes(Peer peer, SharedServices services, Path folder, BenchOptions options)
      throws IOException, InterruptedException {
    this.peer = peer;
    this.services = services;
    if (peer == Peer.HBASE) {
      start(
          hbase(folder.resolve("master"), "master.HMaster", "Registered as active master"), folder);
    }
    for (int i = 0; i < COUNT; i++) {
      start(
          peer == Peer.HBASE
              ? hbase(folder.resolve("server-" + i), "regionserver.HRegionServer", "Serving as")
              : basalt(options),
          folder);
    }
  }

  private void start(Launch launch, Path folder) throws IOException, InterruptedException {
    processes.add(
        new ServerProcess(launch, folder.resolve(peer.title + "-" + processes.size() + ".log")));
  }

  private Launch basalt(BenchOptions options) throws IOException {
    List<String> settings = new ArrayList<>(options.settings);
    settings.add("zookeeper=" + services.zooKeeper());
    settings.add("zookeeper.session.timeout=" + SESSION_MILLIS + "ms");
    return Peer.basalt(services.hdfs() + "/basalt", settings, options);
  }

  private Launch hbase(Path folder, String program, String readyText) throws IOException {
    Map<String, Object> settings =
        Map.of(
            "hbase.cluster.distributed",
            true,
            "hbase.rootdir",
            services.hdfs() + "/hbase",
            "hbase.zookeeper.property.clientPort",
            services.zooKeeperPort(),
            "zookeeper.znode.parent",
            HBASE_ZNODE,
            "zookeeper.session.timeout",
            SESSION_MILLIS,
            // Its first wait for a lease is a heartbeat and a second, by default for heartbeats of
            // 3 s.
            "hbase.lease.recovery.first.timeout",
            2000,
            "hbase.unsafe.stream.capability.enforce",
            true);
    return Launch.hbase(List.of(Peer.HEAP), folder, Ports.free(), settings, program, readyText);
  }

  List<ServerProcess> processes() {
    return processes;
  }

  ServerProcess processOf(ServerName server) {
    return processes.stream()
        .filter(process -> process.ports().rpc() == server.getPort())
        .findFirst()
        .orElseThrow();
  }

  String zooKeeper() {
    return services.zooKeeper();
  }

  /** Returns the znode that has a child for each live node. */
  String membersZnode() {
    return peer == Peer.HBASE ? HBASE_ZNODE + "/rs" : "/hbase/basalt-nodes";
  }

  Configuration clientSettings() {
    Configuration settings = new Ports(services.zooKeeperPort(), 0, 0, 0).clientSettings();
    if (peer == Peer.HBASE) {
      settings.set("zookeeper.znode.parent", HBASE_ZNODE);
    }
    return settings;
  }

  @Override
  public void close() {
    processes.forEach(ServerProcess::kill);
  }
}
