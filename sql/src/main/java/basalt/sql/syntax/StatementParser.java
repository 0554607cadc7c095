package basalt.sql.syntax;

import basalt.sql.catalog.Names;
import basalt.sql.value.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads one statement. */
public final class StatementParser {
  private final Tokens tokens;

  private StatementParser(Tokens tokens) {
    this.tokens = tokens;
  }

  public static Statement parse(Tokens tokens) {
    StatementParser parser = new StatementParser(tokens);
    boolean runs = tokens.accept("EXPLAIN", "ANALYZE");
    Statement statement =
        runs || tokens.accept("EXPLAIN")
            ? new Statement.Explain(parser.statement(), runs)
            : parser.statement();
    if (tokens.position < tokens.size()) {
      throw tokens.expected("the end of the statement");
    }
    return statement;
  }

  private Statement statement() {
    Token first = tokens.peek();
    refuseByName(first);
    if (first.isAny("SELECT", "WITH", "VALUES", "(")) {
      return query();
    }
    if (first.isAny("UPSERT", "INSERT")) {
      return upsert(tokens.take().is("INSERT"));
    }
    if (tokens.accept("DELETE")) {
      return delete();
    }
    if (tokens.accept("USE")) {
      return new Statement.Use(Names.schema(Names.namespace(tokens.name())));
    }
    if (tokens.accept("SHOW")) {
      return show();
    }
    if (first.isAny("CREATE", "ALTER", "DROP") || tokens.isAt("UPDATE", "STATISTICS")) {
      return new DefinitionParser(tokens).parse();
    }
    if (tokens.accept("UPDATE")) {
      return update();
    }
    if (first.isAny("DECLARE", "OPEN", "FETCH", "CLOSE")) {
      return cursor(tokens.take());
    }
    if (ControlParser.starts(first)) {
      return new ControlParser(tokens).parse();
    }
    throw tokens.expected("SELECT, INSERT, UPSERT, UPDATE, DELETE, CREATE, ALTER, DROP or EXPLAIN");
  }

  /** No row is ever locked, so it does not matter which are named, or what to do about a lock. */
  private Statement query() {
    ParsedSql query =
        ParsedSql.query(
            tokens,
            tokens.find(
                at ->
                    (tokens.get(at).is("FOR")
                            && tokens.get(at + 1).is("UPDATE")
                            && !tokens.get(at - 1).isAny("VALUE", "VALUES"))
                        || (tokens.get(at).is("OFFSET") && tokens.get(at + 1).is("("))));
    if (tokens.accept("OFFSET")) {
      return new Statement.Query(
          query, false, Optional.of(ParsedSql.expression(tokens, tokens.size())));
    }
    if (!tokens.accept("FOR", "UPDATE")) {
      return new Statement.Query(query);
    }
    if (tokens.accept("OF")) {
      tokens.commaList(tokens::dottedName);
    }
    if (!tokens.accept("NOWAIT")) {
      tokens.accept("SKIP", "LOCKED");
    }
    return new Statement.Query(query, true, Optional.empty());
  }

  /** Phoenix has these statements. */
  private void refuseByName(Token first) {
    if (first.isAny("ADD", "LIST", "DELETE")
        && tokens.get(tokens.position + 1).isAny("JAR", "JARS")) {
      throw SqlError.UNSUPPORTED.exception(
          "No statement handles jars. The operator puts them in coprocessor.folder.");
    }
    if (first.isAny("GRANT", "REVOKE")) {
      throw SqlError.UNSUPPORTED.exception("SQL has no %s. Use the shell's command.", first.text());
    }
    if (first.is("TRACE") || tokens.isAt("ALTER", "SESSION")) {
      throw SqlError.UNSUPPORTED.exception(
          "Basalt has no %s.", first.is("TRACE") ? "TRACE" : "ALTER SESSION");
    }
  }

  private Statement cursor(Token verb) {
    if (verb.is("FETCH")) {
      tokens.expect("NEXT");
      long rows = tokens.peek().kind() == Token.Kind.NUMBER ? tokens.integer() : 1;
      if (!tokens.accept("ROWS")) {
        tokens.accept("ROW");
      }
      tokens.expect("FROM");
      return new Statement.Fetch(tokens.name(), rows);
    }
    String name = tokens.name();
    if (!verb.is("DECLARE")) {
      return verb.is("OPEN") ? new Statement.Open(name) : new Statement.Close(name);
    }
    tokens.expect("CURSOR", "FOR");
    String text = tokens.textUpTo(tokens.size());
    query();
    return new Statement.Declare(name, text);
  }

  private Statement show() {
    if (tokens.accept("SCHEMAS")) {
      return new Statement.Query(
          ParsedSql.query(
              "SELECT * FROM SYSTEM.SCHEMAS WHERE TABLE_SCHEM LIKE " + pattern() + " ORDER BY 1"));
    }
    if (tokens.accept("CREATE", "TABLE")) {
      return new Statement.ShowCreate(tokens.dottedName());
    }
    if (!tokens.accept("TABLES")) {
      throw tokens.expected("TABLES, SCHEMAS or CREATE TABLE");
    }
    String schema =
        tokens.accept("IN")
            ? "TABLE_SCHEM IS NOT DISTINCT FROM "
                + ParsedSql.literal(Names.schema(Names.namespace(tokens.name())))
            : "TABLE_TYPE <> 's'";
    return new Statement.Query(
        ParsedSql.query(
            "SELECT TABLE_SCHEM, TABLE_NAME, SQLTABLETYPE(TABLE_TYPE) TABLE_TYPE, COALESCE(SALT_BUCKETS, 0) SALT_BUCKETS FROM SYSTEM.CATALOG WHERE TABLE_TYPE <> 'i' AND %s AND TABLE_NAME LIKE %s ORDER BY 1, 2"
                .formatted(schema, pattern())));
  }

  private String pattern() {
    if (!tokens.accept("LIKE")) {
      return "'%'";
    }
    if (tokens.peek().kind() != Token.Kind.STRING) {
      throw tokens.expected("a pattern in single quotes");
    }
    return ParsedSql.literal(tokens.take().text());
  }

  private Statement upsert(boolean isInsert) {
    tokens.expect("INTO");
    List<String> table = tokens.dottedName();
    List<Statement.ColumnSpec> dynamic = new ArrayList<>();
    List<List<String>> columns =
        tokens.isAt("(") && !tokens.isAt("(", "SELECT")
            ? tokens.parenthesized(() -> upsertedColumn(dynamic))
            : List.of();
    boolean isValues = tokens.isAt("VALUES");
    ParsedSql source =
        ParsedSql.query(
            tokens,
            tokens.find(at -> tokens.get(at).is("ON") && tokens.get(at + 1).is("DUPLICATE")));
    if (!tokens.accept("ON", "DUPLICATE", "KEY")) {
      return new Statement.Upsert(isInsert, table, columns, dynamic, source, Optional.empty());
    }
    if (!isValues) {
      throw SqlError.UNSUPPORTED.exception("ON DUPLICATE KEY goes with VALUES, not with a query.");
    }
    if (tokens.accept("IGNORE")) {
      return new Statement.Upsert(
          isInsert, table, columns, dynamic, source, Optional.of(List.of()));
    }
    tokens.expect("UPDATE");
    return new Statement.Upsert(
        isInsert, table, columns, dynamic, source, Optional.of(tokens.commaList(this::assignment)));
  }

  private List<String> upsertedColumn(List<Statement.ColumnSpec> dynamic) {
    List<String> name = tokens.dottedName();
    if (tokens.peek().isName()) {
      dynamic.add(Statement.ColumnSpec.of(name, TypeParser.parse(tokens)));
    }
    return name;
  }

  private Statement.Assignment assignment() {
    List<String> column = tokens.dottedName();
    tokens.expect("=");
    return new Statement.Assignment(
        column,
        ParsedSql.expression(
            tokens, tokens.find(at -> tokens.get(at).isAny(",", "WHERE", "ORDER", "LIMIT"))));
  }

  private Statement delete() {
    int start = tokens.position;
    tokens.expect("FROM");
    List<String> table = tokens.dottedName();
    requireOneTable();
    tokens.position = start;
    return new Statement.Delete(table, ParsedSql.query(tokens, tokens.size(), "SELECT *"));
  }

  private Statement update() {
    int start = tokens.position;
    List<String> table = tokens.dottedName();
    String range =
        tokens.accept("AS") || !tokens.isAt("SET") ? tokens.name() : table.get(table.size() - 1);
    int end = tokens.position;
    tokens.expect("SET");
    List<Statement.Assignment> assignments = tokens.commaList(this::assignment);
    requireOneTable();
    return new Statement.Update(
        table,
        assignments.stream()
            .map(Statement.Assignment::column)
            .map(
                name ->
                    name.size() > 1 && name.get(0).equals(range)
                        ? name.subList(1, name.size())
                        : name)
            .toList(),
        ParsedSql.selecting(
            tokens, assignments.stream().map(Statement.Assignment::value).toList(), start, end));
  }

  private void requireOneTable() {
    int other =
        tokens.find(
            at -> tokens.get(at).isAny("JOIN", "GROUP", "HAVING", "UNION", "INTERSECT", "EXCEPT"));
    if (other < tokens.size()) {
      throw tokens.error(tokens.get(other), "Syntax error");
    }
  }
}
