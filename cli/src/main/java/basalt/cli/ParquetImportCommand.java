package basalt.cli;

import basalt.api.Database;
import basalt.transfer.Counts;
import basalt.transfer.Progress;
import basalt.transfer.parquet.ParquetImport;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code basalt import parquet}. */
@Command(
    name = "parquet",
    description = "Imports a Parquet file, or a folder of them. A new table gets their types.")
final class ParquetImportCommand extends RecordImportCommand {
  @Parameters(paramLabel = "PATH")
  Path path = Path.of("");

  @Override
  Counts run(Progress progress) throws IOException {
    ParquetImport files = new ParquetImport(path, mapping());
    try (Database database = connection.open()) {
      return files.run(database, table, progress, named -> importer(database, named, progress));
    }
  }
}
