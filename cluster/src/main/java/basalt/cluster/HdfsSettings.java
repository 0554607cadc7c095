package basalt.cluster;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HAUtilClient;

/**
 * Hadoop's settings: those that Basalt gives its client, and those that it needs of the servers.
 */
public final class HdfsSettings {
  /**
   * A setting of the servers that must not exceed a value.
   *
   * @param unit that of a bare number
   */
  private record Limit(String key, long most, long hadoopDefault, TimeUnit unit) {
    /** To Hadoop, no time at all means no timeout. */
    boolean isKeptBy(Configuration site) {
      long value = site.getTimeDuration(key, hadoopDefault, unit, MILLISECONDS);
      return value <= unit.toMillis(most) && (value > 0 || key.contains("retries"));
    }
  }

  /** Each bounds a step of recovering a dead node's log when one of its DataNodes is gone too. */
  private static final List<Limit> LIMITS =
      List.of(
          // A DataNode learns at its next heartbeat that it is to lead the recovery.
          new Limit("dfs.heartbeat.interval", 1, 3, SECONDS),
          // The NameNode leaves a stale DataNode out of it, if two others remain.
          new Limit("dfs.namenode.stale.datanode.interval", 3000, 30_000, MILLISECONDS),
          // Otherwise the leader waits for the one that hangs, or calls the one that is gone.
          new Limit("dfs.client.socket-timeout", 5000, 60_000, MILLISECONDS),
          new Limit("ipc.client.connect.timeout", 2000, 20_000, MILLISECONDS),
          new Limit("ipc.client.connect.max.retries", 1, 10, MILLISECONDS),
          new Limit("ipc.client.connect.max.retries.on.timeouts", 1, 45, MILLISECONDS));

  /** HDFS's own values suit batch jobs. The operator's files override these. */
  private static final Map<String, String> TUNING =
      Map.of(
          "fs.permissions.umask-mode", "077",
          // Closing a file polls the NameNode, by default first after 400 ms.
          "dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "2",
          "dfs.client.block.write.locateFollowingBlock.max.delay.ms", "1000",
          "dfs.client.block.write.locateFollowingBlock.retries", "30",
          // In a small cluster there is no DataNode to replace a failed one with.
          "dfs.client.block.write.replace-datanode-on-failure.best-effort", "true",
          "dfs.datanode.socket.write.timeout", "10000",
          "dfs.client.retry.window.base", "200");

  /** Where there is a standby, leaving a NameNode that hangs is better than waiting for it. */
  private static final Map<String, String> FAILOVER_TUNING =
      Map.of(
          "ipc.client.rpc-timeout.ms", "4000",
          "dfs.client.failover.sleep.base.millis", "100",
          "dfs.client.failover.sleep.max.millis", "500",
          "dfs.client.failover.max.attempts", "30");

  private HdfsSettings() {}

  /** Returns the settings that the NameNodes and DataNodes need. */
  public static Map<String, String> forServers() {
    return LIMITS.stream()
        .collect(Collectors.toMap(Limit::key, limit -> Long.toString(limit.most())));
  }

  /** Returns, as {@code KEY=VALUE}, those of {@link #forServers} that the folder's files exceed. */
  static List<String> unmetIn(String folder) throws IOException {
    Configuration site = withFiles(new Configuration(false), folder);
    return LIMITS.stream()
        .filter(limit -> !limit.isKeptBy(site))
        .map(limit -> limit.key() + "=" + limit.most())
        .toList();
  }

  /**
   * Returns the settings of a client.
   *
   * @param folder where {@code core-site.xml} and {@code hdfs-site.xml} are, or empty
   */
  static Configuration forClient(URI address, String folder) throws IOException {
    Configuration tuning = new Configuration(false);
    forServers().forEach(tuning::set);
    TUNING.forEach(tuning::set);
    if (HAUtilClient.isLogicalUri(withFiles(new Configuration(false), folder), address)) {
      FAILOVER_TUNING.forEach(tuning::set);
    }
    Configuration client = new Configuration();
    client.addResource(tuning);
    withFiles(client, folder);
    // Hadoop's shutdown hook would close it while the node is still flushing.
    client.setBoolean("fs.automatic.close", false);
    // Nodes read what other nodes wrote, so an Observer NameNode must catch up before each read.
    client.setInt("dfs.client.failover.observer.auto-msync-period." + address.getHost(), 0);
    return client;
  }

  private static Configuration withFiles(Configuration configuration, String folder)
      throws IOException {
    if (folder.isEmpty()) {
      return configuration;
    }
    List<Path> files =
        Stream.of("core-site.xml", "hdfs-site.xml")
            .map(name -> Path.of(folder, name))
            .filter(Files::exists)
            .toList();
    if (files.isEmpty()) {
      throw new IOException("There is neither core-site.xml nor hdfs-site.xml in " + folder + ".");
    }
    files.forEach(file -> configuration.addResource(new org.apache.hadoop.fs.Path(file.toUri())));
    return configuration;
  }
}
