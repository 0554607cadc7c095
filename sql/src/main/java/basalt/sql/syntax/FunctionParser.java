package basalt.sql.syntax;

import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import java.util.List;
import java.util.Optional;

/** Reads CREATE FUNCTION. */
record FunctionParser(Tokens tokens) {
  /** Starts at the function's name. */
  Statement parse(boolean replaces) {
    String name = tokens.name();
    List<Statement.ColumnSpec> arguments =
        tokens.accept("(", ")") ? List.of() : tokens.parenthesized(() -> argument(name));
    tokens.expect("RETURNS");
    SqlType result = TypeParser.parse(tokens);
    tokens.expect("AS");
    return new Statement.CreateFunction(
        name,
        replaces,
        arguments,
        result,
        tokens.string(),
        tokens.accept("USING", "JAR") ? tokens.string() : "");
  }

  private Statement.ColumnSpec argument(String function) {
    SqlType type = TypeParser.parse(tokens);
    tokens.accept("CONSTANT");
    Optional<ParsedSql> fallback =
        tokens.accept("DEFAULTVALUE", "=")
            ? Optional.of(
                ParsedSql.expression(
                    tokens, tokens.find(at -> tokens.get(at).isAny(",", "MINVALUE", "MAXVALUE"))))
            : Optional.empty();
    if (tokens.peek().isAny("MINVALUE", "MAXVALUE")) {
      throw SqlError.UNSUPPORTED.exception(
          "An argument takes no MINVALUE or MAXVALUE. Have the function check it.");
    }
    return new Statement.ColumnSpec(
        List.of(function), type, Statement.Nulls.UNSAID, Optional.empty(), fallback, "");
  }
}
