package basalt.storage.region;

import static java.util.Objects.requireNonNull;

import basalt.api.RegionInfo;
import basalt.storage.io.Disk;
import basalt.storage.io.FileWork;
import basalt.storage.io.SealedFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;

/**
 * Finds and deletes superseded manifests, and store files that no live region names and none is
 * writing. Garbage stays garbage, so it may be deleted at any time after it was found. One thread
 * at a time.
 */
public final class Sweeper {
  /** What a sweep needs of a manifest. A manifest never changes, so each is read once. */
  private record Digest(long settledBelow, List<FileName> files) {}

  /** The manifest that counts for a region. Older files of that region are no longer written. */
  private record Newest(FileName name, long settledBelow) {
    boolean outdates(FileName file) {
      return file.suffix().equals(FileName.STORE)
          ? file.isSettledBy(name, settledBelow)
          : file.compareTo(name) < 0;
    }
  }

  private static final Newest UNDECIDED = new Newest(new FileName(0, 0, 0, FileName.MANIFEST), 0);

  private final Disk disk;
  private Map<FileName, Digest> digests = Map.of();

  public Sweeper(Disk disk) {
    this.disk = disk;
  }

  /**
   * Returns the paths of the garbage. No region may be in the making meanwhile: see {@link
   * RegionFiles#create}.
   *
   * @param live the regions of all tables and snapshots, as durably committed
   * @param epochNow the epoch in which a region is assigned at the moment of the call, or 0
   */
  public List<String> find(Collection<RegionInfo> live, ToLongFunction<RegionInfo> epochNow)
      throws IOException {
    Manifests manifests = new Manifests(disk);
    Map<FileName, Digest> read = new HashMap<>();
    Map<Long, Newest> newestById = new HashMap<>();
    for (RegionInfo region : live) {
      List<FileName> names = manifests.namesOf(region);
      FileName newest = names.get(names.size() - 1);
      // Asked after the listing. A new owner that has yet to publish may have read any of them.
      long epoch = epochNow.applyAsLong(region);
      boolean isChangingHands = Region.mayHaveRival(disk, epoch) && newest.epoch() < epoch;
      for (FileName name : isChangingHands ? names : List.of(newest)) {
        read.put(name, digest(region, name));
      }
      newestById.put(
          region.id(),
          isChangingHands
              ? UNDECIDED
              : new Newest(newest, requireNonNull(read.get(newest)).settledBelow()));
    }
    digests = read;
    Set<FileName> named = new HashSet<>(read.keySet());
    read.values().forEach(digest -> named.addAll(digest.files()));
    List<String> garbage = new ArrayList<>();
    for (String folder : tableFolders()) {
      manifests.list(folder).values().stream()
          .flatMap(List::stream)
          .filter(file -> !named.contains(file))
          .filter(
              file -> {
                Newest owner = newestById.get(file.regionId());
                return owner == null || owner.outdates(file);
              })
          .forEach(file -> garbage.add(file.pathIn(folder)));
    }
    return garbage;
  }

  /** Deletes files, and the folders that this leaves empty. */
  public void delete(Collection<String> paths) throws IOException {
    FileWork.forEach(disk, paths, disk::delete);
    for (String folder : paths.stream().map(Disk::folderOf).distinct().toList()) {
      disk.delete(folder);
      disk.delete(Disk.folderOf(folder));
    }
  }

  private Digest digest(RegionInfo region, FileName name) throws IOException {
    Digest known = digests.get(name);
    if (known != null) {
      return known;
    }
    Manifest manifest =
        SealedFile.read(
            disk, name.pathIn(FileName.folderOf(region.table())), Manifest.FORMAT, Manifest::read);
    return new Digest(
        manifest.settledBelow(),
        manifest.entries().stream().flatMap(entry -> entry.fileName().stream()).toList());
  }

  private List<String> tableFolders() throws IOException {
    List<String> folders = new ArrayList<>();
    for (String namespace : disk.list(FileName.DATA_FOLDER)) {
      String parent = FileName.DATA_FOLDER + "/" + namespace;
      disk.list(parent).forEach(table -> folders.add(parent + "/" + table));
    }
    return folders;
  }
}
