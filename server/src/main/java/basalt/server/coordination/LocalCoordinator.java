package basalt.server.coordination;

import basalt.api.BasaltException;
import basalt.api.TableName;
import basalt.api.admin.ServerName;
import basalt.runtime.NodeRuntime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The coordinator of a node that is alone, and so is master for as long as it runs. */
public final class LocalCoordinator implements Coordinator {
  private final NodeRuntime runtime;
  private final ServerName self;
  private final Optional<Supplier<EmbeddedZooKeeper>> zooKeeper;

  /**
   * Makes a cluster of one.
   *
   * @param zooKeeper lets clients find this node. It is asked for as late as can be.
   */
  public LocalCoordinator(
      NodeRuntime runtime, ServerName self, Optional<Supplier<EmbeddedZooKeeper>> zooKeeper) {
    this.runtime = runtime;
    this.self = self;
    this.zooKeeper = zooKeeper;
  }

  /** Returns the coordinator of a database that only its own process can reach. */
  public static LocalCoordinator withoutNetwork(NodeRuntime runtime) {
    return new LocalCoordinator(
        runtime,
        new ServerName("localhost", 0, StartCodes.next(runtime.clock())),
        Optional.empty());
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
    return runtime.random().uniqueName();
  }

  /** No other node can take over, so only its own failure ends its right to serve. */
  @Override
  public void checkLease() {
    Optional<Throwable> failure = runtime.scheduler().failure();
    if (failure.isPresent()) {
      throw BasaltException.stoppedBy(failure.get());
    }
  }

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
