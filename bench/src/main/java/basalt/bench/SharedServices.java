package basalt.bench;

import basalt.bench.peer.Checkout;
import basalt.bench.peer.Launch;
import basalt.bench.peer.Ports;
import basalt.bench.peer.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * ZooKeeper, and HDFS with three DataNodes that report every second, as {@code basalt cluster} has.
 */
final class SharedServices implements AutoCloseable {
  private static final Pattern HDFS = Pattern.compile("hdfs://[^/]+");

  private final ServerProcess process;
  private final String hdfs;

  SharedServices(Path folder) throws IOException, InterruptedException {
    Ports ports = Ports.free();
    ProcessBuilder command =
        new ProcessBuilder(
            Checkout.file("basalt").toString(),
            "cluster",
            "--nodes",
            "0",
            "--datanodes",
            "3",
            "--data",
            folder.resolve("services").toString(),
            "--zookeeper-port",
            "" + ports.zooKeeper());
    Path log = folder.resolve("services.log");
    process = new ServerProcess(new Launch(command, "hdfs.config=", ports), log);
    hdfs = HDFS.matcher(Files.readString(log)).results().findFirst().orElseThrow().group();
  }

  ServerProcess process() {
    return process;
  }

  int zooKeeperPort() {
    return process.ports().zooKeeper();
  }

  String zooKeeper() {
    return "127.0.0.1:" + zooKeeperPort();
  }

  String hdfs() {
    return hdfs;
  }

  @Override
  public void close() {
    process.close();
  }
}
