package basalt.api.filter;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.Bytes;
import java.nio.charset.Charset;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@code java.util.regex}, whose dialect HBase's users write, under a budget of steps. The
 * matcher cannot be interrupted, so the text that it reads does the counting. One thread at a time.
 */
public final class GuardedPattern {

  private static final long STEPS_PER_BYTE = 32;

  /** Matches everywhere. Under transparent bounds it asks the text for its length: one step. */
  private static final String TOLL = "(?=)";

  /** The pieces that {@link #meter} must tell apart. Anything else is a single character. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\\\Q.*?(?:\\\\E|\\z)|\\\\c?.|\\[\\^?]?|\\(\\?[a-zA-Z-]*\\)|\\{\\d+|.", Pattern.DOTALL);

  private static final Pattern MATCHES_NO_TEXT = Pattern.compile("[()^$]|\\\\[AbBGZzk1-9]");
  private static final Pattern INLINE_COMMENTS = Pattern.compile("\\(\\?[a-zA-Z]*x");

  private static final int MAX_COUNT_DIGITS = 5;

  private final String pattern;
  private final Charset charset;
  private final long baseSteps;
  private final Function<String, RuntimeException> overLimit;
  private final boolean extendsAscii;
  private final MeteredText text = new MeteredText();
  private final Matcher matcher;

  /**
   * Takes a pattern that {@link Pattern#compile} accepts.
   *
   * @param baseSteps what one value may take, besides some for each of its bytes
   * @param overLimit makes what is thrown past a limit, from its message
   */
  public GuardedPattern(
      String pattern,
      int flags,
      Charset charset,
      long baseSteps,
      Function<String, RuntimeException> overLimit) {
    this.pattern = pattern;
    this.charset = charset;
    this.baseSteps = baseSteps;
    this.overLimit = overLimit;
    extendsAscii = charset.equals(UTF_8) || charset.equals(ISO_8859_1);
    matcher = Pattern.compile(meter(flags), flags).matcher("").useTransparentBounds(true);
  }

  /** Lends out a matcher of one value. */
  public <T> T match(byte[] bytes, int offset, int length, Function<Matcher, T> use) {
    text.load(bytes, offset, length);
    try {
      return use.apply(matcher.reset(text));
    } catch (StackOverflowError e) {
      throw refusal(
          "repeats a group too often on a value of "
              + length
              + " bytes. Repeat a character class instead");
    }
  }

  /**
   * Puts a toll before all that can match without reading the text. Otherwise a pattern such as
   * {@code (|)(|)(|)...} could backtrack for ever and count no step.
   */
  private String meter(int flags) {
    if ((flags & Pattern.LITERAL) != 0) {
      return pattern;
    }
    boolean comments = (flags & Pattern.COMMENTS) != 0 || INLINE_COMMENTS.matcher(pattern).find();
    int position = 0;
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
        throw refusal("asks for more than 99999 repeats");
      } else if (!metered.isEmpty() && MATCHES_NO_TEXT.matcher(token).matches()) {
        metered.append(TOLL);
      }
      metered.append(token);
    }
    return metered.toString();
  }

  private RuntimeException refusal(String reason) {
    return overLimit.apply(describe(pattern, reason));
  }

  static String describe(String pattern, String reason) {
    return "The regular expression '%s' %s.".formatted(Bytes.of(pattern).brief(), reason);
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
              : new String(array, from, count, charset);
      length = decoded == null ? count : decoded.length();
      stepsLeft = baseSteps + STEPS_PER_BYTE * count;
    }

    private void step() {
      if (--stepsLeft < 0) {
        throw refusal("backtracks too much on a value of " + length + " characters. Simplify it");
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
      return decoded == null
          ? new String(bytes, offset + start, end - start, ISO_8859_1)
          : decoded.substring(start, end);
    }

    @Override
    public String toString() {
      return decoded == null ? new String(bytes, offset, length, ISO_8859_1) : decoded;
    }
  }
}
