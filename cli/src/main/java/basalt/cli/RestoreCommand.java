package basalt.cli;

import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.storage.bulk.SnapshotImage;
import basalt.storage.io.Disk;
import basalt.transfer.Counts;
import basalt.transfer.Progress;
import basalt.transfer.backup.BackupFolder;
import basalt.transfer.backup.HistoryFolder;
import basalt.transfer.backup.Restore;
import basalt.transfer.backup.Timeline;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code basalt restore}. */
@Command(
    name = "restore",
    customSynopsis = {
      "basalt restore SNAPSHOT DIR [--table NAME]",
      "   or: basalt restore TABLE DIR --to TIME [--table NAME] [--replace]",
      "   or: basalt restore --all DIR [--to TIME] [--replace]",
      "   or: basalt restore --list DIR"
    },
    description =
        "Brings back a snapshot, or a table or the whole database as of some time, from a folder or"
            + " hdfs://NAMENODE/PATH. No table is overwritten unasked.")
final class RestoreCommand extends ProgressCommand {
  private static final String LATEST = "latest";

  @Mixin ConnectionOptions connection = new ConnectionOptions();
  @Mixin Folders folders = new Folders();
  @Mixin BackupOperands operands = new BackupOperands();

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "The table to create. By default the one that was backed up.")
  @Nullable String table;

  @Option(
      names = "--to",
      paramLabel = "TIME",
      description = "The moment to restore: milliseconds, as 2026-01-31T11:59Z, or 'latest'.")
  @Nullable String time;

  @Option(
      names = "--replace",
      description = "Replaces tables that exist, and keeps each as a snapshot.")
  boolean replaces;

  @Option(names = "--list", description = "Only prints the times that the folder covers.")
  boolean lists;

  @Override
  Counts run(Progress progress) throws IOException {
    boolean isOfSnapshot = time == null && !operands.isAll;
    if ((replaces && isOfSnapshot) || (table != null && operands.isAll)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "--replace goes with --to or --all, and --table does not go with --all.");
    }
    try (Disk disk = folders.open(operands.folder(operands.isAll || lists), false)) {
      if (lists) {
        new Timeline(disk).describe().forEach(this::print);
        return new Counts();
      }
      return isOfSnapshot
          ? restoreSnapshot(disk, operands.name(), progress)
          : restoreMoment(disk, progress);
    }
  }

  private Counts restoreMoment(Disk disk, Progress progress) throws IOException {
    OptionalLong millis =
        time == null || time.equals(LATEST)
            ? OptionalLong.empty()
            : OptionalLong.of(Times.millis(time));
    Timeline timeline = new Timeline(disk);
    try (Database database = connection.open()) {
      Restore restore = new Restore(database, disk, replaces, progress);
      return operands.isAll
          ? restore.database(timeline, millis)
          : restore.table(
              timeline, operands.name(), millis, Optional.ofNullable(table).map(TableName::of));
    }
  }

  private Counts restoreSnapshot(Disk disk, String snapshot, Progress progress) throws IOException {
    BackupFolder backups = new BackupFolder(disk, progress);
    if (!backups.snapshots().contains(snapshot) && new HistoryFolder(disk).exists()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s has no backup of a snapshot '%s'. To restore a table, add --to with a time or"
              + " 'latest'.",
          disk.describe(""), snapshot);
    }
    SnapshotImage image = backups.image(snapshot);
    TableName name = table == null ? image.table() : TableName.of(table);
    try (Database database = connection.open()) {
      Counts counts = backups.restore(database, image);
      if (database.admin().findTable(name).isPresent()) {
        throw ErrorCode.TABLE_EXISTS.exception(
            "Snapshot %s is restored, but table %s exists and was left as it is. Choose another"
                + " with --table, or roll it back with the shell's restore_snapshot.",
            snapshot, name);
      }
      database.admin().ensureNamespace(name.namespace());
      database.admin().cloneSnapshot(snapshot, name);
      progress.note("Created table " + name + ".");
      return counts;
    }
  }
}
