package basalt.api.filter;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Looks for a filter's regular expression in values. */
final class RegexSearch implements Operand.Gauge {
  private static final int MAX_PATTERN_CHARS = 32_768;
  private static final long BASE_STEPS = 50_000_000;

  /** A search tries every start anyway, so this only makes it quadratic. */
  private static final Pattern LEADING_WILDCARD = Pattern.compile("\\.\\*(?![?+{\\s#\\\\])");

  private final GuardedPattern guarded;

  RegexSearch(Operand.Regex regex) {
    String pattern = regex.pattern();
    boolean isLiteral = (regex.flags() & Pattern.LITERAL) != 0;
    guarded =
        new GuardedPattern(
            !isLiteral && LEADING_WILDCARD.matcher(pattern).lookingAt()
                ? pattern.substring(2)
                : pattern,
            regex.flags(),
            regex.charset(),
            BASE_STEPS,
            RegexSearch::refusal);
  }

  /** Refuses a pattern that is malformed, or that could take long to compile. */
  static void check(String pattern, int flags) {
    if (pattern.length() > MAX_PATTERN_CHARS) {
      throw refusal(pattern, "is longer than " + MAX_PATTERN_CHARS + " characters");
    }
    if ((flags & Pattern.CANON_EQ) != 0) {
      throw refusal(pattern, "has the flag CANON_EQ, which Basalt does not support");
    }
    try {
      Pattern.compile(pattern, flags);
    } catch (PatternSyntaxException e) {
      throw refusal(pattern, "is malformed: " + e.getDescription());
    } catch (IllegalArgumentException e) {
      throw refusal(pattern, "has unknown flags: " + flags);
    }
  }

  @Override
  public int compare(byte[] bytes, int offset, int length) {
    return guarded.match(bytes, offset, length, Matcher::find) ? 0 : -1;
  }

  private static BasaltException refusal(String pattern, String reason) {
    return refusal(GuardedPattern.describe(pattern, reason));
  }

  private static BasaltException refusal(String message) {
    return ErrorCode.INVALID_ARGUMENT.exception("%s", message);
  }
}
