package basalt.sql.bind;

import basalt.sql.catalog.UserFunction;
import basalt.sql.expr.Arithmetic;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Functions;
import basalt.sql.expr.Typing;
import basalt.sql.syntax.Interval;
import basalt.sql.value.DataType;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.Zones;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.jspecify.annotations.Nullable;

/** Binds calls of functions: scalar, aggregate and window. */
record FunctionCalls(ExprBinder binder) {
  /** Returns the statement's time, if the name is one for it. */
  static Optional<Expr> clock(String name, Compilation compilation) {
    return switch (name) {
      case "NOW", "CURRENT_DATE" -> Optional.of(compilation.now(SqlType.DATE));
      case "CURRENT_TIME" -> Optional.of(compilation.now(SqlType.TIME));
      case "CURRENT_TIMESTAMP" -> Optional.of(compilation.now(SqlType.TIMESTAMP));
      default -> Optional.empty();
    };
  }

  Expr bind(SqlCall whole) {
    @Nullable SqlNode window = whole.getKind() == SqlKind.OVER ? whole.<SqlNode>operand(1) : null;
    SqlNode filtered = window == null ? whole : whole.operand(0);
    SqlNode plain =
        filtered.getKind() == SqlKind.FILTER ? ((SqlCall) filtered).operand(0) : filtered;
    if (!(plain instanceof SqlCall call) || call.getKind() != SqlKind.OTHER_FUNCTION) {
      throw binder.unsupported(whole);
    }
    String name = call.getOperator().getName();
    if (name.equals(Interval.FUNCTION)) {
      return Times.of(binder.context().phrase().interval(call));
    }
    if (name.equals("EXTRACT")) {
      return Times.extract(call, binder);
    }
    SqlLiteral quantifier = call.getFunctionQuantifier();
    boolean distinct = quantifier != null && quantifier.getValue() == SqlSelectKeyword.DISTINCT;
    boolean isStar =
        name.equals("COUNT")
            && call.operandCount() == 1
            && call.operand(0) instanceof SqlIdentifier star
            && star.isStar()
            && !distinct;
    if (!isStar
        && call.getOperandList().stream()
            .anyMatch(operand -> operand instanceof SqlIdentifier all && all.isStar())) {
      throw SqlError.SYNTAX.exception(
          "Only COUNT(*) takes a star, and %s does not.", binder.context().phrase().text(call));
    }
    List<Expr> arguments =
        isStar
            ? List.of(Expr.Constant.TRUE)
            : call.getOperandList().stream().map(operand -> argument(name, operand)).toList();
    if (!Aggregates.has(name)) {
      if (distinct || filtered.getKind() == SqlKind.FILTER) {
        throw SqlError.INVALID.exception(
            "%s is not an aggregate, so it takes no DISTINCT or FILTER.", name);
      }
      return window == null
          ? scalar(name, arguments)
          : new Windows(binder, window).function(name, arguments);
    }
    requireCount(name, arguments, 1, 1);
    Expr argument = arguments.get(0);
    if (filtered.getKind() == SqlKind.FILTER) {
      argument =
          Conditionals.choice(
              List.of(binder.condition(((SqlCall) filtered).operand(1))),
              List.of(argument, Expr.Constant.NULL));
    }
    binder.compilation().repeat(argument, Aggregates.MAX_COPIES);
    if (window == null) {
      return Aggregates.ofGroup(name, argument, distinct);
    }
    if (distinct || name.equals(Aggregates.COUNT_DISTINCT)) {
      throw SqlError.UNSUPPORTED.exception("A window function cannot be of DISTINCT values.");
    }
    return Aggregates.compose(name, argument, new Windows(binder, window)::aggregate);
  }

  /** COUNT and MD5 also take a row. */
  private Expr argument(String function, SqlNode node) {
    if (!function.equals("COUNT") && !function.equals("MD5")) {
      return binder.bind(node);
    }
    List<Expr> row = binder.row(node);
    Expr joined = row.get(row.size() - 1);
    for (int i = row.size() - 2; i >= 0; i--) {
      joined =
          Functions.call(
              function.equals("MD5") ? "$STORED_PAIR" : "$PAIR", List.of(row.get(i), joined));
    }
    return joined;
  }

  /**
   * Gives a function that reads a time the zone of the connection, where it names none or 'local'.
   */
  private List<Expr> withZone(List<Expr> arguments) {
    Zones zones = binder.compilation().zones();
    Expr given = arguments.size() > 2 ? arguments.get(2) : Expr.Constant.NULL;
    boolean isLocal =
        given instanceof Expr.Constant zone
            && zone.type().equals(SqlType.VARCHAR)
            && zone.value().toText().equalsIgnoreCase("local");
    if (arguments.isEmpty()
        || arguments.size() > 3
        || !(isLocal || (given.type().isNull() && !zones.ofText().isEmpty()))) {
      return arguments;
    }
    return List.of(
        arguments.get(0),
        arguments.size() > 1 ? arguments.get(1) : Expr.Constant.NULL,
        Expr.of(isLocal ? zones.local() : zones.ofText()));
  }

  private Expr scalar(String name, List<Expr> arguments) {
    Optional<Expr> now = clock(name, binder.compilation());
    if (now.isPresent()) {
      requireCount(name, arguments, 0, 0);
      return now.get();
    }
    return switch (name) {
      case "COALESCE" -> Conditionals.coalesce(requireCount(name, arguments, 1, Integer.MAX_VALUE));
      case "GROUPING", "GROUPING_ID" ->
          new GroupingSets.Absence(requireCount(name, arguments, 1, Long.SIZE - 1));
      case "NULLIF" -> {
        Expr value = requireCount(name, arguments, 2, 2).get(0);
        binder.compilation().repeat(value, 1);
        yield Conditionals.choice(
            List.of(Typing.compare(Comparing.EQUAL, value, arguments.get(1))),
            List.of(Expr.Constant.NULL, value));
      }
      case TableBinder.ROW_TIME -> {
        requireCount(name, arguments, 0, 0);
        yield binder.scope().hidden(Field.Reach.FUNCTION, name);
      }
      case "ROWKEY_BYTES_STRING" -> {
        requireCount(name, arguments, 0, 0);
        yield Functions.call("$PRINTABLE", List.of(binder.scope().hidden(Field.Reach.NONE, name)));
      }
      case "TO_DATE", "TO_TIME", "TO_TIMESTAMP" -> Functions.call(name, withZone(arguments));
      case "TO_CHAR" ->
          Functions.call(
              name,
              arguments.size() > 1 && arguments.get(0).type().family() == DataType.Family.MOMENT
                  ? withZone(arguments)
                  : arguments);
      case "DATE" -> {
        Expr time = requireCount(name, arguments, 1, 1).get(0);
        yield Functions.call("TRUNC", List.of(Typing.cast(time, SqlType.DATE), Expr.of("DAY")));
      }
      case "MOD" ->
          Typing.compute(
              Arithmetic.REMAINDER, requireCount(name, arguments, 2, 2).get(0), arguments.get(1));
      default -> {
        if (Windows.kindOf(name).isPresent()) {
          throw SqlError.INVALID.exception("%s needs OVER.", name);
        }
        Optional<UserFunction> own =
            Functions.has(name) ? Optional.empty() : binder.compilation().function(name);
        yield own.isPresent() ? own.get().call(arguments) : Functions.call(name, arguments);
      }
    };
  }

  static List<Expr> requireCount(String name, List<Expr> arguments, int least, int most) {
    if (arguments.size() < least || arguments.size() > most) {
      throw SqlError.TYPE_MISMATCH.exception(
          "%s does not take %d argument%s.",
          name, arguments.size(), arguments.size() == 1 ? "" : "s");
    }
    return arguments;
  }
}
