package basalt.server.settings;

import basalt.api.ErrorCode;
import java.util.function.Function;

/**
 * One key that an operator can set.
 *
 * @param defaultText the default, written as an operator would write it
 * @param parser throws {@link IllegalArgumentException} with the rest of a sentence that starts
 *     with the key
 */
public record Setting<T>(
    String key, String defaultText, Function<String, T> parser, String description) {
  T parse(String text) {
    try {
      return parser.apply(text.strip());
    } catch (IllegalArgumentException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception("Setting %s %s", key, e.getMessage());
    }
  }
}
