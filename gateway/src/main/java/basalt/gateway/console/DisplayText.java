package basalt.gateway.console;

import basalt.api.Bytes;
import basalt.api.admin.TrafficSample;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names, keys and values as the console shows them. Valid UTF-8 is text, in any script. */
final class DisplayText {
  private static final int MAX_CHARACTERS = 300;
  private static final int MAX_BYTES_PER_CHARACTER = 4;

  /** What an input field would lose, and a backslash that would be read as an escape. */
  private static final Pattern UNTYPABLE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]|\\\\(?=x\\p{XDigit}{2})");

  private static final Pattern NOT_OF_TEXT = Pattern.compile("[\\p{Cc}&&[^\\t\\n\\r]]");
  private static final Pattern ESCAPES = Pattern.compile("(?:\\\\x\\p{XDigit}{2})++");

  /**
   * The start of a value.
   *
   * @param isBinary whether the text has escapes. If not, each backslash is the value's own.
   */
  record Preview(String text, boolean isBinary, boolean isCut) {}

  private DisplayText() {}

  static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  /** Returns a key or a name as it can be typed again: {@link Bytes#unescaped} undoes it. */
  static String whole(Bytes bytes) {
    return bytes
        .asText()
        .map(
            text ->
                UNTYPABLE
                    .matcher(text)
                    .replaceAll(one -> Matcher.quoteReplacement(Bytes.of(one.group()).toString())))
        .orElseGet(bytes::toString);
  }

  /** The same for the key of a sample, which its node may have cut within a character. */
  static String sampled(Bytes key) {
    if (key.length() < TrafficSample.MAX_KEY_BYTES) {
      return whole(key);
    }
    return whole(before(key, key.length() - 1)) + "…";
  }

  static Preview preview(Bytes value) {
    int enoughBytes = MAX_BYTES_PER_CHARACTER * (MAX_CHARACTERS + 2);
    Bytes start = value.length() > enoughBytes ? before(value, enoughBytes) : value;
    Optional<String> text = textOf(start);
    String shown = text.orElseGet(start::toString);
    String kept = cut(shown);
    return new Preview(kept, text.isEmpty(), !kept.equals(shown));
  }

  /** A message has escapes for all but ASCII. Those that spell text become that. */
  static String message(String escaped) {
    return ESCAPES
        .matcher(escaped)
        .replaceAll(run -> Matcher.quoteReplacement(whole(Bytes.of(run.group()).unescaped())));
  }

  private static Optional<String> textOf(Bytes bytes) {
    return bytes.asText().filter(text -> !NOT_OF_TEXT.matcher(text).find());
  }

  /** Returns the bytes before the character that has the one at an offset, if they are text. */
  private static Bytes before(Bytes bytes, int offset) {
    int end = offset;
    while (end > offset - MAX_BYTES_PER_CHARACTER && (bytes.array()[end] & 0xC0) == 0x80) {
      end--;
    }
    return Bytes.copyOf(bytes.array(), 0, end);
  }

  private static String cut(String text) {
    return text.codePointCount(0, text.length()) > MAX_CHARACTERS
        ? text.substring(0, text.offsetByCodePoints(0, MAX_CHARACTERS)) + "…"
        : text;
  }
}
