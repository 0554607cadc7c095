package basalt.cli;

import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.storage.io.Disk;
import basalt.transfer.Counts;
import basalt.transfer.Progress;
import basalt.transfer.backup.BackupFolder;
import basalt.transfer.backup.ContinuousBackup;
import basalt.transfer.backup.DatabaseBackup;
import basalt.transfer.backup.HistoryFolder;
import basalt.transfer.typed.NamedTable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code basalt backup}. */
@Command(
    name = "backup",
    customSynopsis = {
      "basalt backup SNAPSHOT DIR",
      "   or: basalt backup TABLE[,TABLE...] DIR --continuous",
      "   or: basalt backup --all DIR [--continuous]"
    },
    description =
        "Copies a snapshot, tables or the whole database into a folder, or to hdfs://NAMENODE/PATH."
            + " Files that it has already are not copied again.")
final class BackupCommand extends ProgressCommand {
  @Mixin ConnectionOptions connection = new ConnectionOptions();
  @Mixin Folders folders = new Folders();
  @Mixin BackupOperands operands = new BackupOperands();

  @Option(
      names = "--continuous",
      description = "Goes on saving changes, so that any moment can be restored.")
  boolean isContinuous;

  @Option(
      names = "--keep",
      paramLabel = "DURATION",
      description =
          "Deletes what is older, as 36h or 30d. By default as the last time; at first 7d if"
              + " continuous, and else nothing is deleted.")
  @Nullable String keep;

  @Option(
      names = "--interval",
      paramLabel = "DURATION",
      description = "How often changes are saved. By default 10s.")
  @Nullable String interval;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "Ends once it covers this time, which may be 'now'.")
  @Nullable String until;

  @Override
  Counts run(Progress progress) throws IOException {
    String folder = operands.folder(operands.isAll);
    if (!isContinuous && (interval != null || until != null || (keep != null && !operands.isAll))) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "--interval and --until go with --continuous, and --keep with that or --all.");
    }
    Optional<Duration> kept = Optional.ofNullable(keep).map(Times::duration);
    Duration every = Times.duration(interval == null ? "10s" : interval);
    Optional<Instant> end = Optional.ofNullable(until).map(Times::instant);
    try (Database database = connection.open();
        Disk disk = folders.create(folder)) {
      if (isContinuous) {
        return ContinuousBackup.run(
            database,
            disk,
            new ContinuousBackup.Plan(tables(database), kept, every, end),
            progress);
      }
      if (operands.isAll) {
        return DatabaseBackup.run(database, disk, kept, progress);
      }
      // Its expiry could take this snapshot's files for left over, since HDFS has no lock.
      if (new HistoryFolder(disk).exists()) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "%s holds a continuous backup, or those of a whole database. Use another folder.",
            disk.describe(""));
      }
      return new BackupFolder(disk, progress).backUp(database, operands.name());
    }
  }

  private Set<TableName> tables(Database database) {
    return operands.isAll
        ? Set.of()
        : Stream.of(operands.name().split(",", -1))
            .map(name -> NamedTable.find(database.admin(), name).stored())
            .collect(Collectors.toSet());
  }
}
