package basalt.cli;

import basalt.api.Database;
import basalt.transfer.Counts;
import basalt.transfer.Importer;
import basalt.transfer.Progress;
import basalt.transfer.typed.Mapping;
import basalt.transfer.typed.NamedTable;
import basalt.transfer.typed.Notation;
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
abstract class RecordImportCommand extends ProgressCommand {
  @Mixin ConnectionOptions connection = new ConnectionOptions();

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
      description = "Where one field goes, which may also be a SQL column. FIELD=- leaves it out.")
  Map<String, String> columns = new LinkedHashMap<>();

  @Option(
      names = "--skip-bad",
      description = "Names and skips bad records. Otherwise one stops the import before it writes.")
  boolean skipsBad;

  @Option(
      names = "--date-format",
      paramLabel = "FORMAT",
      description = "How dates for a SQL table are written, as in d/M/yyyy or M/d/yy.")
  @Nullable String dateFormat;

  @Option(
      names = "--decimal-mark",
      paramLabel = "MARK",
      description = "Whether numbers for a SQL table have . or , before their fraction.")
  @Nullable Character decimalMark;

  final Mapping mapping() {
    return new Mapping(key, columns, Optional.ofNullable(family));
  }

  final Importer importer(Database database, NamedTable named, Progress progress) {
    Notation notation =
        new Notation(Optional.ofNullable(dateFormat), Optional.ofNullable(decimalMark));
    return new Importer(database, named, notation, skipsBad, progress);
  }

  /** Adds records to an importer. */
  interface Source {
    void read(Mapping mapping, Importer importer) throws IOException;
  }

  final Counts importFrom(Source source, Progress progress) throws IOException {
    try (Database database = connection.open();
        Importer importer =
            importer(database, NamedTable.find(database.admin(), table), progress)) {
      source.read(mapping(), importer);
      return importer.finish();
    }
  }
}
