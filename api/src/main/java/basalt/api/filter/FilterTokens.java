package basalt.api.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Cuts a filter's text into words, quoted strings and punctuation, one token ahead. */
final class FilterTokens {
  private final byte[] text;
  private int start;
  private int end;

  FilterTokens(Bytes text) {
    this.text = text.array();
    advance();
  }

  /** Returns the offset of the next token. */
  int position() {
    return start;
  }

  /** Returns the next token as written, cut short if long. Empty at the end. */
  String peek() {
    return Bytes.copyOf(text, start, end - start).brief();
  }

  boolean accept(String token) {
    boolean found = peek().equals(token);
    if (found) {
      advance();
    }
    return found;
  }

  void expect(String token, String description) {
    if (!accept(token)) {
      throw unexpected(description);
    }
  }

  void expectEnd() {
    if (start < text.length) {
      throw unexpected("AND, OR or the end");
    }
  }

  /** Takes a token that {@code meaning} understands; for any other it returns null. */
  <T> T take(String description, Function<String, @Nullable T> meaning) {
    T value = meaning.apply(peek());
    if (value == null) {
      throw unexpected(description);
    }
    advance();
    return value;
  }

  Bytes takeQuoted() {
    if (start == text.length || text[start] != '\'') {
      throw unexpected("text in single quotes");
    }
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    for (int i = start + 1; i < end - 1; i += text[i] == '\'' ? 2 : 1) {
      content.write(text[i]);
    }
    advance();
    return Bytes.wrap(content.toByteArray());
  }

  BasaltException error(int offset, String message) {
    String before = new String(text, 0, offset, UTF_8);
    return ErrorCode.INVALID_ARGUMENT.exception(
        "Bad filter at column %d: %s", before.codePointCount(0, before.length()) + 1, message);
  }

  private BasaltException unexpected(String expected) {
    String found = start == text.length ? "the end" : peek();
    return error(start, "Expected " + expected + ", but found " + found + ".");
  }

  private void advance() {
    start = end;
    while (start < text.length && Character.isWhitespace(text[start])) {
      start++;
    }
    end = start;
    if (start == text.length) {
      return;
    }
    byte first = text[end++];
    if (first == '\'') {
      skipQuoted();
    } else if (!isDelimiter(first)) {
      while (end < text.length && !isDelimiter(text[end])) {
        end++;
      }
    }
  }

  private void skipQuoted() {
    while (end < text.length) {
      if (text[end++] == '\'') {
        if (end == text.length || text[end] != '\'') {
          return;
        }
        end++;
      }
    }
    throw error(start, "This quote is never closed.");
  }

  private static boolean isDelimiter(byte value) {
    return value == '('
        || value == ')'
        || value == ','
        || value == '\''
        || Character.isWhitespace(value);
  }
}
