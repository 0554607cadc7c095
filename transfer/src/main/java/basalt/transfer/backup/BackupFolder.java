package basalt.transfer.backup;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.storage.bulk.SnapshotImage;
import basalt.storage.file.StoreFileCheck;
import basalt.storage.io.Decoder;
import basalt.storage.io.Disk;
import basalt.storage.io.Encoder;
import basalt.storage.io.Format;
import basalt.storage.io.MirroredFile;
import basalt.storage.io.SealedFile;
import basalt.transfer.Counts;
import basalt.transfer.MasterEndpoint;
import basalt.transfer.Progress;
import basalt.transfer.SalvageCalls;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A folder of backups: {@code NAME.backup} for each snapshot, and the store files of all in {@code
 * files/}. A snapshot's own file is written last, so one that is there is complete.
 */
public final class BackupFolder {
  public static final String COPIED = "files copied";
  public static final String PRESENT = "files that were there already";
  public static final String BYTES = "bytes copied";

  /**
   * Its body holds a catalog entry and manifests, so a change of their encoding needs a new version
   * here too.
   */
  private static final Format FORMAT = new Format("Backup", "BBAK", 1);

  /** The copy is no part of format version 1, so a backup is whole without it. */
  private static final MirroredFile FILE = new MirroredFile(FORMAT, FORMAT.version() + 1);

  private static final String SUFFIX = ".backup";
  private static final String FILES = "files";
  private static final Pattern STORE_FILE = Pattern.compile("[-0-9a-f]{36}\\.store(\\.tmp)?");

  private final Disk disk;
  private final Progress progress;

  public BackupFolder(Disk disk, Progress progress) {
    this.disk = disk;
    this.progress = progress;
  }

  public List<String> snapshots() throws IOException {
    return disk.list("").stream()
        .map(BackupFolder::withoutCopySuffix)
        .filter(name -> name.endsWith(SUFFIX))
        .map(name -> name.substring(0, name.length() - SUFFIX.length()))
        .distinct()
        .sorted()
        .toList();
  }

  static String withoutCopySuffix(String name) {
    return name.endsWith(MirroredFile.COPY_SUFFIX)
        ? name.substring(0, name.length() - MirroredFile.COPY_SUFFIX.length())
        : name;
  }

  public SnapshotImage image(String snapshot) throws IOException {
    List<String> known = snapshots();
    if (!known.contains(snapshot)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s has no backup of a snapshot '%s'. It has: %s.",
          disk.describe(""), snapshot, known.isEmpty() ? "none" : String.join(", ", known));
    }
    return read(snapshot).content();
  }

  /** The same, for one that another file names. */
  SnapshotImage expectedImage(String snapshot) throws IOException {
    return find(snapshot).orElseThrow(() -> FORMAT.missing(disk.describe(snapshot + SUFFIX)));
  }

  private Optional<SnapshotImage> find(String snapshot) throws IOException {
    try {
      return Optional.of(read(snapshot).content());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  private MirroredFile.Found<SnapshotImage> read(String snapshot) throws IOException {
    return FILE.read(disk, snapshot + SUFFIX, (in, version) -> SnapshotImage.read(in));
  }

  private static SnapshotImage describe(Database database, String snapshot) {
    return SnapshotImage.read(
        new Decoder(call(database, SnapshotImage.DESCRIBE, out -> out.putText(snapshot)).array()));
  }

  /**
   * Copies a snapshot here. A file that is here already is checked, and copied only if it is
   * damaged.
   */
  public Counts backUp(Database database, String snapshot) throws IOException {
    SnapshotImage image = describe(database, snapshot);
    Optional<SnapshotImage> earlier = find(snapshot);
    if (earlier.isPresent() && !earlier.get().equals(image)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s has a backup of another snapshot named %s. Use another folder or name.",
          disk.describe(""), snapshot);
    }
    Counts counts = new Counts().add(COPIED, 0).add(PRESENT, 0).add(BYTES, 0);
    for (SnapshotImage.File file : image.files()) {
      if (damageOf(file).isEmpty()) {
        counts.add(PRESENT, 1);
      } else {
        downloadOrExplain(database, snapshot, file, counts);
      }
    }
    if (counts.get(COPIED) > 0) {
      disk.syncFolder(FILES);
    }
    if (earlier.isPresent()) {
      FILE.mend(disk, snapshot + SUFFIX);
    } else {
      FILE.write(disk, snapshot + SUFFIX, "", image::write);
      disk.syncFolder("");
    }
    return counts;
  }

  /** If the copy fails, has the server read its own file, so that it knows of any damage too. */
  private void downloadOrExplain(
      Database database, String snapshot, SnapshotImage.File file, Counts counts)
      throws IOException {
    try {
      download(database, file, counts);
    } catch (BasaltException e) {
      if (e.code().isRetriable()
          || database.admin().snapshots().stream().noneMatch(one -> one.name().equals(snapshot))) {
        throw e;
      }
      throw new SalvageCalls(database)
          .check(file.path(), file.sizeBytes())
          .map(damage -> Format.withRemedy(ErrorCode.DAMAGED.exception("%s", damage)))
          .orElse(e);
    }
  }

  private void download(Database database, SnapshotImage.File file, Counts counts)
      throws IOException {
    String temporary = pathOf(file) + SealedFile.TEMPORARY_SUFFIX;
    disk.delete(temporary);
    try (Disk.Writer out = disk.create(temporary)) {
      for (long offset = 0; offset < file.sizeBytes(); offset += SnapshotImage.CHUNK_BYTES) {
        long from = offset;
        Bytes chunk =
            call(
                database,
                SnapshotImage.READ,
                request -> {
                  request.putText(file.path());
                  request.putVarint(from);
                });
        out.append(chunk.array(), 0, chunk.length());
        progress.count(counts.add(BYTES, chunk.length()).get(BYTES), BYTES);
      }
      out.sync();
    }
    try {
      StoreFileCheck.check(disk, temporary, file.sizeBytes());
    } catch (BasaltException e) {
      throw new BasaltException(
          e.code(),
          "The copy of the database's "
              + file.path()
              + " is not whole. Run this again. "
              + e.getMessage(),
          e);
    }
    disk.delete(pathOf(file));
    disk.rename(temporary, pathOf(file));
    counts.add(COPIED, 1);
  }

  /**
   * Puts the snapshot into a database. Files that an interrupted run brought are not sent again.
   */
  public Counts restore(Database database, SnapshotImage image) throws IOException {
    Counts counts = new Counts().add(COPIED, 0).add(PRESENT, 0).add(BYTES, 0);
    String placeholder = call(database, SnapshotImage.BEGIN, image::write).toText();
    if (placeholder.isEmpty()) {
      if (hasWhole(database, image)) {
        return counts.add(PRESENT, image.files().size());
      }
      for (SnapshotImage.File file : image.files()) {
        StoreFileCheck.check(disk, pathOf(file), file.sizeBytes());
      }
      progress.note("The database's own " + image.snapshot() + " is not whole, and is replaced.");
      database.admin().deleteSnapshot(image.snapshot());
      return restore(database, image);
    }
    for (int i = 0; i < image.files().size(); i++) {
      int index = i;
      SnapshotImage.File file = image.files().get(i);
      Consumer<Encoder> target =
          out -> {
            out.putText(placeholder);
            out.putVarint(index);
            out.putVarint(file.sizeBytes());
          };
      if (call(database, SnapshotImage.CHECK, target).isEmpty()) {
        upload(database, file, target, counts);
      } else {
        counts.add(PRESENT, 1);
      }
    }
    call(database, SnapshotImage.FINISH, image::write);
    return counts;
  }

  /** The snapshot that the database has may be damaged, or have lost cells in a salvage. */
  private static boolean hasWhole(Database database, SnapshotImage image) {
    List<SnapshotImage.File> present;
    try {
      present = describe(database, image.snapshot()).files();
    } catch (BasaltException e) {
      Format.requireDamage(e);
      return false;
    }
    SalvageCalls calls = new SalvageCalls(database);
    return sizesOf(present).equals(sizesOf(image.files()))
        && present.stream().allMatch(file -> calls.check(file.path(), file.sizeBytes()).isEmpty());
  }

  private static List<Long> sizesOf(List<SnapshotImage.File> files) {
    return files.stream().map(SnapshotImage.File::sizeBytes).toList();
  }

  private void upload(
      Database database, SnapshotImage.File file, Consumer<Encoder> target, Counts counts)
      throws IOException {
    StoreFileCheck.check(disk, pathOf(file), file.sizeBytes());
    try (Disk.Reader in = disk.open(pathOf(file))) {
      for (long offset = 0; offset < file.sizeBytes(); offset += SnapshotImage.CHUNK_BYTES) {
        long from = offset;
        byte[] chunk =
            new byte[(int) Math.min(SnapshotImage.CHUNK_BYTES, file.sizeBytes() - offset)];
        in.read(offset, chunk, 0, chunk.length);
        call(
            database,
            SnapshotImage.WRITE,
            target.andThen(
                out -> {
                  out.putVarint(from);
                  out.putBytes(Bytes.wrap(chunk));
                }));
        progress.count(counts.add(BYTES, chunk.length).get(BYTES), BYTES);
      }
    }
    if (call(database, SnapshotImage.CHECK, target).isEmpty()) {
      throw ErrorCode.UNAVAILABLE.exception(
          "%s did not arrive whole, as happens when the master changes. Run this again to go on.",
          disk.describe(pathOf(file)));
    }
    counts.add(COPIED, 1);
  }

  /**
   * Deletes some backups, and the store files that no other one has. No backup may be under way.
   */
  void delete(Predicate<String> isUnwanted) throws IOException {
    Set<String> needed = new HashSet<>();
    for (String snapshot : snapshots()) {
      if (isUnwanted.test(snapshot)) {
        disk.delete(snapshot + SUFFIX + MirroredFile.COPY_SUFFIX);
        disk.delete(snapshot + SUFFIX);
      } else {
        expectedImage(snapshot).files().forEach(file -> needed.add(pathOf(file)));
      }
    }
    disk.syncFolder("");
    for (String name : disk.list(FILES)) {
      if (STORE_FILE.matcher(name).matches() && !needed.contains(FILES + "/" + name)) {
        disk.delete(FILES + "/" + name);
      }
    }
  }

  /** Checks every backup here, and reports each damaged file. */
  public Counts verify(Consumer<String> onDamage) throws IOException {
    Map<UUID, SnapshotImage.File> files = new LinkedHashMap<>();
    for (String snapshot : snapshots()) {
      try {
        MirroredFile.Found<SnapshotImage> found = read(snapshot);
        found.damage().ifPresent(onDamage);
        found.content().files().forEach(file -> files.put(file.identity(), file));
      } catch (BasaltException e) {
        onDamage.accept(e.getMessage());
      }
    }
    Counts counts = new Counts().add("backups", snapshots().size());
    for (SnapshotImage.File file : files.values()) {
      damageOf(file).ifPresent(onDamage);
      progress.count(counts.add(Counts.STORE_FILES, 1).get(Counts.STORE_FILES), Counts.STORE_FILES);
    }
    return counts;
  }

  private Optional<String> damageOf(SnapshotImage.File file) throws IOException {
    try {
      StoreFileCheck.check(disk, pathOf(file), file.sizeBytes());
      return Optional.empty();
    } catch (BasaltException e) {
      return Optional.of(e.getMessage());
    }
  }

  private static String pathOf(SnapshotImage.File file) {
    return FILES + "/" + file.identity() + ".store";
  }

  private static Bytes call(Database database, String method, Consumer<Encoder> request) {
    return MasterEndpoint.call(database, SnapshotImage.SERVICE, method, request);
  }
}
