package basalt.cli;

import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.storage.io.Disk;
import basalt.transfer.Counts;
import basalt.transfer.Progress;
import basalt.transfer.SnapshotExport;
import basalt.transfer.parquet.ParquetExport;
import basalt.transfer.text.Export;
import basalt.transfer.typed.NamedTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code basalt export}. */
@Command(
    name = "export",
    customSynopsis = {
      "basalt export [OPTIONS] TABLE FILE",
      "       basalt export snapshot [OPTIONS] SNAPSHOT DIR"
    },
    description = "Writes a table to a file, or a snapshot to a folder in HBase's format.")
final class ExportCommand extends ProgressCommand {
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Parameters(index = "0", paramLabel = "TABLE")
  String table = "";

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      description =
          "NAME.jsonl for every version and byte, NAME.csv for a spreadsheet, or NAME.parquet.")
  Path file = Path.of("");

  /** It is no subcommand, since a table may be named snapshot. */
  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "DIR",
      description = "For a snapshot: a local folder, or hdfs://NAMENODE/PATH.")
  @Nullable String folder;

  @Mixin Folders folders = new Folders();

  @Option(
      names = "--start",
      paramLabel = "ROW",
      description = "The first row. In a SQL table, a value of the key's first column.")
  String start = "";

  @Option(names = "--stop", paramLabel = "ROW", description = "The first row to leave out.")
  String stop = "";

  @Option(names = "--cells", description = "Writes the cells of a SQL table, and not its values.")
  boolean wantsCells;

  @Option(names = "--overwrite", description = "Replaces the file if it exists.")
  boolean overwrites;

  @Override
  Counts run(Progress progress) throws IOException {
    return folder == null ? exportTable(progress) : exportSnapshot(folder, progress);
  }

  private Counts exportSnapshot(String target, Progress progress) throws IOException {
    if (!table.equals("snapshot")
        || !start.isEmpty()
        || !stop.isEmpty()
        || wantsCells
        || overwrites) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Give TABLE FILE, or 'snapshot SNAPSHOT DIR' without --start, --stop, --cells or"
              + " --overwrite.");
    }
    try (Database database = connection.open();
        Disk root = folders.create(target)) {
      return new SnapshotExport(database, file.toString(), root, progress).run();
    }
  }

  private Counts exportTable(Progress progress) throws IOException {
    String name = file.toString().toLowerCase(Locale.ROOT);
    if (!name.matches("(?s).*\\.(csv|jsonl|ndjson|parquet)")) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "The file's name must end in .jsonl, .csv or .parquet, which chooses the format.");
    }
    if (!overwrites && Files.exists(file)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s exists. Give --overwrite to replace it.", file);
    }
    // So that a file under the real name is always complete.
    Path partial = Path.of(file + ".partial");
    try (Database database = connection.open()) {
      Export export =
          new Export(
              database,
              NamedTable.find(database.admin(), table),
              wantsCells,
              start,
              stop,
              progress);
      Counts counts;
      if (name.endsWith(".parquet")) {
        counts = ParquetExport.write(export, partial, progress);
      } else {
        try (Writer out = Files.newBufferedWriter(partial)) {
          counts = name.endsWith(".csv") ? export.toCsv(out) : export.toJsonLines(out);
        }
      }
      try (FileChannel written = FileChannel.open(partial, StandardOpenOption.WRITE)) {
        written.force(false);
      }
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      return counts;
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
