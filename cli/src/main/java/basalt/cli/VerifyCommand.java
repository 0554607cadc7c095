package basalt.cli;

import basalt.api.ErrorCode;
import basalt.server.Verification;
import basalt.server.settings.Settings;
import basalt.storage.io.Disk;
import basalt.transfer.Counts;
import basalt.transfer.Progress;
import basalt.transfer.backup.BackupFolder;
import basalt.transfer.backup.HistoryFolder;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code basalt verify}. */
@Command(
    name = "verify",
    description = "Checks every checksum of a database, running or not, or of a folder of backups.")
final class VerifyCommand extends ProgressCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description = "A folder, or hdfs://NAMENODE/PATH. By default " + Settings.DEFAULT_DATA + ".")
  String folder = Settings.DEFAULT_DATA;

  @Mixin Folders folders = new Folders();

  @Override
  Counts run(Progress progress) throws IOException {
    Set<String> damage = new LinkedHashSet<>();
    Counts counts;
    try (Disk disk = folders.open(folder, false)) {
      BackupFolder backups = new BackupFolder(disk, progress);
      HistoryFolder history = new HistoryFolder(disk);
      if (backups.snapshots().isEmpty() && !history.exists()) {
        Verification.Report report =
            Verification.run(disk, files -> progress.count(files, Counts.STORE_FILES));
        damage.addAll(report.damage());
        counts =
            new Counts()
                .add(Counts.STORE_FILES, report.files())
                .add("bytes in them", report.bytes());
      } else {
        counts = backups.verify(damage::add);
        if (history.exists()) {
          counts.addAll(history.verify(backups, damage::add));
        }
      }
    }
    if (!damage.isEmpty()) {
      throw ErrorCode.DAMAGED.exception(
          "%s%nDamaged files: %d", String.join("\n", damage), damage.size());
    }
    return counts.add("damaged files", 0);
  }
}
