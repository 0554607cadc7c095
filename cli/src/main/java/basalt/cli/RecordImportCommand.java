package basalt.cli;

import basalt.api.Database;
import basalt.api.TableName;
import basalt.transfer.Counts;
import basalt.transfer.Importer;
import basalt.transfer.Mapping;
import basalt.transfer.Progress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the imports of records with named fields share. */
abstract class RecordImportCommand extends Job {
  @Mixin Connection connection = new Connection();

  @Option(
      names = "--table",
      required = true,
      description = "The table to write to. It is created if it is missing.")
  String table = "";

  @Option(
      names = "--key",
      split = ",",
      paramLabel = "FIELD",
      description =
          "The fields of the row key, which are joined by |. By default the first field, or a SQL"
              + " table's primary key.")
  List<String> key = new ArrayList<>();

  @Option(
      names = "--family",
      description = "The family of the columns. By default the table's only one, or d.")
  @Nullable String family;

  @Option(
      names = "--column",
      paramLabel = "FIELD=FAMILY:QUALIFIER",
      description = "Where one field goes. FIELD=- leaves it out.")
  Map<String, String> columns = new LinkedHashMap<>();

  @Option(
      names = "--skip-bad",
      description = "Names and skips bad records. Otherwise one stops the import before it writes.")
  boolean skipsBad;

  abstract void read(Mapping mapping, Importer importer) throws IOException;

  @Override
  final Counts run(Progress progress) throws IOException {
    try (Database database = connection.open();
        Importer importer = new Importer(database, TableName.of(table), skipsBad, progress)) {
      read(new Mapping(key, columns, Optional.ofNullable(family)), importer);
      return importer.finish();
    }
  }
}
