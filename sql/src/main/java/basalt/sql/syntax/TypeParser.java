package basalt.sql.syntax;

import basalt.api.Spelling;
import basalt.sql.value.DataType;
import basalt.sql.value.Decimals;
import basalt.sql.value.Refusal;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the name of a type, and its limits. */
final class TypeParser {
  private static final Map<String, DataType> TYPES = new HashMap<>();

  static {
    EnumSet.complementOf(EnumSet.of(DataType.NULL)).forEach(type -> TYPES.put(type.name(), type));
    TYPES.values().removeIf(DataType::isArray);
    TYPES.putAll(
        Map.of(
            "INT",
            DataType.INTEGER,
            "NUMERIC",
            DataType.DECIMAL,
            "DEC",
            DataType.DECIMAL,
            "REAL",
            DataType.FLOAT));
  }

  private TypeParser() {}

  static boolean starts(Token token) {
    return token.kind() == Token.Kind.WORD && TYPES.containsKey(token.text());
  }

  /** As in Phoenix, an array may have more elements than its type says. */
  static SqlType parse(Tokens tokens) {
    SqlType type = scalar(tokens);
    boolean isArray = tokens.accept("ARRAY");
    if (tokens.accept("[")) {
      if (!tokens.isAt("]")) {
        tokens.integer();
      }
      tokens.expect("]");
      isArray = true;
    }
    return isArray ? type.array() : type;
  }

  private static SqlType scalar(Tokens tokens) {
    Token name = tokens.peek();
    DataType type = TYPES.get(tokens.name());
    if (type == null) {
      throw tokens.error(
          name,
          ("There is no such type." + Spelling.hint(name.text(), TYPES.keySet()) + " It is")
              .strip());
    }
    if (type == DataType.DOUBLE) {
      tokens.accept("PRECISION");
    }
    List<Long> limits = tokens.isAt("(") ? tokens.parenthesized(tokens::integer) : List.of();

    if (limits.isEmpty()) {
      return SqlType.of(type);
    }
    long precision = limits.get(0);
    long scale = limits.size() > 1 ? limits.get(1) : 0;
    boolean isDecimal = type == DataType.DECIMAL;
    int most =
        isDecimal
            ? Decimals.MAX_DIGITS
            : type == DataType.CHAR || type == DataType.BINARY
                ? Value.MAX_BYTES
                : Integer.MAX_VALUE - 1;
    if (limits.size() > (isDecimal ? 2 : 1)
        || precision < 1
        || precision > most
        || scale < 0
        || scale > precision) {
      throw (isDecimal ? Refusal.BAD_PRECISION : Refusal.BAD_LENGTH)
          .exception(
              "%s",
              tokens
                  .error(
                      name,
                      "The size of this type is 1 to %d%s,"
                          .formatted(most, isDecimal ? ", with no more places than digits" : ""))
                  .getMessage());
    }
    // Phoenix accepts a size for any type, and ignores it where the width is fixed.
    return type.width() > 0 || type == DataType.JSON
        ? SqlType.of(type)
        : new SqlType(type, (int) precision, (int) scale);
  }
}
