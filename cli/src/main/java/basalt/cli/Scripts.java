package basalt.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.ErrorCode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where the shells read their statements. */
final class Scripts {
  private Scripts() {}

  /** Opens a file, or with none standard input. Bytes that are not UTF-8 fail the reading. */
  static BufferedReader open(@Nullable Path script) throws IOException {
    if (script != null && !Files.isReadable(script)) {
      throw ErrorCode.INVALID_ARGUMENT.exception("Cannot read the script %s.", script);
    }
    return new BufferedReader(
        new InputStreamReader(
            script == null ? System.in : Files.newInputStream(script), UTF_8.newDecoder()));
  }
}
