package basalt.server;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.client.Basalt;
import basalt.runtime.NodeRuntime;
import basalt.server.coordination.LocalCoordinator;
import basalt.server.settings.Settings;
import basalt.storage.io.Disk;
import basalt.storage.io.LocalDisk;
import basalt.wire.client.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Serves {@link Basalt#open}, which finds it as a service. */
public final class FolderEmbedder implements Basalt.Embedder {
  /** The heap is mostly the application's. */
  private static final Settings SETTINGS =
      Settings.of(Map.of(Settings.MEMTABLE_BUDGET.key(), "12%", Settings.CACHE_SIZE.key(), "12%"));

  @Override
  public Transport open(Path folder) {
    try {
      return OpenResources.opening(
          opened -> {
            NodeRuntime runtime = NodeRuntime.system();
            opened.closeOnFailure(runtime.scheduler());
            Disk disk = opened.add(LocalDisk.open(folder, runtime));
            return new LocalTransport(
                opened.add(
                    Node.open(disk, runtime, SETTINGS, LocalCoordinator.withoutNetwork(runtime))),
                opened::close);
          });
    } catch (IOException e) {
      throw new BasaltException(
          ErrorCode.UNAVAILABLE, "Cannot open " + folder + ": " + e.getMessage(), e);
    }
  }
}
