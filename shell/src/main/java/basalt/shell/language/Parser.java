package basalt.shell.language;

import static basalt.shell.language.ScriptValue.Nil.NIL;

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

  private final ScriptText source;
  private int depth;

  public Parser(Lines lines) {
    source = new ScriptText(lines);
  }

  /** Returns the next statement, or null at the end of the script. */
  public @Nullable SyntaxNode next() {
    depth = 0;
    source.setInsideStatement(false);
    skipSeparators();
    if (source.peek() == ScriptText.END) {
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

  private SyntaxNode statement(String closer) {
    SyntaxNode statement = expression();
    source.skipBlanks();
    if (source.peek() != '\n'
        && source.peek() != ScriptText.END
        && !source.isAt(";")
        && !isAtCloser(closer)) {
      throw unexpected("a comma or the end of the statement");
    }
    return statement;
  }

  private SyntaxNode expression() {
    int outer = descend();
    source.skipBlanks();
    Position position = source.position();
    String target = source.take(ASSIGNED);
    SyntaxNode node =
        target != null
            ? assignment(position, target)
            : takeWord("for") ? forLoop(position) : binary(0);
    depth = outer;
    return node;
  }

  private SyntaxNode assignment(Position position, String target) {
    String name = target.replaceAll("\\W", "");
    String operator = target.replaceAll("[^-+*]", "");
    source.skipLineBreaks();
    SyntaxNode value = expression();
    return new SyntaxNode.Assignment(
        position,
        name,
        operator.isEmpty()
            ? value
            : new SyntaxNode.Binary(
                position,
                operator,
                new SyntaxNode.Call(position, null, name, List.of(), null),
                value));
  }

  private SyntaxNode forLoop(Position position) {
    String variable = name();
    if (!takeWord("in")) {
      throw unexpected("'in'");
    }
    SyntaxNode values = expression();
    takeWord("do");
    return new SyntaxNode.Call(
        position,
        values,
        "each",
        List.of(),
        new SyntaxNode.Block(List.of(variable), body(position, "end")));
  }

  private SyntaxNode binary(int level) {
    if (level == OPERATORS.size()) {
      return postfix();
    }
    SyntaxNode left = binary(level + 1);
    while (true) {
      source.skipBlanks();
      Position position = source.position();
      String operator = source.take(OPERATORS.get(level));
      if (operator == null) {
        return left;
      }
      descend();
      source.skipLineBreaks();
      left = new SyntaxNode.Binary(position, operator, left, binary(level + 1));
    }
  }

  private SyntaxNode postfix() {
    SyntaxNode node = primary();
    while (true) {
      Position position = source.position();
      if (source.take("[")) {
        descend();
        node = new SyntaxNode.Binary(position, "[", node, enclosed("]"));
      } else if (!source.isAt("..") && source.take(".")) {
        descend();
        node = call(source.position(), node, name());
      } else {
        return node;
      }
    }
  }

  private SyntaxNode primary() {
    source.skipBlanks();
    Position position = source.position();
    boolean isNegative = source.take("-");
    String number = source.take(NUMBER);
    if (number != null) {
      return new SyntaxNode.Literal(position, number(isNegative ? "-" + number : number, position));
    }
    if (isNegative) {
      descend();
      return new SyntaxNode.Binary(
          position, "-", new SyntaxNode.Literal(position, ScriptValue.of(0)), postfix());
    }
    if (source.isAt("'") || source.isAt("\"")) {
      return Strings.read(source, () -> enclosed("}"));
    }
    if (source.take("(")) {
      return enclosed(")");
    }
    if (source.take("[")) {
      return new SyntaxNode.ArrayOf(position, items("]"));
    }
    if (source.take("{")) {
      List<SyntaxNode> items = items("}");
      if (items.size() > 1 || (items.size() == 1 && !(items.get(0) instanceof SyntaxNode.HashOf))) {
        throw items
            .get(0)
            .position()
            .error("A hash takes pairs, such as {NAME => 'f', VERSIONS => 3}.");
      }
      return new SyntaxNode.HashOf(
          position,
          items.isEmpty() ? List.of() : ((SyntaxNode.HashOf) items.get(0)).keysAndValues());
    }
    return source.take(":")
        ? new SyntaxNode.Literal(position, ScriptValue.of(name()))
        : word(position);
  }

  private SyntaxNode word(Position position) {
    String word = name();
    if (Character.isUpperCase(word.charAt(0))
        && (source.isAt("::")
            || (source.isAt(".")
                && !source.isAt("..")
                && !word.equals(word.toUpperCase(Locale.ROOT))))) {
      throw position.notSupported("classes such as " + word);
    }
    return switch (word) {
      case "true", "false" -> new SyntaxNode.Literal(position, ScriptValue.of(word.equals("true")));
      case "nil" -> new SyntaxNode.Literal(position, NIL);
      case "org", "java" -> source.isAt(".") ? failOnJava(position) : call(position, null, word);
      default ->
          Character.isUpperCase(word.charAt(0)) && !startsArguments()
              ? new SyntaxNode.Call(position, null, word, List.of(), null)
              : call(position, null, word);
    };
  }

  private static SyntaxNode failOnJava(Position position) {
    throw position.notSupported("Java classes");
  }

  private SyntaxNode call(Position position, @Nullable SyntaxNode receiver, String name) {
    boolean isLoop = receiver != null && LOOPS.contains(name);
    List<SyntaxNode> arguments =
        source.take("(")
            ? items(")")
            : startsArguments() && !(isLoop && source.isAt("{")) ? bareItems() : List.of();
    return new SyntaxNode.Call(
        position, receiver, name, arguments, isLoop ? block(position) : null);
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

  private SyntaxNode.@Nullable Block block(Position position) {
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
    return new SyntaxNode.Block(parameters, body(position, closer));
  }

  private List<SyntaxNode> body(Position opening, String closer) {
    List<SyntaxNode> statements = new ArrayList<>();
    for (skipSeparators(); !isAtCloser(closer); skipSeparators()) {
      if (source.peek() == ScriptText.END) {
        throw opening.error("This loop has no closing '" + closer + "'.");
      }
      statements.add(statement(closer));
    }
    source.take(closer);
    return statements;
  }

  private List<SyntaxNode> items(String closer) {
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

  private List<SyntaxNode> bareItems() {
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
    private final List<SyntaxNode> items = new ArrayList<>();
    private final List<SyntaxNode> pairs = new ArrayList<>();

    void read() {
      Position position = source.position();
      String label = source.take(LABEL);
      SyntaxNode first =
          label == null
              ? expression()
              : new SyntaxNode.Literal(
                  position, ScriptValue.of(label.substring(0, label.length() - 1)));
      source.skipBlanks();
      if (label != null || source.take("=>")) {
        source.skipLineBreaks();
        pairs.add(first);
        pairs.add(expression());
      } else {
        finish().add(first);
      }
    }

    List<SyntaxNode> finish() {
      if (!pairs.isEmpty()) {
        items.add(new SyntaxNode.HashOf(pairs.get(0).position(), List.copyOf(pairs)));
        pairs.clear();
      }
      return items;
    }
  }

  private SyntaxNode enclosed(String closer) {
    source.skipLineBreaks();
    SyntaxNode inner = expression();
    source.skipLineBreaks();
    expect(closer);
    return inner;
  }

  private static ScriptValue number(String text, Position position) {
    String digits = text.replace("_", "");
    try {
      if (!digits.matches("(?i)-?0x.*") && digits.matches("(?i).*[.e].*")) {
        return new ScriptValue.Real(new BigDecimal(Double.parseDouble(digits)).doubleValue());
      }
      return ScriptValue.of(Long.decode(digits));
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
            + (next == ScriptText.END
                ? "the end of the script"
                : next == '\n'
                    ? "the end of the line"
                    : "'" + Bytes.of(word != null ? word : String.valueOf(next)).brief() + "'")
            + ".");
  }
}
