package basalt.cluster.local;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.zookeeper.server.PurgeTxnLog;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;

/** A ZooKeeper of one server, on loopback. Its sessions outlast a restart on the same folder. */
public final class LocalZooKeeper implements Closeable {
  /** A session expires at the first tick after its timeout. */
  private static final int TICK_MILLIS = 100;

  private static final int MAX_SESSION_MILLIS = 600_000;
  private static final int KEPT_SNAPSHOTS = 3;

  private final FileTxnSnapLog files;
  private final ServerCnxnFactory connections;

  private LocalZooKeeper(FileTxnSnapLog files, ServerCnxnFactory connections) {
    this.files = files;
    this.connections = connections;
  }

  /** A port of 0 is chosen by the system. */
  public static LocalZooKeeper start(Path folder, int port)
      throws IOException, InterruptedException {
    // Nothing in it need survive a power cut, and a slow sync would cost the nodes their leases.
    System.setProperty("zookeeper.forceSync", "no");
    System.setProperty("zookeeper.preAllocSize", "1024");
    Files.createDirectories(folder);
    FileTxnSnapLog files = new FileTxnSnapLog(folder.toFile(), folder.toFile());
    PurgeTxnLog.purge(folder.toFile(), folder.toFile(), KEPT_SNAPSHOTS);
    ServerCnxnFactory connections;
    try {
      connections =
          ServerCnxnFactory.createFactory(
              new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    } catch (IOException e) {
      throw new IOException(
          "Cannot listen for ZooKeeper clients on 127.0.0.1:" + port + ": " + e.getMessage(), e);
    }
    ZooKeeperServer server = new ZooKeeperServer(files, TICK_MILLIS, "");
    server.setMaxSessionTimeout(MAX_SESSION_MILLIS);
    connections.startup(server);
    return new LocalZooKeeper(files, connections);
  }

  public int port() {
    return connections.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    connections.shutdown();
    files.close();
  }
}
