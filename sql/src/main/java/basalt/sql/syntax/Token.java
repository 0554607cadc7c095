package basalt.sql.syntax;

import java.util.Arrays;

/**
 * A word, literal or symbol.
 *
 * @param text of a WORD in upper case; of a NAME or STRING without quotes and escapes; of a
 *     PARAMETER its position from 0
 * @param start its place in the statement
 */
public record Token(Kind kind, String text, int start, int end) {
  /** The kinds. */
  public enum Kind {
    WORD,
    /** In double quotes. */
    NAME,
    STRING,
    /** Its text is hexadecimal digits. */
    BINARY,
    /** Its text is binary digits. */
    BITS,
    NUMBER,
    PARAMETER,
    SYMBOL,
    HINT,
    /** A string, name or comment that the text ends in. */
    UNFINISHED,
    END
  }

  /** Whether it is this keyword or symbol. */
  public boolean is(String wanted) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equals(wanted);
  }

  boolean isAny(String... wanted) {
    return Arrays.stream(wanted).anyMatch(this::is);
  }

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.NAME;
  }
}
