package basalt.cli;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Chooses a command, and turns its failure into one line and an exit code. */
@Command(
    name = "basalt",
    description = "A wide-column database that unmodified HBase clients connect to.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    subcommands = {
      ServerCommand.class,
      ClusterCommand.class,
      SecureCommand.class,
      UserCommand.class,
      ShellCommand.class,
      SqlCommand.class,
      StatusCommand.class,
      ImportCommand.class,
      MigrateCommand.class,
      ExportCommand.class,
      ChangesCommand.class,
      BackupCommand.class,
      RestoreCommand.class,
      InspectCommand.class,
      VerifyCommand.class,
      SalvageCommand.class,
      AutoComplete.GenerateCompletion.class
    })
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler(Main::misused)
        .setExecutionExceptionHandler(Main::failed);
  }

  private static int misused(ParameterException failure, String[] arguments) {
    CommandLine command = failure.getCommandLine();
    PrintWriter err = command.getErr();
    err.println(failure.getMessage());
    if (!UnmatchedArgumentException.printSuggestions(failure, err)) {
      err.printf("See '%s --help'.%n", command.getCommandSpec().qualifiedName());
    }
    return CommandLine.ExitCode.USAGE;
  }

  /** Only a bug gets a stack trace. */
  private static int failed(Exception failure, CommandLine command, ParseResult parsed)
      throws Exception {
    if (failure instanceof BasaltException known && known.code() != ErrorCode.INTERNAL) {
      command.getErr().println(known.getMessage());
      return known.code() == ErrorCode.INVALID_ARGUMENT
          ? CommandLine.ExitCode.USAGE
          : CommandLine.ExitCode.SOFTWARE;
    }
    if (failure instanceof IOException) {
      // The message of a file system's failure is often the path alone.
      command
          .getErr()
          .println(failure instanceof FileSystemException ? failure : failure.getMessage());
      return CommandLine.ExitCode.SOFTWARE;
    }
    throw failure;
  }

  /** Reads the version from the jar's manifest. */
  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Basalt " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
