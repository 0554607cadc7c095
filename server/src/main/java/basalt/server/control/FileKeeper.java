package basalt.server.control;

import basalt.api.BasaltException;
import basalt.api.RegionInfo;
import basalt.api.admin.ServerName;
import basalt.master.Catalog;
import basalt.master.SnapshotEntry;
import basalt.master.placement.Committer;
import basalt.master.placement.Placement;
import basalt.server.catalog.LogFolders;
import basalt.server.coordination.Coordinator;
import basalt.storage.file.StoreFileCheck;
import basalt.storage.io.Disk;
import basalt.storage.io.Format;
import basalt.storage.manifest.Manifests;
import basalt.storage.manifest.Sweeper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The master's care of the data folder: it deletes garbage and dead logs, mends the small files
 * that no region writes, and knows of the damage that no region meets. Safe for many threads.
 */
final class FileKeeper {
  private record Garbage(List<String> files, List<String> logs) {}

  private final Disk disk;
  private final Coordinator coordinator;
  private final NodeCaller links;
  private final Sweeper sweeper;
  private final Map<String, String> damageByPath = new ConcurrentSkipListMap<>();
  private volatile List<String> lostSnapshots = List.of();

  FileKeeper(Disk disk, Coordinator coordinator, NodeCaller links) {
    this.disk = disk;
    this.coordinator = coordinator;
    this.links = links;
    sweeper = new Sweeper(disk);
  }

  /**
   * Deletes the logs that no region needs, and perhaps the files that nothing names. Returns false
   * if some garbage had to stay for now.
   */
  synchronized boolean sweep(Term term, boolean includeFiles) {
    Garbage garbage =
        term.committer()
            .betweenChanges(
                () ->
                    new Garbage(
                        includeFiles ? findFiles(term).garbage() : List.of(), findLogs(term)));
    // Under a later master, a file that was not known here could be in use.
    coordinator.checkLease();
    try {
      for (String log : garbage.logs()) {
        LogFolders.delete(disk, log);
      }
      List<String> unread = disk.isShared() ? unread(garbage.files()) : garbage.files();
      sweeper.delete(unread);
      return unread.size() == garbage.files().size();
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
  }

  /** Returns the files that stay only because a manifest which may have named them is lost. */
  synchronized List<String> heldFiles(Term term) {
    return term.committer().betweenChanges(() -> findFiles(term)).held();
  }

  /** Runs a task while no file is deleted. */
  synchronized <T> T betweenSweeps(Callable<T> task) {
    try {
      return task.call();
    } catch (Exception e) {
      throw BasaltException.from(e);
    }
  }

  /** Sees to it that the catalog and the snapshots' manifests are there twice, and sound. */
  synchronized void mend(Term term) {
    try {
      term.mendCatalog();
      Collection<SnapshotEntry> snapshots = term.catalog().snapshots().values();
      Manifests manifests = new Manifests(disk);
      for (SnapshotEntry snapshot : snapshots) {
        for (RegionInfo region : snapshot.layout().regions()) {
          mend(manifests, region);
        }
      }
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
  }

  private void mend(Manifests manifests, RegionInfo region) throws IOException {
    try {
      manifests.mend(region);
    } catch (BasaltException e) {
      Format.requireDamage(e);
      sweeper.forget(region); // So that the next sweep meets it, and reports it.
    }
  }

  /** Reads a whole store file. Any damage stays a problem until the file is sound or unused. */
  Optional<BasaltException> check(String path, long sizeBytes) throws IOException {
    try {
      StoreFileCheck.check(disk, path, sizeBytes);
      damageByPath.remove(path);
      return Optional.empty();
    } catch (BasaltException e) {
      damageByPath.put(path, Format.withRemedy(Format.requireDamage(e)).getMessage());
      return Optional.of(e);
    }
  }

  List<String> problems() {
    return Stream.concat(lostSnapshots.stream(), damageByPath.values().stream()).toList();
  }

  private Sweeper.Findings findFiles(Term term) {
    Committer committer = term.committer();
    Catalog catalog = committer.state().catalog();
    Sweeper.Findings findings;
    try {
      findings = sweeper.find(catalog.liveRegions(), region -> epochOf(committer, region));
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
    damageByPath.keySet().removeIf(path -> !sweeper.isNamed(path));
    List<String> lost = new ArrayList<>();
    for (SnapshotEntry entry : catalog.snapshots().values()) {
      entry.layout().regions().stream()
          .flatMap(region -> Stream.ofNullable(findings.lost().get(region)))
          .forEach(
              damage ->
                  lost.add(
                      "Snapshot %s cannot be used. %s"
                          .formatted(
                              entry.snapshot().name(), Format.withRemedy(damage).getMessage())));
    }
    lostSnapshots = lost;
    return findings;
  }

  private List<String> findLogs(Term term) {
    List<String> logs;
    try {
      logs = LogFolders.list(disk);
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
    // In this order: a node that had a log and is then not live is dead, and gets no new region.
    logs = LogFolders.except(logs, term.liveNodes().stream());
    return logs.isEmpty()
        ? logs
        : LogFolders.except(logs, LogFolders.neededBy(term.committer().state()));
  }

  private static long epochOf(Committer committer, RegionInfo region) {
    Placement placement = committer.state().placements().find(region.id());
    return placement == null ? 0 : placement.epoch();
  }

  /**
   * HDFS, unlike a local disk, takes a deleted file away from those who have it open. A node that
   * does not answer may have any.
   */
  private List<String> unread(List<String> garbage) {
    if (garbage.isEmpty()) {
      return garbage;
    }
    Map<ServerName, List<String>> answers = links.askAll(link -> link.filesInUse(garbage));
    if (!answers.keySet().containsAll(coordinator.nodes())) {
      return List.of();
    }
    Set<String> inUse = answers.values().stream().flatMap(List::stream).collect(Collectors.toSet());
    return garbage.stream().filter(path -> !inUse.contains(path)).toList();
  }
}
