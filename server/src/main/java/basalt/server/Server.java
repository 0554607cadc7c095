package basalt.server;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.admin.ServerName;
import basalt.runtime.NodeRuntime;
import basalt.runtime.Scheduler;
import basalt.server.coordination.EmbeddedZooKeeper;
import basalt.server.coordination.LocalCoordinator;
import basalt.server.security.NodeKeys;
import basalt.server.settings.Settings;
import basalt.storage.io.Disk;
import basalt.storage.io.LocalDisk;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A database of one node, on its ports. */
public final class Server implements AutoCloseable {
  private final OpenResources opened;
  private final ServedNode node;
  private final int zooKeeperPort;

  private Server(Settings settings, NodeRuntime runtime, OpenResources opened) throws IOException {
    this.opened = opened;
    opened.closeOnFailure(runtime.scheduler());
    InetAddress address = settings.listenAddress();
    NodeKeys keys = NodeKeys.of(settings);
    Disk disk = opened.add(openDisk(settings.dataFolder(), runtime));
    // Most of starting is loading classes, so ZooKeeper's load beside the rest.
    CompletableFuture<EmbeddedZooKeeper> zooKeeper =
        bindZooKeeper(
            runtime.scheduler(),
            new InetSocketAddress(address, settings.get(Settings.ZOOKEEPER_PORT)),
            keys);
    opened.add(
        () ->
            zooKeeper
                .thenAccept(EmbeddedZooKeeper::close)
                .exceptionally(reportedBelow -> null)
                .join());
    node =
        opened.add(
            ServedNode.start(
                settings,
                runtime,
                keys,
                disk,
                settings.get(Settings.PORT),
                self ->
                    new LocalCoordinator(
                        runtime, self, Optional.of(() -> BasaltException.await(zooKeeper)))));
    zooKeeperPort = BasaltException.await(zooKeeper).port();
  }

  public static Server start(Settings settings) throws IOException {
    return start(settings, NodeRuntime.system());
  }

  /** Returns once clients can connect. A port of 0 is chosen by the system. */
  public static Server start(Settings settings, NodeRuntime runtime) throws IOException {
    return OpenResources.opening(opened -> new Server(settings, runtime, opened));
  }

  public ServerName name() {
    return node.name();
  }

  /** Returns the database, for code in this process. Do not close it. */
  public Database database() {
    return node.node().database();
  }

  public ServedNode served() {
    return node;
  }

  public int zooKeeperPort() {
    return zooKeeperPort;
  }

  @Override
  public void close() {
    opened.close();
  }

  private static Disk openDisk(Path folder, NodeRuntime runtime) throws IOException {
    try {
      return LocalDisk.open(folder, runtime);
    } catch (FileSystemException e) {
      // The message of such an exception is often the path alone.
      String reason =
          e instanceof AccessDeniedException ? "is not writable" : "cannot be made a folder";
      throw new IOException(
          "Cannot use the data folder %s: %s %s.".formatted(folder, e.getMessage(), reason), e);
    }
  }

  private static CompletableFuture<EmbeddedZooKeeper> bindZooKeeper(
      Scheduler scheduler, InetSocketAddress address, NodeKeys keys) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return EmbeddedZooKeeper.bind(address, keys.tls());
          } catch (IOException e) {
            throw new BasaltException(ErrorCode.UNAVAILABLE, String.valueOf(e.getMessage()), e);
          }
        },
        task -> scheduler.start("start", task));
  }
}
