package basalt.cli;

import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.storage.bulk.SnapshotImage;
import basalt.storage.io.LocalDisk;
import basalt.transfer.BackupFolder;
import basalt.transfer.Counts;
import basalt.transfer.Progress;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code basalt restore}. */
@Command(
    name = "restore",
    description =
        "Brings a snapshot back from a folder, and makes a table of it. No table is overwritten.")
final class RestoreCommand extends ProgressCommand {
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Parameters(index = "0", paramLabel = "SNAPSHOT")
  String snapshot = "";

  @Parameters(index = "1", paramLabel = "DIR")
  Path folder = Path.of("");

  @Option(names = "--table", description = "The table to create. By default the snapshot's own.")
  @Nullable String table;

  @Override
  Counts run(Progress progress) throws IOException {
    BackupFolder backups = new BackupFolder(LocalDisk.view(folder), progress);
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
