package basalt.storage.manifest;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.RegionInfo;
import basalt.storage.io.Disk;
import basalt.storage.io.FileWork;
import basalt.storage.io.Format;
import basalt.storage.io.SetAside;
import basalt.storage.offline.RegionFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * Finds and deletes superseded manifests, and store files that no live region names and none is
 * writing. Garbage stays garbage, so it may be deleted at any time after it was found. A file that
 * a lost manifest could have named is not garbage. One thread at a time.
 */
public final class Sweeper {
  /**
   * What a search found.
   *
   * @param garbage paths
   * @param held paths of the files that would be garbage, were it not for the lost manifests
   * @param lost why each of those cannot be read
   */
  public record Findings(
      List<String> garbage, List<String> held, Map<RegionInfo, BasaltException> lost) {}

  /** What a sweep needs of a manifest. A manifest never changes, so each is read once. */
  private record Digest(long settledBelow, List<FileName> files) {}

  /** The manifest that counts for a region. Older files of that region are no longer written. */
  private record Newest(FileName name, long settledBelow) {
    boolean outdates(FileName file) {
      return switch (file.suffix()) {
        case FileName.STORE -> file.isSettledBy(name, settledBelow);
        case FileName.BORROWS -> false;
        default -> file.compareTo(name) < 0;
      };
    }
  }

  private static final Newest UNDECIDED = new Newest(new FileName(0, 0, 0, FileName.MANIFEST), 0);
  private static final String ANY_FOLDER = "";

  private final Disk disk;
  private Map<FileName, Digest> digests = new HashMap<>();

  public Sweeper(Disk disk) {
    this.disk = disk;
  }

  /**
   * Looks for garbage. No region may be in the making meanwhile: see {@link RegionFiles#create}.
   *
   * @param live the regions of all tables and snapshots, as durably committed
   * @param epochNow the epoch in which a region is assigned at the moment of the call, or 0
   */
  public Findings find(Collection<RegionInfo> live, ToLongFunction<RegionInfo> epochNow)
      throws IOException {
    Manifests manifests = new Manifests(disk);
    Map<FileName, Digest> read = new HashMap<>();
    Map<Long, Newest> newestById = new HashMap<>();
    Map<RegionInfo, BasaltException> lost = new LinkedHashMap<>();
    // By folder. A region can name only its own files and those of regions made before it.
    Map<String, Long> heldUpToId = new HashMap<>();
    for (RegionInfo region : live) {
      try {
        newestById.put(region.id(), readNewest(manifests, region, epochNow, read));
      } catch (BasaltException e) {
        lost.put(region, Format.requireDamage(e));
        heldUpToId.merge(
            manifests.keepsToOwnFolder(region) ? FileName.folderOf(region.table()) : ANY_FOLDER,
            region.id(),
            Math::max);
      }
    }
    digests = read;
    Set<FileName> named = new HashSet<>();
    read.forEach(
        (name, digest) -> {
          named.addAll(List.of(name, name.with(FileName.MANIFEST_COPY)));
          named.addAll(digest.files());
        });
    Set<Long> lostIds = lost.keySet().stream().map(RegionInfo::id).collect(Collectors.toSet());

    Findings findings = new Findings(new ArrayList<>(), new ArrayList<>(), lost);
    for (String folder : manifests.folders()) {
      long heldUpTo =
          Math.max(heldUpToId.getOrDefault(folder, 0L), heldUpToId.getOrDefault(ANY_FOLDER, 0L));
      for (List<FileName> files : manifests.list(folder).values()) {
        for (FileName file : files) {
          Newest owner = newestById.get(file.regionId());
          if (!named.contains(file) && (owner == null || owner.outdates(file))) {
            boolean isHeld =
                lostIds.contains(file.regionId())
                    || (file.suffix().equals(FileName.STORE) && file.regionId() <= heldUpTo);
            (isHeld ? findings.held() : findings.garbage()).add(file.pathIn(folder));
          }
        }
      }
    }
    return findings;
  }

  /** Whether a manifest named this store file at the last search. */
  public boolean isNamed(String path) {
    Optional<FileName> file = FileName.parse(path.substring(path.lastIndexOf('/') + 1));
    return file.isPresent()
        && digests.values().stream().anyMatch(digest -> digest.files().contains(file.get()));
  }

  /** Has the next search read a region's manifest again. */
  public void forget(RegionInfo region) {
    digests.keySet().removeIf(name -> name.regionId() == region.id());
  }

  /**
   * Deletes files, unless they are to be {@link SetAside}, and the folders that this leaves empty.
   */
  public void delete(Collection<String> paths) throws IOException {
    if (paths.isEmpty()) {
      return;
    }
    FileWork.forEach(disk, paths, new SetAside(disk)::remove);
    for (String folder : paths.stream().map(Disk::folderOf).distinct().toList()) {
      disk.delete(folder);
      disk.delete(Disk.folderOf(folder));
    }
  }

  private Newest readNewest(
      Manifests manifests,
      RegionInfo region,
      ToLongFunction<RegionInfo> epochNow,
      Map<FileName, Digest> read)
      throws IOException {
    List<FileName> names = manifests.namesOf(region);
    FileName newest = names.get(names.size() - 1);
    // Asked after the listing. A new owner that has yet to publish may have read any of them.
    long epoch = epochNow.applyAsLong(region);
    boolean isChangingHands = Manifests.mayHaveRival(disk, epoch) && newest.epoch() < epoch;
    for (FileName name : isChangingHands ? names : List.of(newest)) {
      read.put(name, digest(manifests, region, name));
    }
    return isChangingHands
        ? UNDECIDED
        : new Newest(newest, requireNonNull(read.get(newest)).settledBelow());
  }

  private Digest digest(Manifests manifests, RegionInfo region, FileName name) throws IOException {
    Digest known = digests.get(name);
    if (known != null) {
      return known;
    }
    Manifest manifest = manifests.readEither(region, name);
    return new Digest(
        manifest.settledBelow(),
        manifest.entries().stream().flatMap(entry -> entry.fileName().stream()).toList());
  }
}
