package basalt.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.Database;
import basalt.shell.Shell;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code basalt shell}. */
@Command(
    name = "shell",
    description = "Runs HBase shell commands: typed, from a file, or from standard input.")
final class ShellCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON
  }

  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Option(
      names = "--format",
      description = "text, as HBase prints it, or json, one object to a line.")
  Format format = Format.TEXT;

  @Mixin ScriptOptions script = new ScriptOptions();

  @Override
  public Integer call() throws IOException {

    Shell.Output output =
        new Shell.Output(
            new PrintWriter(System.out, false, UTF_8),
            new PrintWriter(System.err, false, UTF_8),
            format == Format.JSON,
            ConnectionOptions.hasTerminal(),
            new Main.Version().getVersion()[0]);
    try (BufferedReader lines = script.open();
        Database database = connection.open()) {
      Shell shell = new Shell(database, output);
      if (script.isInteractive()) {
        return shell.converse(Path.of(System.getProperty("user.home"), ".basalt_history"));
      }
      return shell.run(lines);
    }
  }
}
