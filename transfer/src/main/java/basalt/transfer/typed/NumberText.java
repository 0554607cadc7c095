package basalt.transfer.typed;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads numbers as people write them: with groups of digits, a currency, or an accountant's minus.
 */
final class NumberText {
  private static final Pattern SIGNED =
      Pattern.compile(
          "(?<open>\\()?(?<sign>[-+\u2212])?(?:\\p{Sc}\\h?)?(?<inner>[-\u2212])?"
              + "(?<digits>[\\d.,](?:[\\d.,'\u2019\\h]*[\\d.,])?)(?<exponent>[eE][-+]?\\d{1,4})?"
              + "(?:\\h?\\p{Sc})?(?<trailing>-)?(?<close>\\))?");
  private static final Pattern WITH_POINT = digits(',', '.');
  private static final Pattern WITH_COMMA = digits('.', ',');

  private NumberText() {}

  /** Groups have three digits, or as in India two before the last three. */
  private static Pattern digits(char grouping, char mark) {
    return Pattern.compile(
        "(?<whole>\\d*|[1-9]\\d{0,2}(?<gap>["
            + grouping
            + "'\u2019\\h])(?:(?:\\d{3}\\k<gap>)*|(?:\\d{2}\\k<gap>)*)\\d{3})(?:["
            + mark
            + "](?<fraction>\\d*))?");
  }

  /** Returns what it means with a decimal point, and with a decimal comma. */
  static TextMeanings<BigDecimal> read(String text) {
    int point = text.indexOf('.');
    int start = text.startsWith("-") ? 1 : 0;
    // The commonest forms, which need no pattern.
    if (point < 0 && areDigits(text, start, text.length())) {
      return TextMeanings.both(new BigDecimal(text));
    }
    if (areDigits(text, start, point) && areDigits(text, point + 1, text.length())) {
      BigDecimal plain = new BigDecimal(text);
      boolean mayBeGrouped = plain.scale() == 3 && point - start <= 3 && text.charAt(start) != '0';
      return new TextMeanings<>(plain, mayBeGrouped ? plain.movePointRight(3) : null);
    }
    Matcher number = SIGNED.matcher(text);
    if (!number.matches()
        || (number.group("open") == null) != (number.group("close") == null)
        || Stream.of("open", "sign", "inner", "trailing")
                .map(number::group)
                .filter(Objects::nonNull)
                .count()
            > 1) {
      return new TextMeanings<>(null, null);
    }
    boolean isNegative =
        Stream.of("open", "sign", "inner", "trailing")
            .map(number::group)
            .anyMatch(sign -> sign != null && !sign.equals("+"));
    return new TextMeanings<>(
        under(WITH_POINT, number, isNegative), under(WITH_COMMA, number, isNegative));
  }

  private static boolean areDigits(String text, int from, int to) {
    int at = from;
    while (at < to && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
      at++;
    }
    return from < to && at == to;
  }

  private static @Nullable BigDecimal under(
      Pattern convention, Matcher number, boolean isNegative) {
    Matcher parts = convention.matcher(number.group("digits"));
    String exponent = requireNonNullElse(number.group("exponent"), "");
    if (!parts.matches() || (parts.group("gap") != null && !exponent.isEmpty())) {
      return null;
    }
    String whole = parts.group("whole").replace(requireNonNullElse(parts.group("gap"), " "), "");
    String fraction = requireNonNullElse(parts.group("fraction"), "");
    return whole.isEmpty() && fraction.isEmpty()
        ? null
        : new BigDecimal((isNegative ? "-" : "") + whole + "." + fraction + exponent);
  }
}
