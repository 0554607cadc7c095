package basalt.cli;

import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.TimeRange;
import basalt.client.Basalt;
import basalt.transfer.Counts;
import basalt.transfer.Progress;
import basalt.transfer.TableCopy;
import basalt.transfer.typed.NamedTable;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code basalt import hbase}. */
@Command(
    name = "hbase",
    description = "Copies a table, with its schema and all versions, from a running HBase.")
final class HbaseImportCommand extends ProgressCommand {
  /** Covers writes in flight and clocks that differ. Copying a cell again does no harm. */
  private static final Duration OVERLAP = Duration.ofMinutes(5);

  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Parameters(paramLabel = "TABLE")
  String source = "";

  @Option(
      names = "--from",
      required = true,
      split = ",",
      paramLabel = "HOST:PORT",
      description = "The RPC port of HBase's master, usually 16000, or of a region server.")
  List<String> from = new ArrayList<>();

  @Option(names = "--table", description = "The name of the copy. By default the same.")
  @Nullable String table;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description =
          "Copies only cells and deletes from this timestamp on: milliseconds, or as"
              + " 2026-01-31T08:00Z.")
  String since = "0";

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "Copies only those before this timestamp.")
  String until = Long.toString(Long.MAX_VALUE);

  @Option(names = "--verify", description = "Then compares every version in both tables.")
  boolean verifies;

  @Override
  Counts run(Progress progress) {
    TimeRange range = new TimeRange(millis(since), millis(until));
    long next = Math.max(0, Math.min(range.to(), System.currentTimeMillis() - OVERLAP.toMillis()));
    try (Database hbase = Basalt.connect(from.toArray(String[]::new));
        Database database = connection.open()) {
      TableCopy copy =
          new TableCopy(
              hbase,
              TableName.of(source),
              database,
              table == null
                  ? TableName.of(source)
                  : NamedTable.find(database.admin(), table).stored(),
              progress);
      Counts counts = copy.copy(range);
      progress.note("To catch up with later writes, run this again with --since " + next + ".");
      return verifies ? counts.add(TableCopy.VERIFIED, copy.verify()) : counts;
    }
  }

  private static long millis(String time) {
    try {
      return time.matches("\\d+")
          ? Long.parseLong(time)
          : OffsetDateTime.parse(time).toInstant().toEpochMilli();
    } catch (DateTimeParseException | NumberFormatException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "'%s' is neither milliseconds nor a time with its zone, such as 2026-01-31T08:00Z.",
          time);
    }
  }
}
