package basalt.storage.manifest;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.storage.bulk.SnapshotImage;
import basalt.storage.file.StoreFileCheck;
import basalt.storage.io.Decoder;
import basalt.storage.io.Disk;
import basalt.storage.io.Encoder;
import basalt.storage.io.MirroredFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The manifests of some regions at one moment: to copy out, to bring into another database, or to
 * check.
 */
public final class FrozenRegions {
  private static final Pattern STORE_PATH =
      Pattern.compile("data(/(?!\\.)[^/]+){2}/\\d+-\\d+-\\d+\\.store");

  private final List<Manifest> manifests;

  private FrozenRegions(List<Manifest> manifests) {
    this.manifests = manifests;
  }

  /** Reads the newest manifests. Files of other families than these are left out. */
  public static FrozenRegions of(
      Manifests stored, List<RegionInfo> regions, Collection<Long> familyIds) throws IOException {
    List<Manifest> manifests = new ArrayList<>();
    for (RegionInfo region : regions) {
      Manifest manifest = stored.of(region).manifest();
      manifests.add(
          manifest.unsettledWith(
              manifest.entries().stream()
                  .filter(entry -> familyIds.contains(entry.familyId()))
                  .toList()));
    }
    return new FrozenRegions(manifests);
  }

  public static FrozenRegions decode(Bytes encoded) {
    Decoder in = new Decoder(encoded.array());
    return new FrozenRegions(in.getList(() -> Manifest.read(in, 1)));
  }

  public Bytes encode() {
    return Encoder.encode(out -> out.putList(manifests, manifest -> manifest.write(out)));
  }

  /** Returns each file once. */
  public List<SnapshotImage.File> files(String clusterId) {
    return distinctFiles().stream()
        .map(
            entry ->
                new SnapshotImage.File(
                    entry.path(),
                    entry.fileBytes(),
                    UUID.nameUUIDFromBytes(
                        Encoder.encode(
                                out -> {
                                  // A copy of a data folder keeps the id, and goes on to use the
                                  // same names.
                                  out.putText(clusterId);
                                  out.putText(entry.path());
                                  out.putVarint(entry.fileBytes());
                                  entry.summary().write(out);
                                })
                            .array())))
        .toList();
  }

  public static boolean isStoreFile(String path) {
    return STORE_PATH.matcher(path).matches();
  }

  /**
   * Returns where to put one of {@link #files} for new regions. The sweeper spares it while the
   * first of them lives.
   */
  public static String incomingPath(RegionInfo first, int index) {
    return new FileName(first.id(), 0, index, FileName.STORE)
        .pathIn(FileName.folderOf(first.table()));
  }

  /**
   * Gives empty regions, which are not hosted, these manifests over the incoming files. Safe to
   * repeat.
   *
   * @param familyIds the new id of each old one
   */
  public void publishAs(Disk disk, List<RegionInfo> regions, Map<Long, Long> familyIds)
      throws IOException {
    Map<String, String> paths = new HashMap<>();
    for (Manifest.Entry entry : distinctFiles()) {
      String path = incomingPath(regions.get(0), paths.size());
      if (!StoreFileCheck.summaryOf(disk, path).equals(entry.summary())) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "The file sent for %s is another one.", entry.path());
      }
      paths.put(entry.path(), path);
    }
    String folder = FileName.folderOf(regions.get(0).table());
    disk.syncFolder(folder);
    Set<String> present =
        disk.list(folder).stream().map(name -> folder + "/" + name).collect(Collectors.toSet());
    for (int i = 0; i < regions.size(); i++) {
      String path = new FileName(regions.get(i).id(), 0, 1, FileName.MANIFEST).pathIn(folder);
      Manifest moved =
          manifests
              .get(i)
              .unsettledWith(
                  manifests.get(i).entries().stream()
                      .map(
                          entry ->
                              new Manifest.Entry(
                                  requireNonNull(familyIds.get(entry.familyId())),
                                  requireNonNull(paths.get(entry.path())),
                                  entry.fileBytes(),
                                  entry.summary(),
                                  entry.range(),
                                  entry.sliceBytes()))
                      .toList());
      if (present.contains(path) || present.contains(path + MirroredFile.COPY_SUFFIX)) {
        Manifest.FILE.mend(disk, path);
      } else {
        moved.store(disk, path);
      }
    }
    disk.syncFolder(folder);
  }

  private List<Manifest.Entry> distinctFiles() {
    Map<String, Manifest.Entry> byPath = new LinkedHashMap<>();
    manifests.forEach(
        manifest -> manifest.entries().forEach(entry -> byPath.putIfAbsent(entry.path(), entry)));
    return List.copyOf(byPath.values());
  }
}
