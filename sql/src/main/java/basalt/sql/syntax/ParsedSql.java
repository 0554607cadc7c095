package basalt.sql.syntax;

import basalt.api.Spelling;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.validate.SqlConformanceEnum;

/**
 * A query or expression that Calcite has parsed.
 *
 * <p>Calcite reserves hundreds of words that are plain names in Phoenix, and spells literals
 * differently. So it is given the tokens respelled, each on a line of its own: a node's line then
 * leads back to its token.
 */
public record ParsedSql(SqlNode node, Tokens tokens) {
  private static final SqlParser.Config CONFIG =
      SqlParser.config().withConformance(SqlConformanceEnum.LENIENT).withIdentifierMaxLength(1024);

  private static final int MAX_TEXT_LENGTH = 255;

  /** The function that reads the text after a type's name. */
  private static final Map<String, String> TYPED_LITERALS =
      Map.of(
          "DATE",
          "TO_DATE",
          "TIME",
          "TO_TIME",
          "TIMESTAMP",
          "TO_TIMESTAMP",
          "DECIMAL",
          "TO_NUMBER");

  private static final List<String> CLAUSES =
      List.of("FROM", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "JOIN", "UNION");

  private static final Set<String> KEYWORDS =
      Set.of(
          ("ALL AND ANY AS ASC BETWEEN BY CASE CAST CROSS DESC DISTINCT ELSE END ESCAPE EXCEPT"
               + " EXISTS FALSE FETCH FOR FROM FULL GROUP HAVING ILIKE IN INNER INTERSECT IS JOIN"
               + " LEFT LIKE LIMIT NATURAL NOT NULL NULLS OFFSET ON OR ORDER OUTER RIGHT SELECT"
               + " SOME THEN TRUE UNION USING VALUES WHEN WHERE WITH")
              .split(" "));

  /** Parses from the present token up to another, and moves there. */
  static ParsedSql query(Tokens tokens, int end) {
    return parse(tokens, end, "", true);
  }

  /** Likewise, for a query whose first words are not in the statement. */
  static ParsedSql query(Tokens tokens, int end, String opening) {
    return parse(tokens, end, opening, true);
  }

  /**
   * Returns the query that selects values from the table between two tokens, with the clauses that
   * start at the present one.
   */
  static ParsedSql selecting(Tokens tokens, List<ParsedSql> values, int tableStart, int tableEnd) {
    int clauses = tokens.position;
    tokens.position = tableStart;
    String table = respell(tokens, 0, tableEnd);
    tokens.position = clauses;
    ParsedSql query =
        parseRespelled(
            tokens, "SELECT * FROM " + table + respell(tokens, tableEnd, tokens.size()), true);
    SqlSelect select =
        (SqlSelect) (query.node instanceof SqlOrderBy ordered ? ordered.query : query.node);
    select.setSelectList(
        new SqlNodeList(values.stream().map(ParsedSql::node).toList(), select.getParserPosition()));
    return query;
  }

  static ParsedSql expression(Tokens tokens, int end) {
    return parse(tokens, end, "", false);
  }

  public static ParsedSql query(String text) {
    Tokens tokens = new Tokens(text);
    return query(tokens, tokens.size());
  }

  public static ParsedSql expression(String text) {
    Tokens tokens = new Tokens(text);
    return expression(tokens, tokens.size());
  }

  private static ParsedSql parse(Tokens tokens, int end, String opening, boolean isQuery) {
    if (tokens.position >= end) {
      throw tokens.expected(isQuery ? "a query" : "a value");
    }
    return parseRespelled(tokens, opening + " " + respell(tokens, 0, end), isQuery);
  }

  private static ParsedSql parseRespelled(Tokens tokens, String text, boolean isQuery) {
    // The last line has a comment, so that the end of the text has a line of its own too.
    SqlParser parser = SqlParser.create(text + "/**/", CONFIG);
    try {
      return new ParsedSql(isQuery ? parser.parseQuery() : parser.parseExpression(), tokens);
    } catch (SqlParseException e) {
      if (e.getCause() instanceof StackOverflowError) {
        throw SqlError.LIMIT.exception("The statement is nested too deeply.");
      }
      int at = e.getPos() == null ? tokens.position : e.getPos().getLineNum() - 1;
      throw misspelling(tokens, at).orElseGet(() -> tokens.error(tokens.get(at), "Syntax error"));
    }
  }

  /** A misspelled keyword is taken for an alias, so the parser stops only at the token after it. */
  private static Optional<SqlFailure> misspelling(Tokens tokens, int at) {
    return Stream.of(at, at - 1)
        .filter(index -> tokens.get(index).kind() == Token.Kind.WORD && !isKeyword(tokens, index))
        .flatMap(
            index ->
                CLAUSES.stream()
                    .filter(clause -> Spelling.isOneSlip(tokens.get(index).text(), clause))
                    .map(clause -> tokens.error(tokens.get(index), "Expected " + clause)))
        .findFirst();
  }

  /** The text is to follow so many lines. */
  private static String respell(Tokens tokens, int linesBefore, int end) {
    StringBuilder text = new StringBuilder("\n".repeat(tokens.position - linesBefore));
    // For each open parenthesis: a function with keywords, SELECT if a select list is being read,
    // or nothing.
    Deque<String> within = new ArrayDeque<>(List.of(""));
    while (tokens.position < end) {
      int index = tokens.position;
      Token token = tokens.take();
      if (token.is("FROM") && Set.of("EXTRACT", "SUBSTRING").contains(within.getFirst())) {
        text.append(",\n");
        continue;
      }
      if (token.is("(")) {
        within.push(
            tokens.get(index - 1).isAny("CAST", "EXTRACT", "SUBSTRING")
                ? tokens.get(index - 1).text()
                : "");
      } else if (token.is(")") && within.size() > 1) {
        within.pop();
      } else if (token.isAny("SELECT", "FROM", "WHERE", "GROUP", "HAVING")
          && !tokens.get(index - 1).isAny(".", "DISTINCT", "WITHIN")) {
        // Calcite takes these clauses only after a FROM.
        boolean lacksFrom = within.pop().equals("SELECT") && !token.isAny("SELECT", "FROM");
        text.append(lacksFrom ? "FROM (VALUES 0) " : "");
        within.push(token.is("SELECT") ? "SELECT" : "");
      }
      if (token.is("AS") && within.getFirst().equals("CAST")) {
        TypeParser.parse(tokens);
        text.append("AS\n\"type\"");
        index++;
      } else if (token.isName()
          && TYPED_LITERALS.containsKey(token.text())
          && tokens.peek().kind() == Token.Kind.STRING) {
        text.append('"').append(TYPED_LITERALS.get(token.text())).append("\"(\n'')");
        tokens.position++;
        index++;

      } else if (Interval.startsAt(tokens, index)) {
        tokens.position = index;
        Interval.parse(tokens);
        // The call takes the lines of all its tokens.
        text.append('"' + Interval.FUNCTION + "\"(")
            .append("\n".repeat(tokens.position - index - 1))
            .append(')');
        index = tokens.position - 1;
      } else if (token.is("FOR") && within.getFirst().equals("SUBSTRING")) {
        text.append(',');
      } else if (token.is("NEXT") && countsValues(tokens)) {
        text.append("NEXT VALUE");
      } else if (TableClauses.startAt(tokens, index)) {
        tokens.position = index;
        TableClauses.parse(tokens);
        if (token.is("(")) {
          within.pop();
        }
      } else {
        text.append(spell(tokens, index));
      }
      text.append("\n".repeat(tokens.position - index));
    }
    return text.toString();
  }

  /** Passes over the count and the word of {@code NEXT n VALUES FOR}, if they come next. */
  private static boolean countsValues(Tokens tokens) {
    int word = tokens.position + (tokens.isAt("-") ? 2 : 1);
    boolean does = tokens.get(word).is("VALUES") && tokens.get(word + 1).is("FOR");
    tokens.position = does ? word + 1 : tokens.position;
    return does;
  }

  private static String spell(Tokens tokens, int index) {
    Token token = tokens.get(index);
    return switch (token.kind()) {
      case STRING, BINARY, BITS -> "''";
      case PARAMETER -> "?";
      case NUMBER -> token.text();
      case SYMBOL -> {
        if (token.is(";")) {
          throw tokens.error(token, "Expected one statement, but another starts");
        }
        yield token.text();
      }
      default ->
          isKeyword(tokens, index) ? token.text() : '"' + token.text().replace("\"", "\"\"") + '"';
    };
  }

  static boolean isKeyword(Tokens tokens, int index) {
    Token token = tokens.get(index);
    Token before = tokens.get(index - 1);
    Token after = tokens.get(index + 1);
    if (token.kind() != Token.Kind.WORD || before.is(".")) {
      return false;
    }
    boolean followsCount =
        before.kind() == Token.Kind.NUMBER || before.kind() == Token.Kind.PARAMETER;
    boolean opensFrame =
        after.isAny("BETWEEN", "UNBOUNDED", "CURRENT", "INTERVAL")
            || after.kind() == Token.Kind.NUMBER;
    return switch (token.text()) {
      case "FIRST", "LAST" -> before.isAny("NULLS", "FETCH");
      case "NEXT" -> before.is("FETCH") || after.is("VALUE");
      case "CURRENT" -> after.isAny("VALUE", "ROW");
      case "VALUE" -> after.is("FOR");
      case "ROW" -> before.isAny("CURRENT", "FIRST", "NEXT") || followsCount;
      case "ROWS" -> opensFrame || after.is("ONLY") || followsCount;
      case "RANGE" -> opensFrame && !before.isAny("WHERE", "AND", "OR", "NOT", "WHEN", "ON");
      case "ONLY" -> before.isAny("ROW", "ROWS");
      case "UNBOUNDED" -> after.isAny("PRECEDING", "FOLLOWING");
      case "PRECEDING", "FOLLOWING" ->
          followsCount
              || before.is("UNBOUNDED")
              || before.kind() == Token.Kind.STRING
              || (tokens.get(index - 2).kind() == Token.Kind.STRING
                  && tokens.get(index - 3).is("INTERVAL"));
      case "ARRAY" -> after.is("[");
      case "OVER" -> before.is(")");
      case "FILTER" -> before.is(")") && after.is("(");
      case "WITHIN" -> after.is("GROUP");
      case "PARTITION" -> after.is("BY");
      case "ROLLUP", "CUBE" -> after.is("(") && before.isAny("BY", ",", "(");
      case "GROUPING" -> after.is("SETS");
      case "SETS" -> before.is("GROUPING");
      case "WINDOW" -> tokens.get(index + 2).is("AS") && tokens.get(index + 3).is("(");
      case "RECURSIVE" -> before.is("WITH") && !after.is("AS");
      default -> KEYWORDS.contains(token.text());
    };
  }

  /** Returns the token of a string, binary string or parameter. */
  public Token token(SqlNode leaf) {
    int index = first(leaf);
    while (tokens.get(index).is("(")) {
      index++;
    }
    return tokens.get(index);
  }

  /** A node's place takes in the parentheses around it. */
  private static int first(SqlNode node) {
    return node.getParserPosition().getLineNum() - 1;
  }

  /** Whether an infix operator and its operands stand in parentheses of their own. */
  public boolean isParenthesized(SqlCall call) {
    return first(call) < first(call.operand(0));
  }

  /** Returns how a node is written, in capitals and with even spaces, and cut if it is long. */
  public String text(SqlNode part) {
    StringBuilder text = new StringBuilder();
    for (int i = first(part);
        i < part.getParserPosition().getEndLineNum() && text.length() < MAX_TEXT_LENGTH;
        i++) {
      Token token = tokens.get(i);
      Token before = tokens.get(i - 1);
      boolean isCall =
          token.is("(") && before.isName() && (before.is("CAST") || !isKeyword(tokens, i - 1));
      text.append(
          text.isEmpty()
                  || isCall
                  || token.isAny(")", ",", ".", "[", "]")
                  || before.isAny("(", ".", "[")
              ? ""
              : " ");
      text.append(token.kind() == Token.Kind.WORD ? token.text() : tokens.written(token));
    }
    return text.substring(0, Math.min(text.length(), MAX_TEXT_LENGTH));
  }

  /** Returns the values of a row, or else this one value. */
  public List<ParsedSql> rowValues() {
    return node instanceof SqlCall row && row.getKind() == SqlKind.ROW
        ? row.getOperandList().stream().map(value -> new ParsedSql(value, tokens)).toList()
        : List.of(this);
  }

  /** Some rows of a table, by a condition that may be empty. */
  public record Part(List<String> table, String condition) {}

  /**
   * Returns what the query selects, if it is {@code SELECT * FROM table} with at most a plain
   * WHERE.
   */
  public Optional<Part> asPart() {
    tokens.position = 0;
    if (!(node instanceof SqlSelect select)
        || !(select.getFrom() instanceof SqlIdentifier table)
        || !tokens.accept("SELECT", "*", "FROM")) {
      return Optional.empty();
    }
    tokens.dottedName();
    tokens.accept("WHERE");
    boolean hasMore =
        IntStream.range(tokens.position, tokens.size())
            .anyMatch(
                i ->
                    tokens.get(i).isAny("SELECT", "GROUP", "HAVING")
                        || TableClauses.startAt(tokens, i));
    return hasMore || !select.getWindowList().isEmpty()
        ? Optional.empty()
        : Optional.of(new Part(table.names, tokens.textUpTo(tokens.size())));
  }

  /** Returns what follows the name or alias of a table. */
  public TableClauses clausesAfter(SqlIdentifier name) {
    tokens.position = first(name.getComponent(name.names.size() - 1)) + 1;
    return TableClauses.parse(tokens);
  }

  /** Returns the n of {@code NEXT n VALUES FOR} a sequence, if it has one. */
  public Optional<ParsedSql> countBefore(SqlIdentifier sequence) {
    int word = first(sequence.getComponent(0)) - 2;
    tokens.position = word - (tokens.get(word - 2).is("-") ? 2 : 1);
    return tokens.get(word).is("VALUES") ? Optional.of(expression(tokens, word)) : Optional.empty();
  }

  /** Returns a name as it must be written in a statement. */
  public static String quote(String name) {
    return name.matches("[A-Z][A-Z0-9_]*")
            && !KEYWORDS.contains(name)
            && !Set.of("CONSTRAINT", "PRIMARY").contains(name)
        ? name
        : '"' + name.replace("\"", "\"\"") + '"';
  }

  /** Returns text as a literal. */
  public static String literal(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }

  /** Returns the interval that a call of {@link Interval#FUNCTION} stands for. */
  public Interval interval(SqlCall call) {
    tokens.position = first(call);
    while (tokens.isAt("(")) {
      tokens.position++;
    }
    return Interval.parse(tokens);
  }

  /** Returns the type that a CAST names. */
  public SqlType type(SqlNode specification) {
    tokens.position = specification.getParserPosition().getLineNum() - 1;
    return TypeParser.parse(tokens);
  }
}
