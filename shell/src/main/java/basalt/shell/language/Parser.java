package basalt.shell.language;

import static basalt.shell.language.Value.Nil.NIL;

import basalt.api.Bytes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads statements one at a time. Constants such as NAME, and symbols, are just strings. */
public final class Parser {
  /** Brackets, blocks and chained operators all count. */
  static final int MAX_DEPTH = 200;

  private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*+(?:[?!](?!=))?");
  private static final Pattern LABEL = Pattern.compile("[A-Za-z_]\\w*+:(?!:)");
  private static final Pattern ASSIGNED = Pattern.compile("[A-Za-z_]\\w*+\\s*+[-+*]?=(?![=>~])");
  private static final Pattern NUMBER =
      Pattern.compile("0[xX][\\p{XDigit}_]++|\\d[\\d_]*+(?:\\.\\d++)?(?:[eE][-+]?\\d++)?");
  private static final Pattern ARGUMENT_START = Pattern.compile("['\"{\\[(:\\w\u2018\u201C]|-\\d");
  private static final List<Pattern> OPERATORS =
      Stream.of("\\.\\.\\.?", "[-+]", "\\*(?!\\*)|[/%]", "\\*\\*").map(Pattern::compile).toList();
  private static final Set<String> LOOPS =
      Set.of("each", "each_with_index", "times", "upto", "downto", "step", "map");
  private static final Set<String> KEYWORDS =
      Set.of(
          "do",
          "end",
          "in",
          "if",
          "unless",
          "while",
          "until",
          "def",
          "class",
          "module",
          "begin",
          "case",
          "loop",
          "require",
          "load",
          "import",
          "include",
          "java_import",
          "lambda",
          "and",
          "or",
          "not");

  private final Source source;
  private int depth;

  public Parser(Lines lines) {
    source = new Source(lines);
  }

  /** Returns the next statement, or null at the end of the script. */
  public @Nullable Node next() {
    depth = 0;
    source.setInsideStatement(false);
    skipSeparators();
    if (source.peek() == Source.END) {
      return null;
    }
    source.setInsideStatement(true);
    return statement("\n");
  }

  /** Gives up on the rest of the current line, after an error. */
  public void dropLine() {
    source.dropLine();
  }

  /** Keeps line numbers right when something else has read a line of the script. */
  public void countLine() {
    source.countLine();
  }

  private Node statement(String closer) {
    Node statement = expression();
    source.skipBlanks();
    if (source.peek() != '\n'
        && source.peek() != Source.END
        && !source.isAt(";")
        && !isAtCloser(closer)) {
      throw unexpected("a comma or the end of the statement");
    }
    return statement;
  }

  private Node expression() {
    int outer = descend();
    source.skipBlanks();
    Position position = source.position();
    String target = source.take(ASSIGNED);
    Node node =
        target != null
            ? assignment(position, target)
            : takeWord("for") ? forLoop(position) : binary(0);
    depth = outer;
    return node;
  }

  private Node assignment(Position position, String target) {
    String name = target.replaceAll("\\W", "");
    String operator = target.replaceAll("[^-+*]", "");
    source.skipLineBreaks();
    Node value = expression();
    return new Node.Assignment(
        position,
        name,
        operator.isEmpty()
            ? value
            : new Node.Binary(
                position, operator, new Node.Call(position, null, name, List.of(), null), value));
  }

  private Node forLoop(Position position) {
    String variable = name();
    if (!takeWord("in")) {
      throw unexpected("'in'");
    }
    Node values = expression();
    takeWord("do");
    return new Node.Call(
        position,
        values,
        "each",
        List.of(),
        new Node.Block(List.of(variable), body(position, "end")));
  }

  private Node binary(int level) {
    if (level == OPERATORS.size()) {
      return postfix();
    }
    Node left = binary(level + 1);
    while (true) {
      source.skipBlanks();
      Position position = source.position();
      String operator = source.take(OPERATORS.get(level));
      if (operator == null) {
        return left;
      }
      descend();
      source.skipLineBreaks();
      left = new Node.Binary(position, operator, left, binary(level + 1));
    }
  }

  private Node postfix() {
    Node node = primary();
    while (true) {
      Position position = source.position();
      if (source.take("[")) {
        descend();
        node = new Node.Binary(position, "[", node, enclosed("]"));
      } else if (!source.isAt("..") && source.take(".")) {
        descend();
        node = call(source.position(), node, name());
      } else {
        return node;
      }
    }
  }

  private Node primary() {
    source.skipBlanks();
    Position position = source.position();
    boolean isNegative = source.take("-");
    String number = source.take(NUMBER);
    if (number != null) {
      return new Node.Literal(position, number(isNegative ? "-" + number : number, position));
    }
    if (isNegative) {
      descend();
      return new Node.Binary(position, "-", new Node.Literal(position, Value.of(0)), postfix());
    }
    if (source.isAt("'") || source.isAt("\"")) {
      return Strings.read(source, () -> enclosed("}"));
    }
    if (source.take("(")) {
      return enclosed(")");
    }
    if (source.take("[")) {
      return new Node.ArrayOf(position, items("]"));
    }
    if (source.take("{")) {
      List<Node> items = items("}");
      if (items.size() > 1 || (items.size() == 1 && !(items.get(0) instanceof Node.HashOf))) {
        throw items
            .get(0)
            .position()
            .error("A hash takes pairs, such as {NAME => 'f', VERSIONS => 3}.");
      }
      return new Node.HashOf(
          position, items.isEmpty() ? List.of() : ((Node.HashOf) items.get(0)).keysAndValues());
    }
    return source.take(":") ? new Node.Literal(position, Value.of(name())) : word(position);
  }

  private Node word(Position position) {
    String word = name();
    if (Character.isUpperCase(word.charAt(0))
        && (source.isAt("::")
            || (source.isAt(".")
                && !source.isAt("..")
                && !word.equals(word.toUpperCase(Locale.ROOT))))) {
      throw position.notSupported("classes such as " + word);
    }
    return switch (word) {
      case "true", "false" -> new Node.Literal(position, Value.of(word.equals("true")));
      case "nil" -> new Node.Literal(position, NIL);
      case "org", "java" -> source.isAt(".") ? failOnJava(position) : call(position, null, word);
      default ->
          Character.isUpperCase(word.charAt(0)) && !startsArguments()
              ? new Node.Call(position, null, word, List.of(), null)
              : call(position, null, word);
    };
  }

  private static Node failOnJava(Position position) {
    throw position.notSupported("Java classes");
  }

  private Node call(Position position, @Nullable Node receiver, String name) {
    boolean isLoop = receiver != null && LOOPS.contains(name);
    List<Node> arguments =
        source.take("(")
            ? items(")")
            : startsArguments() && !(isLoop && source.isAt("{")) ? bareItems() : List.of();
    return new Node.Call(position, receiver, name, arguments, isLoop ? block(position) : null);
  }

  /** Arguments without brackets come after a blank. */
  private boolean startsArguments() {
    boolean hasBlank =
        Character.isSpaceChar(source.peek())
            || source.peek() == '\t'
            || source.isAt("'")
            || source.isAt("\"");
    if (hasBlank) {
      source.skipBlanks();
    }
    return hasBlank
        && source.peek(ARGUMENT_START) != null
        && !KEYWORDS.contains(String.valueOf(source.peek(NAME)));
  }

  private Node.@Nullable Block block(Position position) {
    source.skipBlanks();
    String closer = source.take("{") ? "}" : takeWord("do") ? "end" : null;
    if (closer == null) {
      return null;
    }
    List<String> parameters = new ArrayList<>();
    source.skipLineBreaks();
    if (source.take("|")) {
      do {
        parameters.add(name());
        source.skipBlanks();
      } while (source.take(","));
      expect("|");
    }
    return new Node.Block(parameters, body(position, closer));
  }

  private List<Node> body(Position opening, String closer) {
    List<Node> statements = new ArrayList<>();
    for (skipSeparators(); !isAtCloser(closer); skipSeparators()) {
      if (source.peek() == Source.END) {
        throw opening.error("This loop has no closing '" + closer + "'.");
      }
      statements.add(statement(closer));
    }
    source.take(closer);
    return statements;
  }

  private List<Node> items(String closer) {
    Items items = new Items();
    for (source.skipLineBreaks(); !source.isAt(closer); source.skipLineBreaks()) {
      items.read();
      source.skipLineBreaks();
      if (!source.take(",") && !source.isAt(closer)) {
        throw unexpected("a comma or '" + closer + "'");
      }
    }
    source.take(closer);
    return items.finish();
  }

  private List<Node> bareItems() {
    Items items = new Items();
    do {
      source.skipLineBreaks();
      items.read();
      source.skipBlanks();
    } while (source.take(","));
    return items.finish();
  }

  /** A list whose {@code key => value} items gather into a hash. */
  private final class Items {
    private final List<Node> items = new ArrayList<>();
    private final List<Node> pairs = new ArrayList<>();

    void read() {
      Position position = source.position();
      String label = source.take(LABEL);
      Node first =
          label == null
              ? expression()
              : new Node.Literal(position, Value.of(label.substring(0, label.length() - 1)));
      source.skipBlanks();
      if (label != null || source.take("=>")) {
        source.skipLineBreaks();
        pairs.add(first);
        pairs.add(expression());
      } else {
        finish().add(first);
      }
    }

    List<Node> finish() {
      if (!pairs.isEmpty()) {
        items.add(new Node.HashOf(pairs.get(0).position(), List.copyOf(pairs)));
        pairs.clear();
      }
      return items;
    }
  }

  private Node enclosed(String closer) {
    source.skipLineBreaks();
    Node inner = expression();
    source.skipLineBreaks();
    expect(closer);
    return inner;
  }

  private static Value number(String text, Position position) {
    String digits = text.replace("_", "");
    try {
      if (!digits.matches("(?i)-?0x.*") && digits.matches("(?i).*[.e].*")) {
        return new Value.Real(new BigDecimal(Double.parseDouble(digits)).doubleValue());
      }
      return Value.of(Long.decode(digits));
    } catch (NumberFormatException e) {
      throw position.error(
          Bytes.of(text).brief()
              + " is too large for a number, or has a leading zero and is not octal. Put it in"
              + " quotes.");
    }
  }

  private String name() {
    source.skipBlanks();
    String name = source.peek(NAME);
    if (name == null || KEYWORDS.contains(name)) {
      throw unexpected("a value or a name");
    }
    source.take(name);
    return name;
  }

  private boolean takeWord(String word) {
    source.skipBlanks();
    return word.equals(source.peek(NAME)) && source.take(word);
  }

  private boolean isAtCloser(String closer) {
    return closer.equals("end") ? closer.equals(source.peek(NAME)) : source.isAt(closer);
  }

  private void expect(String symbol) {
    if (!source.take(symbol)) {
      throw unexpected("'" + symbol + "'");
    }
  }

  private void skipSeparators() {
    do {
      source.skipLineBreaks();
    } while (source.take(";"));
  }

  private int descend() {
    if (depth >= MAX_DEPTH) {
      throw source.position().error("This statement nests more than " + MAX_DEPTH + " deep.");
    }
    return depth++;
  }

  private ScriptException unexpected(String expected) {
    Position position = source.position();
    String word = source.peek(NAME);
    char next = source.peek();
    if (word != null && KEYWORDS.contains(word) && !Set.of("do", "end", "in").contains(word)) {
      return position.notSupported("'" + word + "'");
    }
    if ("\u2018\u2019\u201C\u201D".indexOf(next) >= 0) {
      return position.error("This is a curly quote, as word processors make them. Use ' or \".");
    }
    if ("<>=!&|?/@$`%".indexOf(next) >= 0) {
      return position.notSupported("'" + next + "' here");
    }
    return position.error(
        "Expected "
            + expected
            + ", not "
            + (next == Source.END
                ? "the end of the script"
                : next == '\n'
                    ? "the end of the line"
                    : "'" + Bytes.of(word != null ? word : String.valueOf(next)).brief() + "'")
            + ".");
  }
}
