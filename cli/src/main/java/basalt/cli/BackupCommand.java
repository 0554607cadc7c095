package basalt.cli;

import basalt.api.Database;
import basalt.storage.io.Disk;
import basalt.storage.io.LocalDisk;
import basalt.transfer.BackupFolder;
import basalt.transfer.Counts;
import basalt.transfer.Progress;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code basalt backup}. */
@Command(
    name = "backup",
    description =
        "Copies a snapshot into a folder. Files that it has already are not copied again.")
final class BackupCommand extends ProgressCommand {
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Parameters(index = "0", paramLabel = "SNAPSHOT")
  String snapshot = "";

  @Parameters(index = "1", paramLabel = "DIR")
  Path folder = Path.of("");

  @Override
  Counts run(Progress progress) throws IOException {
    try (Database database = connection.open();
        Disk disk = LocalDisk.open(folder)) {
      return new BackupFolder(disk, progress).backUp(database, snapshot);
    }
  }
}
