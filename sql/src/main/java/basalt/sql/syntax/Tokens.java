package basalt.sql.syntax;

import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tokens of one statement, and a parser's place among them. It holds the limits on size. */
public final class Tokens {
  public static final int MAX_CHARACTERS = 1 << 20;
  private static final int MAX_NESTING = 100;
  private static final int MAX_NAME_LENGTH = 255;
  private static final int MAX_PARAMETERS = 65_535;

  /** Calcite takes quadratic time for the terms between two commas or parentheses. */
  private static final int MAX_RUN = 8000;

  private final String sql;
  private final List<Token> tokens = new ArrayList<>();
  private final List<String> hints = new ArrayList<>();
  private int parameterCount;
  int position;

  public Tokens(String sql) {
    if (sql.length() > MAX_CHARACTERS) {
      throw SqlError.LIMIT.exception(
          "The statement has %d characters, over the limit of %d.", sql.length(), MAX_CHARACTERS);
    }
    this.sql = sql;
    Lexer lexer = new Lexer(sql);
    for (Token token = lexer.next(); token.kind() != Token.Kind.END; token = lexer.next()) {
      add(token);
    }
    while (!tokens.isEmpty() && tokens.get(tokens.size() - 1).is(";")) {
      tokens.remove(tokens.size() - 1);
    }
    checkShape();
  }

  private void add(Token token) {
    Token last = get(tokens.size() - 1);
    if ((last.kind() == Token.Kind.BINARY || last.kind() == Token.Kind.BITS)
        && token.kind() == Token.Kind.STRING) {
      // A binary literal may go on in further quotes.
      tokens.set(
          tokens.size() - 1,
          new Token(last.kind(), last.text() + token.text(), last.start(), token.end()));
      return;
    }
    switch (token.kind()) {
      case HINT -> {
        Lexer words = new Lexer(token.text());
        Stream.generate(words::next)
            .takeWhile(word -> word.kind() != Token.Kind.END)
            .forEach(word -> hints.add(word.text()));
        return;
      }
      case UNFINISHED -> throw error(token, "A string, quoted name or comment is not closed");
      case PARAMETER ->
          parameterCount = Math.max(parameterCount, Integer.parseInt(token.text()) + 1);
      case WORD, NAME, NUMBER -> {
        if (token.text().isEmpty()
            || token.text().length() > MAX_NAME_LENGTH
            || token.text().chars().anyMatch(Character::isISOControl)) {
          throw error(
              token,
              "A name or number takes 1 to "
                  + MAX_NAME_LENGTH
                  + " characters, none a control character,");
        }
      }
      default -> {}
    }
    tokens.add(token);
  }

  private void checkShape() {
    Deque<Integer> outerRuns = new ArrayDeque<>();
    int run = 0;
    int prefixes = 0;
    for (Token token : tokens) {
      if (token.isAny("(", "[", "CASE")) {
        outerRuns.push(run);
        run = 0;
      } else if (token.isAny(")", "]", "END") && !outerRuns.isEmpty()) {
        run = outerRuns.pop();
      } else {
        run = token.is(",") || token.is("WHEN") ? 0 : run + 1;
      }
      prefixes = token.isAny("NOT", "-", "+") ? prefixes + 1 : 0;
      if (outerRuns.size() + prefixes > MAX_NESTING
          || run > MAX_RUN
          || parameterCount > MAX_PARAMETERS) {
        throw SqlError.LIMIT.exception(
            "The statement is too complex. It may nest %d deep, and have %d words and symbols in"
                + " one expression (a list after IN can be longer) and %d parameters.",
            MAX_NESTING, MAX_RUN, MAX_PARAMETERS);
      }
    }
  }

  /** Reads the name of a type, with its limits. */
  public static SqlType typeOf(String text) {
    Tokens tokens = new Tokens(text);
    SqlType type = TypeParser.parse(tokens);
    if (tokens.position < tokens.size()) {
      throw tokens.expected("the end of the type");
    }
    return type;
  }

  public List<String> hints() {
    return hints;
  }

  public int parameterCount() {
    return parameterCount;
  }

  /** Whether the statement has this name anywhere. */
  public boolean mentions(String name) {
    return tokens.stream().anyMatch(token -> token.isName() && token.text().equals(name));
  }

  int size() {
    return tokens.size();
  }

  Token get(int index) {
    return index >= 0 && index < tokens.size()
        ? tokens.get(index)
        : new Token(Token.Kind.END, "", sql.length(), sql.length());
  }

  Token peek() {
    return get(position);
  }

  Token take() {
    return get(position++);
  }

  boolean isAt(String... words) {
    return IntStream.range(0, words.length).allMatch(i -> get(position + i).is(words[i]));
  }

  /** Passes over these keywords or symbols, if they all come next. */
  boolean accept(String... words) {
    boolean isThere = isAt(words);
    position += isThere ? words.length : 0;
    return isThere;
  }

  void expect(String... words) {
    if (!accept(words)) {
      throw expected(String.join(" ", words));
    }
  }

  String name() {
    if (!peek().isName()) {
      throw expected("a name");
    }
    return take().text();
  }

  String string() {
    if (peek().kind() != Token.Kind.STRING) {
      throw expected("text in single quotes");
    }
    return take().text();
  }

  List<String> dottedName() {
    List<String> parts = new ArrayList<>();
    do {
      parts.add(name());
    } while (accept("."));
    return parts;
  }

  long integer() {
    String sign = accept("-") ? "-" : "";
    try {
      long number =
          Long.parseLong(sign + (peek().kind() == Token.Kind.NUMBER ? peek().text() : ""));
      position++;
      return number;
    } catch (NumberFormatException e) {
      throw expected("a whole number");
    }
  }

  <T> List<T> commaList(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (accept(","));
    return items;
  }

  <T> List<T> parenthesized(Supplier<T> item) {
    expect("(");
    List<T> items = commaList(item);
    expect(")");
    return items;
  }

  /** Returns the first place outside parentheses at which the test holds, or where they close. */
  int find(IntPredicate isEnd) {
    int depth = 0;
    int index = position;
    for (; index < size() && (depth > 0 || !(isEnd.test(index) || get(index).is(")"))); index++) {
      depth += get(index).isAny("(", "[") ? 1 : get(index).isAny(")", "]") ? -1 : 0;
    }
    return index;
  }

  /** Returns the text of the tokens from the present one up to another. */
  String textUpTo(int end) {
    return end <= position ? "" : sql.substring(peek().start(), get(end - 1).end());
  }

  String written(Token token) {
    return sql.substring(token.start(), token.end());
  }

  SqlFailure expected(String what) {
    return error(peek(), "Expected " + what);
  }

  SqlFailure error(Token token, String problem) {
    int line =
        1 + (int) sql.chars().limit(token.start()).filter(character -> character == '\n').count();
    int column = token.start() - sql.lastIndexOf('\n', token.start() - 1);
    String found =
        token.kind() == Token.Kind.END
            ? "the end of the statement"
            : "\"" + sql.substring(token.start(), Math.min(token.end(), token.start() + 40)) + "\"";
    return SqlError.SYNTAX.exception(
        "%s at %s (line %d, column %d).", problem, found, line, column);
  }
}
