package basalt.storage.offline;

import basalt.api.BasaltException;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.runtime.Clock;
import basalt.storage.cell.Family;
import basalt.storage.file.FileSummary;
import basalt.storage.file.StoreFile;
import basalt.storage.file.StoreFileCheck;
import basalt.storage.file.StoreFileSalvage;
import basalt.storage.file.StoreFileWriter;
import basalt.storage.file.StoreFiles;
import basalt.storage.io.Disk;
import basalt.storage.io.Format;
import basalt.storage.io.SetAside;
import basalt.storage.manifest.ChangeHistory;
import basalt.storage.manifest.FileName;
import basalt.storage.manifest.History;
import basalt.storage.manifest.Manifest;
import basalt.storage.manifest.Manifests;
import basalt.storage.manifest.Sweeper;
import basalt.storage.view.Slice;
import basalt.storage.view.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Says what regions have lost with their files, and makes them do without. The {@link Sweeper} must
 * not delete meanwhile. It lists each folder once, so use it for one task only.
 */
public final class RegionSalvage {
  private final Disk disk;
  private final Clock clock;
  private final StoreFiles files;
  private final Manifests manifests;
  private final Map<String, List<KeyRange>> lostByPath = new HashMap<>();

  RegionSalvage(Disk disk, Clock clock, StoreFiles files) {
    this.disk = disk;
    this.clock = clock;
    this.files = files;
    manifests = new Manifests(disk);
  }

  /**
   * Returns the size of each store file that a region names, by path. None if it has no manifest.
   */
  public Map<String, Long> filesOf(RegionInfo region) throws IOException {
    Map<String, Long> sizes = new LinkedHashMap<>();
    try {
      entriesOf(region).forEach(entry -> sizes.put(entry.path(), entry.fileBytes()));
    } catch (BasaltException e) {
      Format.requireDamage(e);
    }
    return sizes;
  }

  /** Returns what a region has lost with its manifest, or else with those of the files it names. */
  public List<Loss> lossesOf(RegionInfo region, Set<String> suspectPaths) throws IOException {
    List<Manifest.Entry> entries;
    try {
      entries = entriesOf(region);
    } catch (BasaltException e) {
      return List.of(
          new Loss(
              region,
              Loss.Kind.MANIFEST,
              OptionalLong.empty(),
              List.of(region.range()),
              0,
              Long.MAX_VALUE,
              FileName.folderOf(region.table()),
              Format.requireDamage(e).getMessage()));
    }
    List<Loss> losses = new ArrayList<>();
    for (Manifest.Entry entry : entries) {
      if (suspectPaths.contains(entry.path())) {
        try {
          StoreFileCheck.check(disk, entry.path(), entry.fileBytes());
        } catch (BasaltException e) {
          losses.add(lossOf(region, entry, Format.requireDamage(e).getMessage()));
        }
      }
    }
    return losses;
  }

  private Loss lossOf(RegionInfo region, Manifest.Entry entry, String cause) throws IOException {
    FileSummary summary = entry.summary();
    List<KeyRange> lost = lostByPath.get(entry.path());
    if (lost == null) {
      lost = StoreFileSalvage.read(disk, entry.path(), entry.fileBytes(), summary, cell -> {});
      lostByPath.put(entry.path(), lost);
    }
    return new Loss(
        region,
        Loss.Kind.STORE_FILE,
        OptionalLong.of(entry.familyId()),
        Family.holdsEntries(entry.familyId())
            ? lost
            : lost.stream().map(entry.range()::intersect).filter(rows -> !rows.isEmpty()).toList(),
        // The file does not say how old its markers are.
        summary.markerCount() > 0 ? 0 : summary.minPutTimestamp(),
        summary.maxTimestamp(),
        entry.path(),
        cause);
  }

  /**
   * Gives a region whose manifest is lost one that names no file. Nothing may be hosting it, and
   * its files must have their notes in {@link SetAside}.
   */
  public void startEmpty(RegionInfo region) throws IOException {
    FileName next = nextName(region);
    publish(
        region,
        next,
        // With a stamp, any change stream begins now.
        new Manifest(
            0,
            clock.millis(),
            clock.millis(),
            0,
            next.number(),
            List.of(),
            History.WHOLE,
            List.of(),
            ChangeHistory.NONE));
    // Until the next owner has published, the sweep would take them for manifests that may count.
    SetAside setAside = new SetAside(disk);
    for (FileName file : manifests.filesOf(region)) {
      if (file.suffix().startsWith(FileName.MANIFEST)) {
        setAside.remove(Manifests.pathOf(region, file));
      }
    }
  }

  /**
   * Replaces damaged files of a region that is not hosted by the cells that can still be read.
   *
   * @param families those that the region has. A damaged file of any other is dropped.
   */
  public void rewrite(RegionInfo region, Set<String> damagedPaths, Map<Long, Family> families)
      throws IOException {
    Manifest manifest = manifests.of(region).manifest();
    FileName next = nextName(region);
    List<Manifest.Entry> entries = new ArrayList<>();
    for (Manifest.Entry entry : manifest.entries()) {
      Family family = families.get(entry.familyId());
      if (!damagedPaths.contains(entry.path())) {
        entries.add(entry);
        continue;
      }
      manifest = manifest.afterLosing(entry);
      if (family != null) {
        String path = Manifests.pathOf(region, next.with(FileName.STORE));
        next = new FileName(region.id(), next.epoch(), next.number() + 1, FileName.MANIFEST);
        rewrite(entry, path, family).ifPresent(entries::add);
      }
    }
    disk.syncFolder(FileName.folderOf(region.table()));
    publish(region, next, manifest.settledWith(entries, next.number()));
  }

  private Optional<Manifest.Entry> rewrite(Manifest.Entry damaged, String path, Family family)
      throws IOException {
    try (StoreFileWriter writer = files.create(path, family)) {
      copy(disk, damaged, writer);
      if (writer.isEmpty()) {
        return Optional.empty();
      }
      StoreFile file = files.finish(writer);
      file.release();
      return Optional.of(new Slice(file, damaged.range(), file.sizeBytes()).toEntry(family.id()));
    }
  }

  /** Copies the cells of a slice that can still be read. */
  public static void copy(Disk disk, Manifest.Entry damaged, StoreFileWriter writer)
      throws IOException {
    writer.bypassCache();
    StoreFileSalvage.read(
        disk,
        damaged.path(),
        damaged.fileBytes(),
        damaged.summary(),
        cell -> {
          if (Family.holdsEntries(damaged.familyId())
              ? Store.isEntryOf(damaged.range(), cell)
              : damaged.range().contains(cell.copyRow())) {
            writer.add(cell);
          }
        });
  }

  private List<Manifest.Entry> entriesOf(RegionInfo region) throws IOException {
    return manifests.of(region).manifest().entries();
  }

  private FileName nextName(RegionInfo region) throws IOException {
    FileName last =
        manifests.filesOf(region).stream()
            .max(Comparator.naturalOrder())
            .orElse(new FileName(region.id(), 0, 0, FileName.MANIFEST));
    return new FileName(region.id(), last.epoch(), last.number() + 1, FileName.MANIFEST);
  }

  private void publish(RegionInfo region, FileName name, Manifest manifest) throws IOException {
    manifest.store(disk, Manifests.pathOf(region, name));
    disk.syncFolder(FileName.folderOf(region.table()));
  }
}
