package basalt.shell.sql;

import basalt.shell.language.Lines;
import basalt.sql.syntax.Lexer;
import basalt.sql.syntax.Token;
import basalt.sql.syntax.Tokens;
import basalt.sql.value.SqlError;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Cuts lines into statements at their semicolons. The last needs none. */
final class Statements {
  /** A statement, and the line on which it starts. */
  record Written(String text, int line) {}

  private final Lines lines;
  private final Deque<Written> complete = new ArrayDeque<>();
  private final StringBuilder pending = new StringBuilder();
  private int pendingLine = 1;
  private boolean isAtEnd;

  Statements(Lines lines) {
    this.lines = lines;
  }

  /** Returns null at the end. */
  @Nullable Written next() {
    while (complete.isEmpty() && !isAtEnd) {
      if (pending.length() > Tokens.MAX_CHARACTERS) {
        int line = pendingLine;
        dropPending();
        throw SqlError.LIMIT.exception(
            "The statement from line %d on is over the limit of %d characters.",
            line, Tokens.MAX_CHARACTERS);
      }
      String line = lines.next(!pending.isEmpty());
      isAtEnd =
          line == null || (pending.isEmpty() && line.matches("(?i)\\s*!?(exit|quit)\\s*;?\\s*"));
      boolean isFirst = pending.isEmpty();
      pending.append(isAtEnd ? "" : line).append('\n');
      if (line == null || isFirst || line.contains(";")) {
        cut();
      }
    }
    return complete.poll();
  }

  void dropPending() {
    advance(pending.toString(), 0, pending.length());
    pending.setLength(0);
  }

  private void cut() {
    String text = pending.toString();
    Lexer lexer = new Lexer(text);
    int counted = 0;
    int start = -1;
    Token token;
    do {
      token = lexer.next();
      boolean isEnd = token.kind() == Token.Kind.END;
      if (start >= 0 && (token.is(";") || (isEnd && isAtEnd))) {
        complete.add(new Written(text.substring(start, token.start()), pendingLine));
        start = -1;
      } else if (start < 0 && !token.is(";")) {
        start = token.start();
        advance(text, counted, start);
        counted = start;
      }
    } while (token.kind() != Token.Kind.END);
    pending.delete(0, start < 0 ? text.length() : start);
  }

  private void advance(String text, int from, int to) {
    pendingLine +=
        (int) text.substring(from, to).chars().filter(character -> character == '\n').count();
  }
}
