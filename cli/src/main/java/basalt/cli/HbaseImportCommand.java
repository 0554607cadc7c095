package basalt.cli;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.TableName;
import basalt.api.TimeRange;
import basalt.client.HbaseSource;
import basalt.transfer.Counts;
import basalt.transfer.Progress;
import basalt.transfer.TableCopy;
import basalt.transfer.typed.NamedTable;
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
  @Mixin HbaseOptions hbaseOptions = new HbaseOptions();
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Parameters(paramLabel = "TABLE", description = "The table in HBase.")
  String source = "";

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
    TimeRange range = new TimeRange(Times.millis(since), Times.millis(until));
    TableName name = TableName.of(source);
    try (HbaseSource hbase = hbaseOptions.open();
        Database database = connection.open()) {
      return new TableCopy(
              hbase.toRead(name),
              name,
              database,
              table == null ? name : NamedTable.find(database.admin(), table).stored(),
              progress)
          .run(hbase.clusterId(), range, verifies);
    } catch (BasaltException e) {
      throw hbaseOptions.explained(e);
    }
  }
}
