package basalt.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.ErrorCode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that say where a shell reads its statements. */
final class ScriptOptions {
  @Option(
      names = {"-n", "--noninteractive"},
      description = "Reads standard input as a script even on a terminal.")
  boolean noninteractive;

  @Parameters(
      arity = "0..1",
      paramLabel = "SCRIPT",
      description = "A script, which stops at its first error.")
  @Nullable Path file;

  /** Whether a person types them. */
  boolean isInteractive() {
    return file == null && !noninteractive && ConnectionOptions.hasTerminal();
  }

  /** Opens the file, or with none standard input. Bytes that are not UTF-8 fail the reading. */
  BufferedReader open() throws IOException {
    if (file != null && !Files.isReadable(file)) {
      throw ErrorCode.INVALID_ARGUMENT.exception("Cannot read the script %s.", file);
    }
    return new BufferedReader(
        new InputStreamReader(
            file == null ? System.in : Files.newInputStream(file), UTF_8.newDecoder()));
  }
}
