package basalt.cluster.local;

import basalt.cluster.HdfsSettings;
import basalt.runtime.Clock;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/** A NameNode and its DataNodes in this process, on loopback ports that the system picks. */
public final class LocalHdfs implements Closeable {
  private static final String ANY_PORT = "127.0.0.1:0";
  private static final int MAX_REPLICAS = 3;
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
  private static final int MAX_POLLS = 3000;

  private final Path folder;
  private final Map<String, String> options;
  private final Configuration configuration = new HdfsConfiguration();
  private final List<DataNode> dataNodes = new ArrayList<>();
  private final NameNode nameNode;

  private LocalHdfs(Path folder, Map<String, String> options) throws IOException {
    this.options = options;
    options.forEach(configuration::set);
    this.folder = folder;
    DefaultMetricsSystem.setMiniClusterMode(true);
    Path names = folder.resolve("names");
    configuration.set("fs.defaultFS", "hdfs://" + ANY_PORT);
    configuration.set("dfs.namenode.name.dir", names.toUri().toASCIIString());
    Stream.of(
            "dfs.namenode.rpc-address",
            "dfs.namenode.http-address",
            "dfs.datanode.http.address",
            "dfs.datanode.ipc.address")
        .forEach(key -> configuration.set(key, ANY_PORT));
    configuration.set("dfs.datanode.hostname", "127.0.0.1");
    configuration.setBoolean("dfs.namenode.datanode.registration.ip-hostname-check", false);
    configuration.setBoolean("dfs.namenode.redundancy.considerLoad", false);
    configuration.setInt("dfs.namenode.safemode.extension", 0);
    // Lease recovery, and so every failover, waits for a heartbeat. The other settings for servers
    // are against a DataNode that fails alone, which these cannot.
    configuration.set("dfs.heartbeat.interval", "1s");
    if (!Files.exists(names.resolve("current").resolve("VERSION"))) {
      NameNode.format(configuration);
    }
    nameNode = new NameNode(configuration);
    configuration.set("fs.defaultFS", address());
    configuration.set(
        "dfs.namenode.rpc-address", "127.0.0.1:" + nameNode.getNameNodeAddress().getPort());
  }

  /** Returns once files can be written. Each DataNode that the folder has had starts again too. */
  public static LocalHdfs start(Path folder, int dataNodeCount) throws IOException {
    return start(folder, dataNodeCount, Map.of());
  }

  /** Takes more of Hadoop's options, for the servers and their clients. */
  public static LocalHdfs start(Path folder, int dataNodeCount, Map<String, String> options)
      throws IOException {
    LocalHdfs hdfs = new LocalHdfs(folder.toAbsolutePath(), options);
    try {
      for (int i = 0; i < dataNodeCount || Files.exists(hdfs.blocksFolder(i)); i++) {
        hdfs.startDataNode(i);
      }
      hdfs.awaitService();
      hdfs.writeClientConfig();
      return hdfs;
    } catch (IOException | RuntimeException e) {
      hdfs.close();
      throw e;
    }
  }

  /** Returns {@code hdfs://HOST:PORT}. */
  public String address() {
    return "hdfs://127.0.0.1:" + nameNode.getNameNodeAddress().getPort();
  }

  /** Returns the folder of the {@code hdfs-site.xml} for clients. */
  public Path configFolder() {
    return folder;
  }

  private void startDataNode(int number) throws IOException {
    Configuration own = new HdfsConfiguration(configuration);
    own.set("dfs.datanode.data.dir", blocksFolder(number).toUri().toASCIIString());
    own.set("dfs.datanode.address", ANY_PORT);
    dataNodes.add(DataNode.createDataNode(new String[0], own));
  }

  private Path blocksFolder(int number) {
    return folder.resolve("blocks-" + number);
  }

  private void awaitService() throws IOException {
    for (int polls = 0;
        nameNode.isInSafeMode()
            || nameNode.getNamesystem().getNumLiveDataNodes() < dataNodes.size()
            || nameNode.getNamesystem().getCapacityTotal() == 0;
        polls++) {
      if (polls == MAX_POLLS) {
        throw new IOException(
            "HDFS in " + folder + " did not start. " + nameNode.getNamesystem().getSafemode());
      }
      Clock.SYSTEM.pause(POLL_NANOS);
    }
  }

  private void writeClientConfig() throws IOException {
    Configuration client = new Configuration(false);
    HdfsSettings.forServers().forEach(client::set);
    options.forEach(client::set);
    client.setInt("dfs.replication", Math.min(MAX_REPLICAS, dataNodes.size()));
    try (OutputStream out = Files.newOutputStream(folder.resolve("hdfs-site.xml"))) {
      client.writeXml(out);
    }
  }

  @Override
  public void close() {
    dataNodes.forEach(DataNode::shutdown);
    dataNodes.clear();
    nameNode.stop();
  }
}
