package basalt.server.coordination;

import basalt.api.TableName;
import basalt.api.admin.ServerName;
import basalt.storage.io.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/** The coordinator of a node that is alone, and so is master for as long as it runs. */
public final class LocalCoordinator implements Coordinator {
  private final ServerName self;
  private final Optional<Supplier<EmbeddedZooKeeper>> zooKeeper;

  /**
   * Makes a cluster of one.
   *
   * @param zooKeeper lets clients find this node. It is asked for as late as can be.
   */
  public LocalCoordinator(ServerName self, Optional<Supplier<EmbeddedZooKeeper>> zooKeeper) {
    this.self = self;
    this.zooKeeper = zooKeeper;
  }

  /** Returns the coordinator of a database that only its own process can reach. */
  public static LocalCoordinator withoutNetwork(Clock clock) {
    return new LocalCoordinator(
        new ServerName("localhost", 0, StartCodes.next(clock)), Optional.empty());
  }

  @Override
  public ServerName self() {
    return self;
  }

  @Override
  public ServerName master() {
    return self;
  }

  @Override
  public List<ServerName> nodes() {
    return List.of(self);
  }

  @Override
  public String clusterId() {
    return UUID.randomUUID().toString();
  }

  @Override
  public void checkLease() {}

  @Override
  public void onChange(Runnable listener) {}

  @Override
  public void close() {}

  @Override
  public void announceMaster(String clusterId) {
    zooKeeper.ifPresent(server -> server.get().serve(clusterId, self));
  }

  @Override
  public void announceTables(Map<TableName, Boolean> tables) {
    zooKeeper.ifPresent(server -> server.get().announceTables(tables));
  }
}
