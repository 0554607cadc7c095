package basalt.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.transfer.Counts;
import basalt.transfer.Importer;
import basalt.transfer.Progress;
import basalt.transfer.text.CsvImport;
import basalt.transfer.text.JsonImport;
import basalt.transfer.text.TextFile;
import basalt.transfer.typed.Mapping;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code basalt import csv} and {@code jsonl}. */
abstract class TextImportCommand extends RecordImportCommand {
  @Parameters(paramLabel = "FILE")
  Path file = Path.of("");

  @Option(names = "--encoding", description = "By default UTF-8.")
  Charset encoding = UTF_8;

  abstract void read(Mapping mapping, Importer importer) throws IOException;

  @Override
  Counts run(Progress progress) throws IOException {
    return importFrom(this::read, progress);
  }

  @Command(name = "csv", description = "Imports a CSV or TSV file that has a header.")
  static final class Csv extends TextImportCommand {
    @Option(
        names = "--delimiter",
        paramLabel = "CHARACTER",
        description = "By default the one of , ; | and tab that the file uses.")
    @Nullable Character delimiter;

    @Override
    void read(Mapping mapping, Importer importer) throws IOException {
      CsvImport.read(
          new TextFile(file, encoding), Optional.ofNullable(delimiter), mapping, importer);
    }
  }

  @Command(
      name = "jsonl",
      description = "Imports a JSON object from each line, or what 'basalt export' wrote.")
  static final class JsonLines extends TextImportCommand {
    @Override
    void read(Mapping mapping, Importer importer) {
      JsonImport.read(new TextFile(file, encoding), mapping, importer);
    }
  }
}
