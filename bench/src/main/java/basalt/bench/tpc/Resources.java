package basalt.bench.tpc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Reads the texts in the generators' jars. */
final class Resources {
  private Resources() {}

  /** Queries and distributions alike have comments from -- to the end of the line. */
  static String withoutComments(String name) {
    try (InputStream in = requireNonNull(Resources.class.getResourceAsStream("/" + name), name)) {
      return new String(in.readAllBytes(), ISO_8859_1).replaceAll("--.*", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
