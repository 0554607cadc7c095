package basalt.api.filter;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import java.nio.charset.Charset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@code java.util.regex}, whose dialect HBase's users write, under a budget of steps. The
 * matcher cannot be interrupted, so the text that it reads does the counting.
 */
final class RegexSearch implements Operand.Gauge {
  private static final int MAX_PATTERN_CHARS = 32_768;
  private static final long BASE_STEPS = 50_000_000;
  private static final long STEPS_PER_BYTE = 32;

  /** Matches everywhere. Under transparent bounds it asks the text for its length: one step. */
  private static final String TOLL = "(?=)";

  /** The pieces that {@link #meter} must tell apart. Anything else is a single character. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\\\Q.*?(?:\\\\E|\\z)|\\\\c?.|\\[\\^?]?|\\(\\?[a-zA-Z-]*\\)|\\{\\d+|.", Pattern.DOTALL);

  private static final Pattern MATCHES_NO_TEXT = Pattern.compile("[()^$]|\\\\[AbBGZzk1-9]");
  private static final Pattern INLINE_COMMENTS = Pattern.compile("\\(\\?[a-zA-Z]*x");
  private static final Pattern LEADING_WILDCARD = Pattern.compile("\\.\\*(?![?+{\\s#\\\\])");
  private static final int MAX_COUNT_DIGITS = 5;

  private final Operand.Regex regex;
  private final boolean extendsAscii;
  private final MeteredText text = new MeteredText();
  private final Matcher matcher;

  RegexSearch(Operand.Regex regex) {
    this.regex = regex;
    Charset charset = regex.charset();
    extendsAscii = charset.equals(UTF_8) || charset.equals(ISO_8859_1);
    matcher =
        compile(meter(regex.pattern(), regex.flags()), regex.flags())
            .matcher("")
            .useTransparentBounds(true);
  }

  /** Refuses a pattern that is malformed, or that could take long to compile. */
  static void check(String pattern, int flags) {
    if (pattern.length() > MAX_PATTERN_CHARS) {
      throw refusal(pattern, "is longer than " + MAX_PATTERN_CHARS + " characters");
    }
    if ((flags & Pattern.CANON_EQ) != 0) {
      throw refusal(pattern, "has the flag CANON_EQ, which Basalt does not support");
    }
    compile(pattern, flags);
  }

  @Override
  public int compare(byte[] bytes, int offset, int length) {
    text.load(bytes, offset, length);
    try {
      return matcher.reset(text).find() ? 0 : -1;
    } catch (StackOverflowError e) {
      throw refusal(
          regex.pattern(),
          "repeats a group too often on a value of "
              + length
              + " bytes. Repeat a character class instead");
    }
  }

  private static Pattern compile(String pattern, int flags) {
    try {
      return Pattern.compile(pattern, flags);
    } catch (PatternSyntaxException e) {
      throw refusal(pattern, "is malformed: " + e.getDescription());
    } catch (IllegalArgumentException e) {
      throw refusal(pattern, "has unknown flags: " + flags);
    }
  }

  /**
   * Puts a toll before all that can match without reading the text. Otherwise a pattern such as
   * {@code (|)(|)(|)...} could backtrack for ever and count no step.
   */
  private static String meter(String pattern, int flags) {
    if ((flags & Pattern.LITERAL) != 0) {
      return pattern;
    }
    boolean comments = (flags & Pattern.COMMENTS) != 0 || INLINE_COMMENTS.matcher(pattern).find();
    // A search tries every start anyway, so a leading ".*" only makes it quadratic.
    int position = LEADING_WILDCARD.matcher(pattern).lookingAt() ? 2 : 0;
    StringBuilder metered = new StringBuilder();
    Matcher tokens = TOKEN.matcher(pattern);
    int classDepth = 0;
    boolean inComment = false;
    while (tokens.find(position)) {
      String token = tokens.group();
      position = tokens.end();
      if (inComment || (comments && token.equals("#"))) {
        inComment = !token.endsWith("\n");
      } else if (token.startsWith("[")) {
        classDepth++;
      } else if (classDepth > 0) {
        classDepth -= token.equals("]") ? 1 : 0;
      } else if (token.startsWith("{") && token.length() > 1 + MAX_COUNT_DIGITS) {
        throw refusal(pattern, "asks for more than 99999 repeats");
      } else if (!metered.isEmpty() && MATCHES_NO_TEXT.matcher(token).matches()) {
        metered.append(TOLL);
      }
      metered.append(token);
    }
    return metered.toString();
  }

  private static BasaltException refusal(String pattern, String reason) {
    return ErrorCode.INVALID_ARGUMENT.exception(
        "The regular expression '%s' %s.", Bytes.of(pattern).brief(), reason);
  }

  /** A value as characters: in place if it is ASCII, else decoded. */
  private final class MeteredText implements CharSequence {
    private byte[] bytes = Bytes.EMPTY.array();
    private int offset;
    private int length;
    private @Nullable String decoded;
    private long stepsLeft;

    void load(byte[] array, int from, int count) {
      bytes = array;
      offset = from;
      decoded =
          extendsAscii && Slices.isAscii(array, from, count)
              ? null
              : new String(array, from, count, regex.charset());
      length = decoded == null ? count : decoded.length();
      stepsLeft = BASE_STEPS + STEPS_PER_BYTE * count;
    }

    private void step() {
      if (--stepsLeft < 0) {
        throw refusal(
            regex.pattern(),
            "backtracks too much on a value of " + length + " characters. Simplify it");
      }
    }

    @Override
    public int length() {
      step();
      return length;
    }

    @Override
    public char charAt(int index) {
      step();
      return decoded == null ? (char) bytes[offset + index] : decoded.charAt(index);
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return toString().substring(start, end);
    }

    @Override
    public String toString() {
      return decoded == null ? new String(bytes, offset, length, ISO_8859_1) : decoded;
    }
  }
}
