package basalt.sql.expr;

import basalt.sql.value.SqlError;
import basalt.sql.value.Value;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Java's regular expressions, with a limit on the work that one value may take. */
final class Regexes {
  private static final long MAX_STEPS = 100_000_000;

  private Regexes() {}

  static Pattern compile(Value[] pattern) {
    try {
      return Pattern.compile(pattern[0].toText());
    } catch (PatternSyntaxException e) {
      throw SqlError.BAD_VALUE.exception(
          "%s is not a regular expression: %s.", pattern[0], e.getDescription());
    }
  }

  static <T> T match(Pattern pattern, String text, Function<Matcher, T> use) {
    try {
      return use.apply(pattern.matcher(new Metered(text)));
    } catch (StackOverflowError e) {
      throw SqlError.LIMIT.exception("A regular expression repeats a group too often.");
    }
  }

  static void checkSteps(long steps) {
    if (steps > MAX_STEPS) {
      throw SqlError.LIMIT.exception(
          "A pattern took over %d steps on one value. Simplify it.", MAX_STEPS);
    }
  }

  private static final class Metered implements CharSequence {
    private final String text;
    private long steps;

    Metered(String text) {
      this.text = text;
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public char charAt(int index) {
      checkSteps(++steps);
      return text.charAt(index);
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
