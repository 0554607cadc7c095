package basalt.storage.region;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.storage.file.StoreFile;
import basalt.storage.file.StoreFiles;
import basalt.storage.io.Clock;
import basalt.storage.io.Disk;
import basalt.storage.io.SealedFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The master's part in storage: it creates regions from the files of others, and deletes what
 * nothing names. Its calls must not overlap each other, and a sweep must not come between a {@link
 * #create} and the moment those regions count as live.
 */
public final class RegionFiles {
  private final Disk disk;
  private final Clock clock;
  private final StoreFiles files;

  public RegionFiles(Disk disk, Clock clock, StoreFiles files) {
    this.disk = disk;
    this.clock = clock;
    this.files = files;
  }

  /**
   * Durably creates regions, each sharing what the sources have flushed within its range. No data
   * is copied.
   *
   * @param sources regions that do not overlap each other; none for empty regions
   */
  public void create(List<RegionInfo> targets, List<RegionInfo> sources) throws IOException {
    Manifests manifests = new Manifests(disk);
    NavigableMap<Bytes, Manifest> byStart = new TreeMap<>();
    for (RegionInfo source : sources) {
      byStart.put(source.range().start(), manifests.of(source).manifest());
    }
    Set<String> folders = new TreeSet<>();
    for (RegionInfo target : targets) {
      String folder = FileName.folderOf(target.table());
      String path = new FileName(target.id(), 0, 0, FileName.MANIFEST).pathIn(folder);
      // An attempt that crashed before its catalog commit may have used the id.
      disk.delete(path);
      SealedFile.write(
          disk,
          path,
          Manifest.FORMAT,
          derive(target.range(), overlapping(byStart, target.range()))::write);
      folders.add(folder);
    }
    for (String folder : folders) {
      disk.syncFolder(folder);
    }
  }

  private static Collection<Manifest> overlapping(
      NavigableMap<Bytes, Manifest> byStart, KeyRange range) {
    NavigableMap<Bytes, Manifest> tail =
        byStart.tailMap(
            Objects.requireNonNullElse(byStart.floorKey(range.start()), range.start()), true);
    return (range.end().isEmpty() ? tail : tail.headMap(range.end())).values();
  }

  private Manifest derive(KeyRange range, Collection<Manifest> sources) {
    List<Manifest.Entry> entries = new ArrayList<>();
    for (Manifest source : sources) {
      for (Manifest.Entry entry : source.entries()) {
        KeyRange shared = entry.range().intersect(range);
        if (shared.overlaps(entry.summary().rows())) {
          entries.add(shared.equals(entry.range()) ? entry : narrow(entry, shared));
        }
      }
    }
    return new Manifest(
        sources.stream().mapToLong(Manifest::flushedSequence).max().orElse(0),
        sources.stream().mapToLong(Manifest::lastStamp).max().orElse(0),
        sources.stream().mapToLong(Manifest::createdMillis).min().orElse(clock.millis()),
        sources.stream().mapToLong(Manifest::lastMajorMillis).min().orElse(0),
        0,
        entries);
  }

  private Manifest.Entry narrow(Manifest.Entry entry, KeyRange range) {
    StoreFile file = entry.acquire(files);
    try {
      return new Manifest.Entry(
          entry.familyId(),
          entry.path(),
          entry.fileBytes(),
          entry.summary(),
          range,
          file.bytesIn(range));
    } finally {
      file.release();
    }
  }

  /**
   * Deletes superseded manifests, and store files that no live region names and none is writing.
   *
   * @param live the regions of all tables and snapshots, as durably committed
   */
  public void sweep(Collection<RegionInfo> live) throws IOException {
    Manifests manifests = new Manifests(disk);
    Map<Long, Manifests.Found> byId = new HashMap<>();
    Set<FileName> named = new HashSet<>();
    for (RegionInfo region : live) {
      Manifests.Found found = manifests.of(region);
      byId.put(region.id(), found);
      named.add(found.name());
      found.manifest().entries().forEach(entry -> entry.fileName().ifPresent(named::add));
    }
    for (String namespace : disk.list(FileName.DATA_FOLDER)) {
      String namespaceFolder = FileName.DATA_FOLDER + "/" + namespace;
      for (String table : disk.list(namespaceFolder)) {
        sweepFolder(namespaceFolder + "/" + table, manifests, byId, named);
      }
      disk.delete(namespaceFolder);
    }
  }

  private void sweepFolder(
      String folder, Manifests manifests, Map<Long, Manifests.Found> live, Set<FileName> named)
      throws IOException {
    for (List<FileName> ofOneRegion : manifests.list(folder).values()) {
      for (FileName file : ofOneRegion) {
        Manifests.Found owner = live.get(file.regionId());
        boolean isPast =
            owner == null
                || (file.suffix().equals(FileName.STORE)
                    ? owner.isSettled(file)
                    : file.compareTo(owner.name()) < 0);
        if (isPast && !named.contains(file)) {
          disk.delete(file.pathIn(folder));
        }
      }
    }
    disk.delete(folder);
  }
}
