package basalt.server;

import basalt.api.admin.Admin;
import basalt.master.Catalog;
import basalt.server.catalog.CatalogStore;
import basalt.server.control.Janitor;
import basalt.server.control.Master;
import basalt.server.coordination.Coordinator;
import basalt.server.data.DataService;
import basalt.server.settings.Settings;
import basalt.storage.Engine;
import basalt.storage.io.Clock;
import basalt.storage.io.Disk;
import java.io.IOException;

/** A whole database in this process, with no network of its own. Safe for many threads. */
public final class Node implements AutoCloseable {
  private final Opened opened;
  private final String clusterId;
  private final Master master;
  private final DataService data;

  private Node(Disk disk, Clock clock, Settings settings, Coordinator coordinator, Opened opened)
      throws IOException {
    this.opened = opened;
    CatalogStore store = new CatalogStore(disk);
    Catalog catalog = Master.beginEpoch(store);
    clusterId = catalog.clusterId();
    Janitor janitor = new Janitor(clock, settings.get(Settings.REGION_MAX_SIZE));
    Engine engine =
        opened.add(
            Engine.open(
                disk, clock, settings.storage(), Master.specs(catalog), janitor::filesChanged));
    master = opened.add(new Master(store, catalog, engine, janitor, coordinator.self(), clock));
    data = opened.add(new DataService(engine, master.directory(), clock, settings.dataLimits()));
    coordinator.announceMaster(clusterId);
  }

  /** Recovers the database on the disk, or creates one. The disk stays the caller's to close. */
  public static Node open(Disk disk, Clock clock, Settings settings, Coordinator coordinator)
      throws IOException {
    return Opened.opening(opened -> new Node(disk, clock, settings, coordinator, opened));
  }

  public String clusterId() {
    return clusterId;
  }

  public Admin admin() {
    return master;
  }

  public DataService data() {
    return data;
  }

  @Override
  public void close() {
    opened.close();
  }
}
