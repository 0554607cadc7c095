package basalt.transfer.text;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file of text to import. Bytes that are not in its encoding are an error, never a substitute.
 */
public record TextFile(Path path, Charset encoding) {
  /** Opens the file past any byte order mark. */
  BufferedReader open() throws IOException {
    BufferedReader in = Files.newBufferedReader(path, encoding);
    in.mark(1);
    if (in.read() != '\uFEFF') {
      in.reset();
    }
    return in;
  }

  String at(long line) {
    return path + ", line " + line;
  }

  BasaltException unreadable(@Nullable Throwable cause, long afterLine) {
    if (cause instanceof CharacterCodingException) {
      return ErrorCode.INVALID_ARGUMENT.exception(
          "%s is not %s text%s. Nothing was imported. Name its encoding, as in --encoding"
              + " windows-1252 or --encoding UTF-16.",
          path, encoding, afterLine > 0 ? " after line " + afterLine : "");
    }
    return new BasaltException(
        ErrorCode.INVALID_ARGUMENT,
        "Cannot import "
            + path
            + ": "
            + (cause instanceof NoSuchFileException ? "there is no such file." : cause),
        cause);
  }
}
