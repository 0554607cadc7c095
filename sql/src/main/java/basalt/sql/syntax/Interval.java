package basalt.sql.syntax;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A length of time, as in {@code INTERVAL '1-6' YEAR TO MONTH} or {@code INTERVAL '90 minutes'}.
 */
public record Interval(long months, BigDecimal seconds) {
  /** What Calcite is given in its place. */
  public static final String FUNCTION = "$INTERVAL";

  private static final Pattern NUMBER = Pattern.compile("\\d{1,12}(\\.\\d{1,9})?");

  private enum Unit {
    YEAR(12, 0),
    MONTH(1, 0),
    DAY(0, 86_400),
    HOUR(0, 3600),
    MINUTE(0, 60),
    SECOND(0, 1),
    QUARTER(3, 0),
    WEEK(0, 7 * 86_400);

    final int months;
    final int seconds;

    Unit(int months, int seconds) {
      this.months = months;
      this.seconds = seconds;
    }

    static Optional<Unit> named(String word) {
      return Arrays.stream(values())
          .filter(
              unit ->
                  word.equalsIgnoreCase(unit.name()) || word.equalsIgnoreCase(unit.name() + "S"))
          .findFirst();
    }
  }

  /** Otherwise the word is the name of a column. */
  static boolean startsAt(Tokens tokens, int index) {
    Token.Kind next = tokens.get(index + 1).kind();
    return tokens.get(index).is("INTERVAL")
        && (next == Token.Kind.STRING || next == Token.Kind.NUMBER);
  }

  static Interval parse(Tokens tokens) {
    tokens.expect("INTERVAL");
    Token value = tokens.take();
    Optional<Unit> first = unit(tokens);
    if (first.isEmpty()) {
      return ofWords(value, tokens);
    }
    Unit last =
        tokens.accept("TO")
            ? unit(tokens).orElseThrow(() -> tokens.expected("a unit of time"))
            : first.get();
    String text = value.text().strip();
    String sign = text.startsWith("-") || text.startsWith("+") ? text.substring(0, 1) : "";
    List<String> fields = List.of(text.substring(sign.length()).split("[-: ]", -1));
    List<Unit> units =
        last.compareTo(first.get()) < 0 ? List.of() : List.copyOf(EnumSet.range(first.get(), last));
    if (fields.size() != units.size() || (first.get().months == 0) != (last.months == 0)) {
      throw tokens.error(
          value, "Expected a number for each unit from " + first.get() + " to " + last);
    }
    Interval sum = new Interval(0, BigDecimal.ZERO);
    for (int i = 0; i < fields.size(); i++) {
      sum = sum.plus(sign + fields.get(i), units.get(i), value, tokens);
    }
    return sum;
  }

  private static Optional<Unit> unit(Tokens tokens) {
    Optional<Unit> unit =
        tokens.peek().kind() == Token.Kind.WORD
            ? Unit.named(tokens.peek().text())
            : Optional.empty();
    if (unit.isPresent()) {
      tokens.position++;
      // A precision only limits the digits.
      if (tokens.isAt("(")) {
        tokens.parenthesized(tokens::integer);
      }
    }
    return unit;
  }

  private static Interval ofWords(Token value, Tokens tokens) {
    String[] words = value.text().strip().split("\\s+", -1);
    Interval sum = new Interval(0, BigDecimal.ZERO);
    for (int i = 0; i < words.length; i += 2) {
      Unit unit =
          (i + 1 < words.length ? Unit.named(words[i + 1]) : Optional.<Unit>empty())
              .orElseThrow(
                  () ->
                      tokens.error(
                          value, "Expected an interval with a unit, such as INTERVAL '3' DAY,"));
      sum = sum.plus(words[i], unit, value, tokens);
    }
    return sum;
  }

  private Interval plus(String count, Unit unit, Token written, Tokens tokens) {
    String digits = count.replaceFirst("^[-+]", "");
    if (!NUMBER.matcher(digits).matches() || (unit.months > 0 && digits.contains("."))) {
      throw tokens.error(
          written, "Expected a %snumber of %sS".formatted(unit.months > 0 ? "whole " : "", unit));
    }
    BigDecimal number = new BigDecimal(count);
    return new Interval(
        months + number.longValue() * unit.months,
        seconds.add(number.multiply(BigDecimal.valueOf(unit.seconds))));
  }
}
