package basalt.storage.region;

import basalt.api.RegionInfo;
import basalt.storage.io.Disk;
import basalt.storage.io.SealedFile;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Finds the newest manifests of regions. It lists each folder once, so use it for one task only.
 */
public final class Manifests {
  /** A region's newest manifest, and all the files that carry the region's id. */
  record Found(FileName name, Manifest manifest, List<FileName> ownFiles) {
    boolean isSettled(FileName file) {
      return file.isSettledBy(name, manifest.settledBelow());
    }
  }

  private final Disk disk;
  private final Map<String, Map<Long, List<FileName>>> listings = new HashMap<>();

  public Manifests(Disk disk) {
    this.disk = disk;
  }

  Found of(RegionInfo region) throws IOException {
    String folder = FileName.folderOf(region.table());
    List<FileName> names = namesOf(region);
    FileName newest = names.get(names.size() - 1);
    return new Found(
        newest,
        SealedFile.read(disk, newest.pathIn(folder), Manifest.FORMAT, Manifest::read),
        list(folder).getOrDefault(region.id(), List.of()));
  }

  /** Returns the names of a region's manifests, oldest first. There is at least one. */
  List<FileName> namesOf(RegionInfo region) throws IOException {
    String folder = FileName.folderOf(region.table());
    List<FileName> names =
        list(folder).getOrDefault(region.id(), List.of()).stream()
            .filter(file -> file.suffix().equals(FileName.MANIFEST))
            .sorted()
            .toList();
    if (names.isEmpty()) {
      throw Manifest.FORMAT.damaged(
          disk.describe(folder + "/" + region.id() + "-*" + FileName.MANIFEST), 0, "it is missing");
    }
    return names;
  }

  /** Returns a folder's files by region id. */
  Map<Long, List<FileName>> list(String folder) throws IOException {
    Map<Long, List<FileName>> listing = listings.get(folder);
    if (listing == null) {
      listing =
          disk.list(folder).stream()
              .map(FileName::parse)
              .flatMap(Optional::stream)
              .collect(Collectors.groupingBy(FileName::regionId));
      // The caller will rely on what it sees, though the writer may not have synced the name yet.
      if (!listing.isEmpty()) {
        disk.syncFolder(folder);
      }
      listings.put(folder, listing);
    }
    return listing;
  }
}
