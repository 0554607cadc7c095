package basalt.sql.syntax;

import java.util.List;
import java.util.OptionalDouble;

/**
 * What Phoenix lets follow a table in FROM, and Calcite cannot read.
 *
 * @param columns that the table has for this statement alone
 * @param samplePercent the argument of TABLESAMPLE
 */
public record TableClauses(List<Statement.ColumnSpec> columns, OptionalDouble samplePercent) {
  public static final TableClauses NONE = new TableClauses(List.of(), OptionalDouble.empty());

  static boolean startAt(Tokens tokens, int index) {
    return tokens.get(index - 1).isName()
        && (startsColumns(tokens, index) || startsSample(tokens, index));
  }

  private static boolean startsColumns(Tokens tokens, int index) {
    int type = index + (tokens.get(index + 2).is(".") ? 4 : 2);
    return tokens.get(index).is("(")
        && !ParsedSql.isKeyword(tokens, index - 1)
        && tokens.get(index + 1).isName()
        && !ParsedSql.isKeyword(tokens, index + 1)
        && TypeParser.starts(tokens.get(type));
  }

  private static boolean startsSample(Tokens tokens, int index) {
    return tokens.get(index).is("TABLESAMPLE") && tokens.get(index + 1).is("(");
  }

  static TableClauses parse(Tokens tokens) {
    List<Statement.ColumnSpec> columns =
        startsColumns(tokens, tokens.position)
            ? tokens.parenthesized(
                () -> Statement.ColumnSpec.of(tokens.dottedName(), TypeParser.parse(tokens)))
            : List.of();
    if (!tokens.accept("TABLESAMPLE", "(")) {
      return new TableClauses(columns, OptionalDouble.empty());
    }
    if (tokens.peek().kind() != Token.Kind.NUMBER
        || Double.parseDouble(tokens.peek().text()) > 100) {
      throw tokens.expected("a percentage from 0 to 100");
    }
    double percent = Double.parseDouble(tokens.take().text());
    tokens.expect(")");
    return new TableClauses(columns, OptionalDouble.of(percent));
  }

  public boolean isEmpty() {
    return columns.isEmpty() && samplePercent.isEmpty();
  }
}
