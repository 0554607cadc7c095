package basalt.gateway.console;

import basalt.api.Bytes;
import java.util.Locale;
import java.util.regex.Pattern;

/** Names, keys and values as the console shows them. */
final class DisplayText {
  private static final int MAX_CHARACTERS = 2000;

  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\\\]");

  private DisplayText() {}

  static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  /**
   * Returns printable text as it is, and other bytes with escapes. {@link Bytes#unescaped} undoes
   * it.
   */
  static String whole(Bytes bytes) {
    return bytes
        .asText()
        .filter(text -> !UNPRINTABLE.matcher(text).find())
        .orElseGet(bytes::toString);
  }

  static String brief(Bytes bytes) {
    int maxBytes = 4 * MAX_CHARACTERS;
    return cut(whole(bytes.length() > maxBytes ? Bytes.copyOf(bytes.array(), 0, maxBytes) : bytes));
  }

  static String cut(String text) {
    return text.length() > MAX_CHARACTERS ? text.substring(0, MAX_CHARACTERS) + "…" : text;
  }
}
