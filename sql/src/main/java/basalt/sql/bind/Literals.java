package basalt.sql.bind;

import basalt.api.Bytes;
import basalt.sql.expr.Expr;
import basalt.sql.syntax.ParsedSql;
import basalt.sql.syntax.Token;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.math.BigDecimal;
import java.util.HexFormat;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNumericLiteral;

/** The values and types of literals. */
final class Literals {
  private Literals() {}

  static Expr bind(SqlLiteral literal, ParsedSql phrase) {
    if (literal instanceof SqlNumericLiteral number) {
      return number(number.getValueAs(BigDecimal.class), number.isExact());
    }
    if (literal.getValue() == null) {
      return Expr.Constant.NULL;
    }
    if (literal.getValue() instanceof Boolean truth) {
      return new Expr.Constant(Value.of(truth), SqlType.BOOLEAN);
    }
    Token token = phrase.token(literal);
    if (token.kind() == Token.Kind.STRING) {
      return token.text().isEmpty() ? Expr.Constant.NULL : Expr.of(token.text());
    }
    if (token.kind() == Token.Kind.BITS) {
      return bits(token.text().replace(" ", ""));
    }
    try {
      return new Expr.Constant(
          new Value().setBytes(HexFormat.of().parseHex(token.text().replace(" ", ""))),
          SqlType.VARBINARY);
    } catch (IllegalArgumentException e) {
      throw SqlError.SYNTAX.exception(
          "X'%s' is not pairs of hexadecimal digits.", Bytes.of(token.text()).brief());
    }
  }

  private static Expr number(BigDecimal number, boolean isExact) {
    if (!isExact) {
      if (Double.isInfinite(number.doubleValue())) {
        throw SqlError.OUT_OF_RANGE.exception("%s does not fit in DOUBLE.", number);
      }
      return new Expr.Constant(new Value().setReal(number.doubleValue()), SqlType.DOUBLE);
    }
    return number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE
        ? Expr.of(number.longValue())
        : new Expr.Constant(new Value().setDecimal(number), SqlType.DECIMAL);
  }

  private static Expr bits(String digits) {
    if (digits.length() % Byte.SIZE != 0
        || !digits.chars().allMatch(digit -> digit == '0' || digit == '1')) {
      throw SqlError.SYNTAX.exception(
          "B'%s' is not groups of eight binary digits.", Bytes.of(digits).brief());
    }
    byte[] bytes = new byte[digits.length() / Byte.SIZE];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) Integer.parseInt(digits, i * Byte.SIZE, (i + 1) * Byte.SIZE, 2);
    }
    return new Expr.Constant(new Value().setBytes(bytes), SqlType.VARBINARY);
  }
}
