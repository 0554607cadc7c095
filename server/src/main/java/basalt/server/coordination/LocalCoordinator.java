package basalt.server.coordination;

import basalt.api.admin.ServerName;
import basalt.storage.io.Clock;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/** The coordinator of a node that is alone, and so is master for as long as it runs. */
public final class LocalCoordinator implements Coordinator {
  private final ServerName self;
  private final Consumer<String> announcer;

  /**
   * Makes a cluster of one.
   *
   * @param announcer given the cluster's id, lets clients find this node
   */
  public LocalCoordinator(ServerName self, Consumer<String> announcer) {
    this.self = self;
    this.announcer = announcer;
  }

  /** Returns the coordinator of a database that only its own process can reach. */
  public static LocalCoordinator withoutNetwork(Clock clock) {
    return new LocalCoordinator(
        new ServerName("localhost", 0, StartCodes.next(clock)), clusterId -> {});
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
    announcer.accept(clusterId);
  }
}
