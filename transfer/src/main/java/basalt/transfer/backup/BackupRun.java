package basalt.transfer.backup;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.Snapshot;
import basalt.runtime.Randomness;
import basalt.storage.bulk.Definitions;
import basalt.storage.bulk.SnapshotImage;
import basalt.storage.io.Disk;
import basalt.storage.io.Format;
import basalt.transfer.Counts;
import basalt.transfer.Progress;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One command's hold on a folder: it takes over the history, adds to it, and clears away what is no
 * longer needed. One thread at a time, but for {@link #copy}.
 */
final class BackupRun {
  /** A snapshot that a killed backup leaves behind holds its files no longer than this. */
  private static final Duration SNAPSHOT_TTL = Duration.ofDays(7);

  final Database database;
  final HistoryFolder folder;
  final Progress progress;
  private final BackupFolder snapshots;
  private final Counts copied = new Counts();
  private History history;
  private @Nullable Definitions definitions;

  /**
   * Opens or begins the folder's history.
   *
   * @param keep if empty, what the folder has, or for a new one {@code usualKeep}
   */
  BackupRun(
      Database database,
      Disk disk,
      Progress progress,
      String cluster,
      String subject,
      Optional<Duration> keep,
      Duration usualKeep)
      throws IOException {
    this.database = database;
    this.progress = progress;
    folder = new HistoryFolder(disk);
    snapshots = new BackupFolder(disk, progress);
    History found =
        folder.exists()
            ? folder.read()
            : new History(
                Randomness.SYSTEM.uniqueLong(),
                cluster,
                subject,
                usualKeep.toMillis(),
                0,
                List.of(),
                List.of());
    if (!found.cluster().equals(cluster) || !found.subject().equals(subject)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s holds %s. Use another folder.",
          folder.describe(),
          found.cluster().equals(cluster) ? found.subject() : "backups of another database");
    }
    history = keep.map(Duration::toMillis).map(found::keeping).orElse(found);
    if (!history.versions().isEmpty()) {
      definitions = folder.definitions(history.versions().get(history.versions().size() - 1));
    }
    folder.commit(history);
    folder.sweep(history);
    Set<String> complete = history.snapshots();
    for (Snapshot left : database.admin().snapshots()) {
      // A restore may be using one that is complete.
      if (left.name().startsWith(history.snapshotPrefix()) && !complete.contains(left.name())) {
        database.admin().deleteSnapshot(left.name());
      }
    }
  }

  History history() {
    return history;
  }

  /** Notes a sighting, and returns its time: moved on, if the master's clock has gone back. */
  long note(Sighting sighting) throws IOException {
    boolean isChanged = !sighting.definitions().equals(definitions);
    long millis = Math.max(sighting.millis(), history.seenMillis() + (isChanged ? 1 : 0));
    if (isChanged) {
      folder.add(millis, sighting.definitions());
      definitions = sighting.definitions();
    }
    history = history.seenAt(millis, isChanged);
    return millis;
  }

  String takeSnapshot(TableName table) {
    String name = history.snapshotPrefix() + Long.toHexString(Randomness.SYSTEM.uniqueLong());
    database
        .admin()
        .takeSnapshot(
            new Snapshot(name, table, Snapshot.Kind.FLUSH, 0, SNAPSHOT_TTL.toSeconds(), ""));
    return name;
  }

  /** Moves a snapshot from the database into the folder. One other thread may call it. */
  Chain.Base copy(String snapshot, long fromMillis, long firstFile) throws IOException {
    try {
      copied.addAll(snapshots.backUp(database, snapshot));
    } finally {
      discard(database.admin(), snapshot);
    }
    List<SnapshotImage.File> files = snapshots.expectedImage(snapshot).files();
    return new Chain.Base(
        snapshot,
        fromMillis,
        firstFile,
        files.stream().mapToLong(SnapshotImage.File::sizeBytes).sum(),
        files.stream().mapToLong(file -> file.identity().getMostSignificantBits()).sum());
  }

  /** Deletes a snapshot, unless it is gone already. */
  static void discard(Admin admin, String snapshot) {
    try {
      admin.deleteSnapshot(snapshot);
    } catch (BasaltException e) {
      if (e.code() != ErrorCode.SNAPSHOT_NOT_FOUND) {
        throw e;
      }
    }
  }

  /** Returns what {@link #copy} has done. None may be under way. */
  Counts copied() {
    return copied;
  }

  void commit(List<Chain> chains) throws IOException {
    history = history.with(chains);
    folder.commit(history);
  }

  /** Deletes what has expired or was left over. Call it after a commit, with no copy under way. */
  void expire(Predicate<Chain> isInUse) throws IOException {
    history = history.withoutExpired(isInUse);
    folder.commit(history);
    folder.sweep(history);
    Set<String> kept = history.snapshots();
    try {
      snapshots.delete(name -> name.startsWith(history.snapshotPrefix()) && !kept.contains(name));
    } catch (BasaltException e) {
      progress.note(
          "No store file is deleted while a backup cannot be read. "
              + Format.requireDamage(e).getMessage());
    }
  }
}
