package basalt.cli;

import static java.util.Objects.requireNonNull;

import basalt.api.ChangePosition;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Table;
import basalt.transfer.text.ChangeLines;
import basalt.transfer.typed.NamedTable;
import java.io.FilterWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code basalt changes}. */
@Command(
    name = "changes",
    description = "Follows a table's changes, and prints them as JSON Lines.")
final class ChangesCommand implements Callable<Integer> {
  @Spec @Nullable CommandSpec spec;
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Parameters(paramLabel = "TABLE")
  String name = "";

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Starts then, and not now: milliseconds, or as 2026-01-31T08:00Z.")
  @Nullable String since;

  @Option(names = "--position", description = "Starts at a position that it has printed.")
  @Nullable String position;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "Ends once it has all changes before this time, which may be 'now'.")
  @Nullable String until;

  @Option(
      names = "--divide",
      paramLabel = "READERS",
      description =
          "Only prints a position for each of up to so many readers, which share the rows.")
  @Nullable Integer readers;

  @Override
  public Integer call() throws IOException {
    if (since != null && position != null) {
      throw ErrorCode.INVALID_ARGUMENT.exception("Give --since or --position, not both.");
    }
    Instant end = until == null ? Instant.MAX : Times.instant(until);
    PrintWriter out = requireNonNull(spec).commandLine().getOut();
    try (Database database = connection.open()) {
      Table table = database.table(NamedTable.find(database.admin(), name).stored());
      ChangePosition from =
          position == null ? table.changePosition() : ChangePosition.parse(position);
      from = since == null ? from : from.at(Times.instant(since));
      if (readers == null) {
        ChangeLines.write(table.changes(from), end, new CheckedOutput(out));
      } else {
        from.divide(readers).forEach(out::println);
      }
    }
    return 0;
  }

  /** A print writer hides its failures, so the command would outlive the reader of its pipe. */
  private static final class CheckedOutput extends FilterWriter {
    private final PrintWriter printer;

    CheckedOutput(PrintWriter printer) {
      super(printer);
      this.printer = printer;
    }

    @Override
    public void flush() throws IOException {
      if (printer.checkError() || System.out.checkError()) {
        throw new IOException("Cannot write the changes to standard output.");
      }
    }
  }
}
