package basalt.server.catalog;

import basalt.api.BasaltException;
import basalt.api.admin.ServerName;
import basalt.master.Catalog;
import basalt.master.placement.ClusterState;
import basalt.master.placement.Placement;
import basalt.storage.io.Disk;
import basalt.storage.io.SetAside;
import basalt.storage.log.LogMark;
import basalt.storage.manifest.Manifests;
import basalt.storage.manifest.Sweeper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Takes a catalog whose newest commits are lost back to the last that can be read. */
public final class CatalogSalvage {
  private CatalogSalvage() {}

  /**
   * Returns a paragraph on what is lost, or none. No node may be running.
   *
   * @param accepts whether to go back, and set aside all that the older catalog does not name
   */
  public static Optional<String> run(Disk disk, boolean accepts) throws IOException {
    StoredCatalog stored = StoredCatalog.read(disk);
    BasaltException loss = stored.loss();
    ClusterState state = stored.state();
    if (loss == null || state == null) {
      stored.requireWhole();
      return Optional.empty();
    }
    Sweeper.Findings findings = new Sweeper(disk).find(state.catalog().liveRegions(), region -> 0);
    List<String> unnamed =
        Stream.concat(findings.garbage().stream(), findings.held().stream()).toList();
    List<String> folders =
        new Manifests(disk)
            .filesOfRegionsAbove(state.catalog().lastId()).stream()
                .map(Disk::folderOf)
                .distinct()
                .toList();
    String report =
        """
        Lost: each change of tables, regions, snapshots, users and grants after %s.
          Lost with it: all rows of the tables and regions that were made since%s.
          %s\
        """
            .formatted(
                disk.describe(stored.last()),
                folders.isEmpty() ? "" : ", as in " + String.join(", ", folders),
                loss.getMessage());
    if (accepts) {
      SetAside setAside = new SetAside(disk);
      for (String path : unnamed) {
        setAside.add(path, report);
      }
      for (String log : LogFolders.list(disk)) {
        setAside.add(log, report);
      }
      for (String file : disk.list(CatalogName.FOLDER)) {
        if (CatalogName.parse(file).isPresent()) {
          setAside.add(CatalogName.FOLDER + "/" + file, report);
        }
      }
      new CatalogStore(disk).commit(caughtUp(disk, state, stored.lastEpoch()));
    }
    return Optional.of(report);
  }

  /**
   * Passes the epochs and ids that the lost commits used, and the owners that they gave regions.
   */
  private static ClusterState caughtUp(Disk disk, ClusterState state, long lastEpoch)
      throws IOException {
    Catalog catalog = state.catalog();
    while (catalog.epoch() <= lastEpoch) {
      catalog = catalog.nextEpoch();
    }
    Map<ServerName, Map<Long, Long>> startsByNode = new HashMap<>();
    for (String log : LogFolders.list(disk)) {
      LogMark.read(disk, log)
          .map(LogMark.Extent::starts)
          .ifPresent(starts -> startsByNode.put(LogFolders.nodeOf(log), starts));
    }
    Manifests manifests = new Manifests(disk);
    List<Placement> placements = new ArrayList<>();
    for (Placement old : state.placements().all().toList()) {
      long id = old.region().id();
      Stream<ServerName> writers =
          startsByNode.entrySet().stream()
              .filter(starts -> starts.getValue().containsKey(id))
              .sorted(Comparator.comparing(starts -> starts.getValue().getOrDefault(id, 0L)))
              .map(Map.Entry::getKey);
      List<ServerName> owners =
          Stream.concat(Stream.concat(old.logs().stream(), Stream.of(old.node())), writers)
              .distinct()
              .toList();
      placements.add(
          new Placement(
              old.region(),
              owners.get(owners.size() - 1),
              Math.max(old.epoch(), manifests.lastEpochOf(old.region())),
              owners.subList(0, owners.size() - 1)));
    }
    return new ClusterState(
        catalog, state.placements().with(placements, List.of()), Set.of(), List.of());
  }
}
