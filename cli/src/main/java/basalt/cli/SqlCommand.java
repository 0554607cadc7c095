package basalt.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.shell.sql.ResultFormat;
import basalt.shell.sql.SqlShell;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code basalt sql}. */
@Command(
    name = "sql",
    description = "Runs SQL in Phoenix's dialect: typed, from a file, or from standard input.")
final class SqlCommand implements Callable<Integer> {
  /** The launcher says where the jar is. */
  private static final String DRIVER_PROPERTY = "basalt.driver.jar";

  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Option(names = "--format", description = "table, csv, or json, one object to a line.")
  ResultFormat format = ResultFormat.TABLE;

  @Option(
      names = {"-e", "--execute"},
      paramLabel = "SQL",
      description = "Runs these statements, and no others.")
  @Nullable String statements;

  @Option(
      names = "--driver-jar",
      description = "Prints the path of the JDBC driver, and does nothing else.")
  boolean printsDriver;

  @Mixin ScriptOptions script = new ScriptOptions();

  @Override
  public Integer call() throws IOException {
    if (printsDriver) {
      System.out.println(
          Optional.ofNullable(System.getProperty(DRIVER_PROPERTY))
              .orElseThrow(
                  () ->
                      ErrorCode.UNSUPPORTED.exception(
                          "Only the basalt script knows where the driver is.")));
      return 0;
    }
    if (statements != null && script.file != null) {
      throw ErrorCode.INVALID_ARGUMENT.exception("Give --execute or a script, not both.");
    }
    try (BufferedReader lines =
            statements == null ? script.open() : new BufferedReader(new StringReader(statements));
        Database database = connection.open()) {
      SqlShell shell =
          new SqlShell(
              database,
              format,
              new PrintWriter(System.out, false, UTF_8),
              new PrintWriter(System.err, false, UTF_8));
      return statements == null && script.isInteractive()
          ? shell.converse(Path.of(System.getProperty("user.home"), ".basalt_sql_history"))
          : shell.run(lines);
    }
  }
}
