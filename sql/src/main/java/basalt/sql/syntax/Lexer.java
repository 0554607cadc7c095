package basalt.sql.syntax;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts text into tokens by Phoenix's rules. It refuses nothing: that is the parser's job. */
public final class Lexer {
  private static final Pattern NUMBER =
      Pattern.compile("(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?");
  private static final Pattern NUMBERED_PARAMETER = Pattern.compile(":([1-9]\\d{0,4})");
  private static final List<String> LONG_SYMBOLS = List.of("<=", ">=", "<>", "!=", "||");
  private static final String ESCAPES = "nrtbf\"'\\";
  private static final String ESCAPED = "\n\r\t\b\f\"'\\";

  private final String text;
  private int position;
  private int parameters;

  public Lexer(String text) {
    this.text = text;
  }

  /** Returns the next token, and at the end always one of kind END. */
  public Token next() {
    skipSpace();
    int start = position;
    if (position == text.length()) {
      return token(Token.Kind.END, "", start);
    }
    int first = text.codePointAt(position);
    if (text.startsWith("/*", position)) {
      return enclosed(Token.Kind.HINT, 3, "*/");
    }
    if (first == '"') {
      return quotedName();
    }
    if (first == '\'') {
      return string();
    }
    if (text.regionMatches(true, position, "x'", 0, 2)) {
      return enclosed(Token.Kind.BINARY, 2, "'");
    }
    if (text.regionMatches(true, position, "b'", 0, 2)) {
      return enclosed(Token.Kind.BITS, 2, "'");
    }
    if (Character.isLetter(first) || first == '_') {
      while (position < text.length() && isNamePart(text.codePointAt(position))) {
        position += Character.charCount(text.codePointAt(position));
      }
      return token(
          Token.Kind.WORD, text.substring(start, position).toUpperCase(Locale.ROOT), start);
    }
    if (first == '?') {
      position++;
      return token(Token.Kind.PARAMETER, Integer.toString(parameters++), start);
    }
    Matcher matcher =
        (first == ':' ? NUMBERED_PARAMETER : NUMBER).matcher(text).region(start, text.length());
    if (matcher.lookingAt()) {
      position = matcher.end();
      return first == ':'
          ? token(
              Token.Kind.PARAMETER, Integer.toString(Integer.parseInt(matcher.group(1)) - 1), start)
          : token(Token.Kind.NUMBER, matcher.group(), start);
    }
    position +=
        LONG_SYMBOLS.stream().anyMatch(symbol -> text.startsWith(symbol, start))
            ? 2
            : Character.charCount(first);
    return token(Token.Kind.SYMBOL, text.substring(start, position), start);
  }

  private static boolean isNamePart(int character) {
    return Character.isLetterOrDigit(character) || character == '_' || character == '$';
  }

  private Token token(Token.Kind kind, String content, int start) {
    return new Token(kind, content, start, position);
  }

  private void skipSpace() {
    while (position < text.length()) {
      char next = text.charAt(position);
      if (Character.isWhitespace(next) || Character.isSpaceChar(next) || next == '\uFEFF') {
        position++;
      } else if (text.startsWith("--", position) || text.startsWith("//", position)) {
        while (position < text.length()
            && text.charAt(position) != '\n'
            && text.charAt(position) != '\r') {
          position++;
        }
      } else if (text.startsWith("/*", position)
          && !text.startsWith("/*+", position)
          && text.indexOf("*/", position + 2) >= 0) {
        position = text.indexOf("*/", position + 2) + 2;
      } else {
        return;
      }
    }
  }

  private Token enclosed(Token.Kind kind, int openerLength, String closer) {
    int start = position;
    int end = text.indexOf(closer, start + openerLength);
    position = end < 0 ? text.length() : end + closer.length();
    return end < 0
        ? token(Token.Kind.UNFINISHED, "", start)
        : token(kind, text.substring(start + openerLength, end), start);
  }

  private Token quotedName() {
    Token part = enclosed(Token.Kind.NAME, 1, "\"");
    int start = part.start();
    StringBuilder name = new StringBuilder(part.text());
    while (part.kind() == Token.Kind.NAME && text.startsWith("\"", position)) {
      part = enclosed(Token.Kind.NAME, 1, "\"");
      name.append('"').append(part.text());
    }
    return token(part.kind(), name.toString(), start);
  }

  /** A backslash escapes as in Java. Before any other character it stays, for LIKE to read. */
  private Token string() {
    int start = position++;
    StringBuilder content = new StringBuilder();
    while (position < text.length()) {
      char next = text.charAt(position++);
      int escape =
          next == '\\' && position < text.length() ? ESCAPES.indexOf(text.charAt(position)) : -1;
      if (escape >= 0) {
        content.append(ESCAPED.charAt(escape));
        position++;
      } else if (next != '\'') {
        content.append(next);
      } else if (text.startsWith("'", position)) {
        content.append(text.charAt(position++));
      } else {
        return token(Token.Kind.STRING, content.toString(), start);
      }
    }
    return token(Token.Kind.UNFINISHED, "", start);
  }
}
