package basalt.cli;

import static java.util.Objects.requireNonNull;

import basalt.api.ErrorCode;
import basalt.storage.Inspection;
import basalt.storage.io.LocalDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code basalt inspect}. */
@Command(name = "inspect", description = "Prints a store file, log segment or manifest.")
final class InspectCommand implements Callable<Integer> {
  @Spec @Nullable CommandSpec spec;

  @Parameters(paramLabel = "FILE")
  Path file = Path.of("");

  @Override
  public Integer call() throws IOException {
    if (!Files.isRegularFile(file)) {
      throw ErrorCode.INVALID_ARGUMENT.exception("%s is not a file.", file);
    }
    Inspection.print(
        LocalDisk.view(Path.of("")),
        file.toString(),
        requireNonNull(spec).commandLine().getOut()::println);
    return 0;
  }
}
