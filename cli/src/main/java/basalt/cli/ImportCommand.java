package basalt.cli;

import picocli.CommandLine.Command;

/** {@code basalt import}. */
@Command(
    name = "import",
    description = "Brings data in. An import can be run again without harm.",
    subcommands = {
      TextImportCommand.Csv.class,
      TextImportCommand.JsonLines.class,
      ParquetImportCommand.class,
      JdbcImportCommand.class,
      HbaseImportCommand.class,
      PhoenixImportCommand.class,
      HfileImportCommand.class,
      SnapshotImportCommand.class
    })
final class ImportCommand {}
