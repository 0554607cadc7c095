package basalt.cli;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.client.Basalt;
import basalt.client.HbaseSource;
import basalt.transfer.Counts;
import basalt.transfer.Progress;
import basalt.transfer.phoenix.PhoenixImport;
import basalt.transfer.phoenix.SourceTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code basalt import phoenix}. */
@Command(
    name = "phoenix",
    description =
        "Copies tables, with their views and indexes, and sequences from a running Phoenix, and"
            + " verifies the rows.")
final class PhoenixImportCommand extends ProgressCommand {
  @Mixin HbaseOptions hbaseOptions = new HbaseOptions();
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Parameters(
      paramLabel = "NAME",
      description = "The tables and sequences to copy, as NAME or SCHEMA.NAME. By default all.")
  List<String> chosen = new ArrayList<>();

  @Option(
      names = "--without",
      split = ",",
      paramLabel = "NAME",
      description = "Leaves out a table, view, index or sequence, and all that is built on it.")
  List<String> leftOut = new ArrayList<>();

  @Override
  Counts run(Progress progress) throws IOException {
    try (HbaseSource hbase = hbaseOptions.open();
        Database database = connection.open()) {
      SourceTables source = new SourceTables(hbase.clusterId(), hbase.database(), hbase::toRead);
      return prepare(new PhoenixImport(source, database, chosen, leftOut, progress)).get();
    } catch (BasaltException e) {
      throw hbaseOptions.explained(e);
    }
  }

  private static Supplier<Counts> prepare(PhoenixImport job) throws IOException {
    Path folder = Files.createTempDirectory("basalt-phoenix");
    try (Database scratch = Basalt.open(folder)) {
      return job.prepare(scratch);
    } finally {
      delete(folder);
    }
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
