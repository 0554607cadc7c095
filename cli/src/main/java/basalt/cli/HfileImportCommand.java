package basalt.cli;

import basalt.api.Database;
import basalt.transfer.Counts;
import basalt.transfer.HfileImport;
import basalt.transfer.Progress;
import basalt.transfer.typed.NamedTable;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code basalt import hfile}. */
@Command(name = "hfile", description = "Loads the HFiles that HFileOutputFormat2 wrote.")
final class HfileImportCommand extends ProgressCommand {
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Parameters(paramLabel = "DIR", description = "Has a folder of HFiles for each family.")
  Path folder = Path.of("");

  @Option(names = "--table", required = true, description = "It is created if it is missing.")
  String table = "";

  @Override
  Counts run(Progress progress) throws IOException {
    try (Database database = connection.open()) {
      return HfileImport.run(
          folder, database, NamedTable.find(database.admin(), table).stored(), progress);
    }
  }
}
