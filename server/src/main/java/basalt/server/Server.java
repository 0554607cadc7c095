package basalt.server;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.admin.ServerName;
import basalt.server.coordination.Coordinator;
import basalt.server.coordination.EmbeddedZooKeeper;
import basalt.server.coordination.LocalCoordinator;
import basalt.server.settings.Settings;
import basalt.storage.Threads;
import basalt.storage.io.Clock;
import basalt.storage.io.Disk;
import basalt.storage.io.LocalDisk;
import basalt.wire.admin.AdminServices;
import basalt.wire.data.ClientService;
import basalt.wire.rpc.RpcServer;
import basalt.wire.rpc.Service;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A single {@link Node} on its ports, which are all on loopback. */
public final class Server implements AutoCloseable {
  private static final byte[] LOOPBACK = {127, 0, 0, 1};

  /** Changes run one at a time. The other threads keep queries moving while changes wait. */
  private static final int ADMIN_THREADS = 32;

  private static final int ADMIN_QUEUE_LENGTH = 4096;

  private final Opened opened;
  private final ServerName name;
  private final int zooKeeperPort;

  private Server(Settings settings, Opened opened) throws IOException {
    this.opened = opened;
    Disk disk = opened.add(openDisk(settings.get(Settings.DATA)));
    // Most of starting is loading classes, so ZooKeeper's load beside the rest.
    CompletableFuture<EmbeddedZooKeeper> zooKeeper =
        bindZooKeeper(settings.get(Settings.ZOOKEEPER_PORT));
    opened.add(
        () ->
            zooKeeper
                .thenAccept(EmbeddedZooKeeper::close)
                .exceptionally(reportedBelow -> null)
                .join());
    RpcServer rpc =
        opened.add(RpcServer.bind(loopback(settings.get(Settings.PORT)), settings.rpcLimits()));
    ServerName self =
        new ServerName(
            rpc.address().getAddress().getHostAddress(),
            rpc.address().getPort(),
            Clock.SYSTEM.millis());
    Coordinator coordinator =
        new LocalCoordinator(
            self, clusterId -> BasaltException.await(zooKeeper).serve(clusterId, self));
    Node node = opened.add(Node.open(disk, Clock.SYSTEM, settings, coordinator));

    ExecutorService adminThreads = adminThreads();
    opened.add(() -> drain(adminThreads));
    List<Service> services =
        new ArrayList<>(
            AdminServices.of(node.admin(), coordinator, node.clusterId(), adminThreads));
    services.add(new ClientService(node.data()));
    rpc.serve(services, node.clusterId());
    opened.add(rpc); // Again, so that calls stop before the node does.
    name = self;
    zooKeeperPort = BasaltException.await(zooKeeper).port();
  }

  /** Returns once clients can connect. A port of 0 is chosen by the system. */
  public static Server start(Settings settings) throws IOException {
    return Opened.opening(opened -> new Server(settings, opened));
  }

  public ServerName name() {
    return name;
  }

  public int zooKeeperPort() {
    return zooKeeperPort;
  }

  @Override
  public void close() {
    opened.close();
  }

  private static Disk openDisk(Path folder) throws IOException {
    try {
      return LocalDisk.open(folder);
    } catch (FileSystemException e) {
      // The message of such an exception is often the path alone.
      String reason =
          e instanceof AccessDeniedException ? "is not writable" : "cannot be made a folder";
      throw new IOException(
          "Cannot use the data folder %s: %s %s.".formatted(folder, e.getMessage(), reason), e);
    }
  }

  private static CompletableFuture<EmbeddedZooKeeper> bindZooKeeper(int port) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return EmbeddedZooKeeper.bind(loopback(port));
          } catch (IOException e) {
            throw new BasaltException(ErrorCode.UNAVAILABLE, String.valueOf(e.getMessage()), e);
          }
        },
        task -> Threads.named("start").newThread(task).start());
  }

  private static InetSocketAddress loopback(int port) throws IOException {
    return new InetSocketAddress(InetAddress.getByAddress(LOOPBACK), port);
  }

  private static ExecutorService adminThreads() {
    ThreadPoolExecutor threads =
        new ThreadPoolExecutor(
            ADMIN_THREADS,
            ADMIN_THREADS,
            1,
            TimeUnit.MINUTES,
            new ArrayBlockingQueue<>(ADMIN_QUEUE_LENGTH),
            Threads.named("admin"));
    threads.allowCoreThreadTimeOut(true);
    return threads;
  }

  /** Lets changes in progress end. One that does not is as safe to cut off as in a crash. */
  private static void drain(ExecutorService threads) throws InterruptedException {
    threads.shutdown();
    threads.awaitTermination(30, TimeUnit.SECONDS);
  }
}
