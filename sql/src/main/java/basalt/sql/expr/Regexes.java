package basalt.sql.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.filter.GuardedPattern;
import basalt.sql.value.SqlError;
import basalt.sql.value.Value;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** SQL's patterns, with a limit on the work that one value may take. */
final class Regexes {
  private static final long MAX_STEPS = 100_000_000;

  private Regexes() {}

  static GuardedPattern compile(Value pattern, int flags) {
    String text = pattern.toText();
    try {
      Pattern.compile(text, flags);
    } catch (PatternSyntaxException e) {
      throw SqlError.BAD_VALUE.exception(
          "%s is not a regular expression: %s.", pattern, e.getDescription());
    }
    return new GuardedPattern(
        text, flags, UTF_8, MAX_STEPS, message -> SqlError.LIMIT.exception("%s", message));
  }

  static void checkSteps(long steps) {
    if (steps > MAX_STEPS) {
      throw SqlError.LIMIT.exception(
          "A pattern took over %d steps on one value. Simplify it.", MAX_STEPS);
    }
  }
}
