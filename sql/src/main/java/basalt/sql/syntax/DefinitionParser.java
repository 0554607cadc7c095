package basalt.sql.syntax;

import basalt.sql.syntax.Statement.ColumnSpec;
import basalt.sql.syntax.Statement.KeySpec;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads CREATE, ALTER and DROP. */
final class DefinitionParser {
  private final Tokens tokens;
  private final ColumnNumbers qualifiers = new ColumnNumbers();

  /** Whether it reads a table whose columns may take their types from a query. */
  private boolean isOfQuery;

  DefinitionParser(Tokens tokens) {
    this.tokens = tokens;
  }

  Statement parse() {
    if (tokens.accept("UPDATE", "STATISTICS")) {
      List<String> table = tokens.dottedName();
      tokens.position = tokens.size();
      return new Statement.Refresh(table, Optional.empty(), false, List.of());
    }
    return switch (tokens.take().text()) {
      case "CREATE" -> create();
      case "ALTER" -> alter();
      default -> drop();
    };
  }

  private Statement create() {
    boolean isImmutable = tokens.accept("IMMUTABLE", "TABLE");
    if (isImmutable || tokens.accept("TABLE")) {
      boolean ifNew = ifNew();
      List<String> name = tokens.dottedName();
      isOfQuery = tokens.find(at -> tokens.get(at).is("AS")) < tokens.size();
      Statement.Columns columns =
          isOfQuery && !tokens.isAt("(")
              ? new Statement.Columns(List.of(), "", List.of())
              : columns();
      List<Statement.Option> options = options();
      if (isImmutable) {
        options.add(new Statement.Option(List.of("IMMUTABLE_ROWS"), "true"));
      }
      List<ParsedSql> splitPoints =
          tokens.accept("SPLIT", "ON") ? tokens.parenthesized(this::listedValue) : List.of();
      if (tokens.accept("COLUMN_QUALIFIER_COUNTER")) {
        qualifiers.readCounters(tokens);
      }
      Statement.CreateTable table =
          new Statement.CreateTable(name, ifNew, columns, options, splitPoints);
      return isOfQuery ? tableOfQuery(table) : table;
    }
    if (tokens.accept("VIEW")) {
      return view();
    }
    if (tokens.accept("OR", "REPLACE", "VIEW")) {
      return new Statement.ReplaceView(view());
    }
    if (tokens.accept("SEQUENCE")) {
      boolean ifNew = ifNew();
      List<String> name = tokens.dottedName();
      Map<String, ParsedSql> numbers = new HashMap<>();
      return new Statement.CreateSequence(
          name, ifNew, numbers, sequenceOptions(numbers).orElse(false));
    }
    if (tokens.accept("SCHEMA")) {
      boolean ifNew = ifNew();
      return new Statement.CreateSchema(tokens.name(), ifNew);
    }
    if (tokens.accept("CDC")) {
      return cdc();
    }
    if (tokens.isAt("TEMPORARY") || tokens.isAt("OR", "REPLACE", "TEMPORARY")) {
      throw SqlError.UNSUPPORTED.exception(
          "Basalt has no temporary functions. Leave out TEMPORARY.");
    }
    boolean replaces = tokens.accept("OR", "REPLACE", "FUNCTION");
    if (replaces || tokens.accept("FUNCTION")) {
      return new FunctionParser(tokens).parse(replaces);
    }
    boolean unique = tokens.accept("UNIQUE");
    tokens.accept("UNCOVERED");
    boolean local = tokens.accept("LOCAL");
    if (!tokens.accept("INDEX")) {
      throw tokens.expected("TABLE, VIEW, INDEX, SEQUENCE or SCHEMA");
    }
    return index(local, unique);
  }

  private Statement tableOfQuery(Statement.CreateTable table) {
    tokens.expect("AS");
    int end = tokens.find(at -> tokens.get(at).is("WITH") && at > tokens.position);
    String query = tokens.textUpTo(end);
    ParsedSql.query(tokens, end);
    tokens.accept("WITH", "DATA");
    return new Statement.CreateTableAs(table, query, !tokens.accept("WITH", "NO", "DATA"));
  }

  private Statement cdc() {
    boolean ifNew = ifNew();
    String name = tokens.name();
    tokens.expect("ON");
    List<String> table = tokens.dottedName();
    if (tokens.accept("INCLUDE") && !tokens.parenthesized(tokens::name).equals(List.of("CHANGE"))) {
      throw SqlError.UNSUPPORTED.exception(
          "A CDC includes only CHANGE. The change stream has no PRE or POST image of a row.");
    }
    // They tune the index that Phoenix keeps for it.
    options();
    return new Statement.CreateCdc(name, table, ifNew);
  }

  private boolean ifNew() {
    return tokens.accept("IF", "NOT", "EXISTS");
  }

  private ParsedSql listedValue() {
    return ParsedSql.expression(tokens, tokens.find(at -> tokens.get(at).is(",")));
  }

  private Statement.CreateView view() {
    boolean ifNew = ifNew();
    List<String> name = tokens.dottedName();
    List<String> labels = bareNames();
    Statement.Columns columns =
        tokens.isAt("(") ? columns() : new Statement.Columns(List.of(), "", List.of());
    if (labels.isEmpty() && !tokens.isAt("AS")) {
      return new Statement.CreateView(name, ifNew, columns, "", options());
    }
    tokens.expect("AS");
    int end = tokens.find(this::startsOptions);
    String query = labelled(tokens.textUpTo(end), labels);
    ParsedSql.query(tokens, end);
    return new Statement.CreateView(name, ifNew, columns, query, options());
  }

  /** Reads a list of names that have no types, if one comes next. */
  private List<String> bareNames() {
    return tokens.isAt("(") && tokens.get(tokens.position + 2).isAny(",", ")")
        ? tokens.parenthesized(tokens::name)
        : List.of();
  }

  private static String labelled(String query, List<String> labels) {
    return labels.isEmpty()
        ? query
        : "SELECT * FROM (%s) Q (%s)"
            .formatted(
                query, labels.stream().map(ParsedSql::quote).collect(Collectors.joining(", ")));
  }

  /** No condition has a name straight after a value. */
  private boolean startsOptions(int at) {
    Token before = tokens.get(at - 1);
    boolean endsValue =
        before.isAny(")", "]", "NULL", "TRUE", "FALSE", "END")
            || (before.kind() != Token.Kind.SYMBOL && !ParsedSql.isKeyword(tokens, at - 1));
    return endsValue
        && tokens.get(at).isName()
        && !ParsedSql.isKeyword(tokens, at)
        && tokens.get(at + 1).is("=");
  }

  private Statement index(boolean local, boolean unique) {
    boolean ifNew = ifNew();
    String name = tokens.name();
    tokens.expect("ON");
    List<String> table = tokens.dottedName();
    List<Statement.IndexPart> parts = tokens.parenthesized(this::indexPart);
    List<List<String>> covered =
        tokens.accept("INCLUDE") ? tokens.parenthesized(tokens::dottedName) : List.of();
    if (tokens.accept("WHERE")) {
      if (unique) {
        throw SqlError.UNSUPPORTED.exception(
            "A unique index holds for all rows, so it takes no WHERE.");
      }
      // An index of all rows serves every query that one of some rows would.
      ParsedSql.expression(
          tokens, tokens.find(at -> tokens.get(at).isAny("ASYNC", "SPLIT") || startsOptions(at)));
    }
    boolean async = tokens.accept("ASYNC");
    // They tune how Phoenix stores an index, and change no result.
    options();
    if (tokens.accept("SPLIT", "ON")) {
      tokens.parenthesized(this::listedValue);
    }
    return new Statement.CreateIndex(name, table, ifNew, local, unique, parts, covered, async);
  }

  private Statement.IndexPart indexPart() {
    int end = tokens.find(at -> tokens.get(at).isAny(",", "ASC", "DESC"));
    String text = tokens.textUpTo(end);
    return new Statement.IndexPart(ParsedSql.expression(tokens, end), text, isDescending());
  }

  private boolean isDescending() {
    return !tokens.accept("ASC") && tokens.accept("DESC");
  }

  private Statement.Columns columns() {
    tokens.expect("(");
    List<ColumnSpec> columns = new ArrayList<>();
    do {
      if (!isAtConstraint()) {
        columns.add(column());
      }
    } while (tokens.accept(","));
    String keyName = tokens.accept("CONSTRAINT") ? tokens.name() : "";
    List<KeySpec> key =
        tokens.accept("PRIMARY", "KEY") ? tokens.parenthesized(this::keyPart) : List.of();
    tokens.expect(")");
    return new Statement.Columns(columns, keyName, key);
  }

  private boolean isAtConstraint() {
    return tokens.isAt("CONSTRAINT") || tokens.isAt("PRIMARY", "KEY", "(");
  }

  private KeySpec keyPart() {
    return direction(tokens.dottedName());
  }

  private KeySpec direction(List<String> column) {
    return new KeySpec(column, isDescending(), tokens.accept("ROW_TIMESTAMP"));
  }

  private ColumnSpec column() {
    List<String> name = tokens.dottedName();
    SqlType type =
        isOfQuery && tokens.peek().isAny(",", ")", "PRIMARY", "NOT", "CONSTRAINT")
            ? SqlType.NULL
            : TypeParser.parse(tokens);
    Statement.Nulls nulls = Statement.Nulls.UNSAID;
    Optional<KeySpec> key = Optional.empty();
    Optional<ParsedSql> fallback = Optional.empty();
    String fallbackText = "";
    while (!isAtConstraint()) {
      if (tokens.accept("NOT", "NULL")) {
        nulls = Statement.Nulls.REFUSED;
      } else if (tokens.accept("PRIMARY", "KEY")) {
        key = Optional.of(direction(name));
      } else if (tokens.accept("DEFAULT")) {
        int end =
            tokens.find(
                at ->
                    tokens
                        .get(at)
                        .isAny(
                            ",", "PRIMARY", "CONSTRAINT", "NOT", "ENCODED_QUALIFIER", "CASCADE"));
        fallbackText = tokens.textUpTo(end);
        fallback = Optional.of(ParsedSql.expression(tokens, end));
      } else if (tokens.accept("NULL")) {
        nulls = Statement.Nulls.ALLOWED;
      } else if (tokens.accept("ENCODED_QUALIFIER")) {
        qualifiers.add(name, tokens.integer());
      } else {
        break;
      }
    }
    return new ColumnSpec(name, type, nulls, key, fallback, fallbackText);
  }

  private List<Statement.Option> options() {
    List<Statement.Option> options = new ArrayList<>();
    while (tokens.peek().isName() && tokens.get(tokens.position + 1).isAny("=", ".")) {
      List<String> name = tokens.dottedName();
      tokens.expect("=");
      String sign = tokens.accept("-") ? "-" : "";
      if (!tokens.peek().isName()
          && tokens.peek().kind() != Token.Kind.STRING
          && tokens.peek().kind() != Token.Kind.NUMBER) {
        throw tokens.expected("the option's value");
      }
      options.add(new Statement.Option(name, sign + tokens.take().text()));
      tokens.accept(",");
    }
    return options;
  }

  /** Returns whether the sequence cycles, if that is said. */
  private Optional<Boolean> sequenceOptions(Map<String, ParsedSql> numbers) {
    Optional<Boolean> cycles = Optional.empty();
    while (true) {
      if (startsSequenceNumber(tokens.peek())) {
        String keyword = tokens.take().text();
        tokens.accept(keyword.equals("INCREMENT") ? "BY" : "WITH");
        numbers.put(
            keyword.equals("RESTART") ? "START" : keyword,
            ParsedSql.expression(
                tokens,
                tokens.find(
                    at ->
                        startsSequenceNumber(tokens.get(at))
                            || tokens.get(at).isAny("CYCLE", "NO"))));
      } else if (tokens.accept("CYCLE")) {
        cycles = Optional.of(true);
      } else if (tokens.accept("NO", "CYCLE")) {
        cycles = Optional.of(false);
      } else {
        return cycles;
      }
    }
  }

  private static boolean startsSequenceNumber(Token token) {
    return token.isAny("START", "RESTART", "INCREMENT", "MINVALUE", "MAXVALUE", "CACHE");
  }

  private Statement alter() {
    if (tokens.accept("SEQUENCE")) {
      List<String> name = tokens.dottedName();
      Map<String, ParsedSql> numbers = new HashMap<>();
      return new Statement.AlterSequence(name, numbers, sequenceOptions(numbers));
    }
    if (tokens.accept("SCHEMA")) {
      String name = tokens.name();
      tokens.expect("SET");
      return new Statement.AlterSchema(name, options());
    }
    if (tokens.accept("INDEX")) {
      boolean ifExists = tokens.accept("IF", "EXISTS");
      String name = tokens.name();
      tokens.expect("ON");
      List<String> table = tokens.dottedName();
      if (!tokens.accept("REBUILD") && !tokens.accept("ACTIVE") && !tokens.accept("USABLE")) {
        throw SqlError.UNSUPPORTED.exception(
            "An index is always kept up to date. To stop that, drop it.");
      }
      tokens.accept("ALL");
      tokens.accept("ASYNC");
      tokens.accept("SET");
      return new Statement.Refresh(table, Optional.of(name), ifExists, options());
    }
    boolean isView = isView();
    List<String> name = tokens.dottedName();
    if (tokens.accept("ADD")) {
      tokens.accept("COLUMN");
      boolean ifNew = ifNew();
      List<ColumnSpec> added =
          tokens.isAt("(") ? tokens.parenthesized(this::column) : tokens.commaList(this::column);
      List<Statement.Option> options = options();
      // An index that does not cover a column gives the same rows.
      if (tokens.accept("CASCADE", "INDEX") && !tokens.accept("ALL")) {
        tokens.commaList(tokens::dottedName);
      }
      return new Statement.Alter(name, isView, ifNew, added, List.of(), options);
    }
    if (tokens.accept("DROP", "COLUMN")) {
      boolean ifExists = tokens.accept("IF", "EXISTS");
      return new Statement.Alter(
          name, isView, ifExists, List.of(), tokens.commaList(tokens::dottedName), List.of());
    }
    List<Statement.Option> options = tokens.accept("SET") ? options() : List.of();
    if (options.isEmpty()) {
      throw tokens.expected("ADD, DROP COLUMN or SET with an option");
    }
    return new Statement.Alter(name, isView, false, List.of(), List.of(), options);
  }

  private boolean isView() {
    if (!tokens.isAt("TABLE") && !tokens.isAt("VIEW")) {
      throw tokens.expected("TABLE, VIEW, INDEX, SEQUENCE or SCHEMA");
    }
    return tokens.take().is("VIEW");
  }

  private Statement drop() {
    String kind =
        tokens.peek().isAny("INDEX", "SEQUENCE", "SCHEMA", "FUNCTION", "CDC")
            ? tokens.take().text()
            : isView() ? "VIEW" : "TABLE";
    boolean ifExists = tokens.accept("IF", "EXISTS");
    return switch (kind) {
      case "INDEX", "CDC" -> {
        String name = tokens.name();
        tokens.expect("ON");
        List<String> table = tokens.dottedName();
        yield kind.equals("CDC")
            ? new Statement.DropCdc(name, table, ifExists)
            : new Statement.DropIndex(name, table, ifExists);
      }
      case "FUNCTION" -> new Statement.DropFunction(tokens.name(), ifExists);
      case "SEQUENCE" -> new Statement.DropSequence(tokens.dottedName(), ifExists);
      case "SCHEMA" -> new Statement.DropSchema(tokens.name(), ifExists);
      default ->
          new Statement.Drop(
              tokens.dottedName(), kind.equals("VIEW"), ifExists, tokens.accept("CASCADE"));
    };
  }
}
