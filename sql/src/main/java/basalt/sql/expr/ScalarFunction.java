package basalt.sql.expr;

import basalt.sql.value.DataType;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.time.DateTimeException;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * One signature of a built-in function.
 *
 * @param signature a letter for each parameter, in lower case if it may be left out: Text, Binary,
 *     Integer, Number, Moment, Logical, aRray or Any. Indexes store it with the name, so it never
 *     changes.
 * @param result gives the result's type from the arguments' types
 * @param takesNull whether the body sees NULL arguments; if not, they make the result NULL
 */
public record ScalarFunction(
    String sqlName,
    String signature,
    Function<List<SqlType>, SqlType> result,
    Function<Expr.Call, Body> body,
    boolean takesNull)
    implements Operation {

  /** Computes the function. One thread at a time. */
  interface Body {
    /** Returns an argument, or the result register once it is set. */
    Value apply(Value[] arguments, Value result);
  }

  static ScalarFunction stateless(String name, String signature, SqlType result, Body body) {
    return stateful(name, signature, result, call -> body);
  }

  static ScalarFunction stateful(
      String name, String signature, SqlType result, Function<Expr.Call, Body> body) {
    return new ScalarFunction(name, signature, types -> result, body, false);
  }

  ScalarFunction takingNull() {
    return new ScalarFunction(sqlName, signature, result, body, true);
  }

  ScalarFunction giving(Function<List<SqlType>, SqlType> newResult) {
    return new ScalarFunction(sqlName, signature, newResult, body, takesNull);
  }

  /** Returns the function with the type of its first argument as the result's. */
  ScalarFunction keepingType() {
    return giving(types -> types.get(0).widened());
  }

  @Override
  public String name() {
    return sqlName + "/" + signature;
  }

  @Override
  public boolean isVolatile() {
    return sqlName.equals("RAND");
  }

  public boolean accepts(List<SqlType> types) {
    if (types.size() > signature.length()
        || (types.size() < signature.length()
            && Character.isUpperCase(signature.charAt(types.size())))) {
      return false;
    }
    return IntStream.range(0, types.size())
        .allMatch(i -> types.get(i).isNull() || fits(types.get(i).family(), letter(i)));
  }

  public Expr call(List<Expr> arguments) {
    return new Expr.Call(
        this, arguments, result.apply(arguments.stream().map(Expr::type).toList()));
  }

  /** Returns its form, for an error message. */
  public String usage() {
    StringJoiner parameters = new StringJoiner(", ", sqlName + "(", ")");
    for (int i = 0; i < signature.length(); i++) {
      String kind =
          switch (letter(i)) {
            case 'T' -> "text";
            case 'B' -> "binary";
            case 'I' -> "integer";
            case 'N' -> "number";
            case 'M' -> "date";
            case 'L' -> "boolean";
            case 'R' -> "array";
            default -> "value";
          };
      parameters.add(Character.isUpperCase(signature.charAt(i)) ? kind : "[" + kind + "]");
    }
    return parameters.toString();
  }

  /** Returns the usual type of an argument, or that of NULL if there is none. */
  public SqlType typeOfParameter(int position) {
    return switch (letter(position)) {
      case 'T' -> SqlType.VARCHAR;
      case 'B' -> SqlType.VARBINARY;
      case 'I' -> SqlType.BIGINT;
      case 'N' -> SqlType.DECIMAL;
      case 'M' -> SqlType.TIMESTAMP;
      case 'L' -> SqlType.BOOLEAN;
      default -> SqlType.NULL;
    };
  }

  private char letter(int position) {
    return Character.toUpperCase(signature.charAt(position));
  }

  private static boolean fits(DataType.Family family, char letter) {
    return switch (letter) {
      case 'T' -> family == DataType.Family.TEXT;
      case 'B' -> family == DataType.Family.BINARY || family == DataType.Family.TEXT;
      case 'I' -> family == DataType.Family.INTEGER;
      case 'N' -> family.isNumber();
      case 'M' -> family == DataType.Family.MOMENT;
      case 'L' -> family == DataType.Family.BOOLEAN;
      case 'R' -> family == DataType.Family.ARRAY;
      default -> true;
    };
  }

  @Override
  public Evaluator compile(Expr.Call call, Evaluator[] operands) {
    Body compiled = body.apply(call);
    Value[] arguments = new Value[operands.length];
    Value register = new Value();
    return row -> {
      for (int i = 0; i < operands.length; i++) {
        arguments[i] = operands[i].evaluate(row);
        if (arguments[i].isNull() && !takesNull) {
          return Value.NULL;
        }
      }
      try {
        return compiled.apply(arguments, register);
      } catch (ArithmeticException
          | DateTimeException
          | IllegalArgumentException
          | IndexOutOfBoundsException e) {
        throw (e instanceof ArithmeticException ? SqlError.OUT_OF_RANGE : SqlError.BAD_VALUE)
            .exception("%s(%s) fails: %s", sqlName, Expr.list(List.of(arguments)), e.getMessage());
      }
    };
  }

  @Override
  public String print(Expr.Call call) {
    return Character.isJavaIdentifierStart(sqlName.charAt(0))
        ? sqlName + "(" + Expr.list(call.operands()) + ")"
        : Operation.infix(call, sqlName);
  }
}
