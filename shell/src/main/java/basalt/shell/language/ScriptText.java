package basalt.shell.language;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A script's characters. It reads a line only when it must, so each statement can run before the
 * next is typed.
 */
final class ScriptText {
  static final char END = '\uFFFF';

  private final Lines lines;
  private String text = "";
  private int line;

  /** Past the text is its line break, and past that the next line, not read yet. */
  private int index = 1;

  private boolean ended;
  private boolean insideStatement;

  ScriptText(Lines lines) {
    this.lines = lines;
  }

  void setInsideStatement(boolean inside) {
    insideStatement = inside;
  }

  char peek() {
    if (index > text.length() && !ended) {
      String next = lines.next(insideStatement);
      ended = next == null;
      if (next != null) {
        text = line++ == 0 && next.startsWith("\uFEFF") ? next.substring(1) : next;
        index = 0;
      }
    }
    return ended ? END : peekAhead(0);
  }

  /** Looks within the current line only. */
  char peekAhead(int distance) {
    return index + distance < text.length() ? text.charAt(index + distance) : '\n';
  }

  char next() {
    char next = peek();
    index++;
    return next;
  }

  boolean isAt(String symbol) {
    return peek() != END && text.startsWith(symbol, index);
  }

  boolean take(String symbol) {
    boolean isThere = isAt(symbol);
    index += isThere ? symbol.length() : 0;
    return isThere;
  }

  /** Returns the text that the pattern matches here, or null. */
  @Nullable String peek(Pattern pattern) {
    Matcher match = peek() == END ? null : pattern.matcher(text).region(index, text.length());
    return match != null && match.lookingAt() ? match.group() : null;
  }

  @Nullable String take(Pattern pattern) {
    String found = peek(pattern);
    index += found == null ? 0 : found.length();
    return found;
  }

  /** Passes over blanks, comments and escaped line breaks. */
  void skipBlanks() {
    for (char next = peek(); ; next = peek()) {
      if (next == '#') {
        index = text.length();
      } else if (next == '\\' && peekAhead(1) == '\n') {
        index += 2;
      } else if (next == '\t' || Character.isSpaceChar(next)) {
        index++;
      } else {
        return;
      }
    }
  }

  void skipLineBreaks() {
    for (skipBlanks(); peek() == '\n'; skipBlanks()) {
      index++;
    }
  }

  void dropLine() {
    index = text.length() + 1;
  }

  /** Counts a line that was read past this source, such as an answer. */
  void countLine() {
    line++;
  }

  Position position() {
    return new Position(line, text, Math.min(index, text.length()));
  }
}
