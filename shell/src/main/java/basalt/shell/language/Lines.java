package basalt.shell.language;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;

/** Where a script's text comes from. */
@FunctionalInterface
public interface Lines {
  /**
   * Returns the next line without its ending, or null when there is no more.
   *
   * @param continues whether a statement is unfinished
   */
  @Nullable String next(boolean continues);

  /** Reads a script, whose reader refuses bytes that are not UTF-8. */
  static Lines of(BufferedReader script) {
    return continues -> {
      try {
        return script.readLine();
      } catch (CharacterCodingException e) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "The script is not UTF-8. Save it as that, and write other bytes in hexadecimal.");
      } catch (IOException e) {
        throw BasaltException.from(e);
      }
    };
  }
}
