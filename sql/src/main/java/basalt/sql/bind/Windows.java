package basalt.sql.bind;

import static java.util.Objects.requireNonNull;

import basalt.sql.exec.WindowCall;
import basalt.sql.expr.Accumulator;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Typing;
import basalt.sql.value.DataType;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;

/** Binds one OVER clause, and the functions that have it. */
final class Windows {
  private final ExprBinder binder;
  private final WindowCall.Window window;
  private final WindowCall.Frame frame;

  Windows(ExprBinder binder, SqlNode clause) {
    this.binder = binder;
    List<SqlNode> partition = List.of();
    List<SqlNode> order = List.of();
    SqlWindow framed = null;
    int references = 0;
    for (SqlNode node = clause; node != null; ) {
      SqlWindow part =
          node instanceof SqlIdentifier name ? named(name, references++) : (SqlWindow) node;
      partition = partition.isEmpty() ? part.getPartitionList() : partition;
      order = order.isEmpty() ? part.getOrderList() : order;
      framed = framed == null && part.getLowerBound() != null ? part : framed;
      node = part.getRefName();
    }
    window = new WindowCall.Window(binder.all(partition), OrderAndLimit.bind(order, binder::bind));
    frame = framed == null ? WindowCall.Frame.UP_TO_PEERS : frame(framed);
  }

  private SqlWindow named(SqlIdentifier name, int references) {
    return binder.windows().stream()
        .map(SqlWindow.class::cast)
        .filter(
            declared ->
                references < binder.windows().size()
                    && requireNonNull(declared.getDeclName()).names.equals(name.names))
        .findFirst()
        .orElseThrow(() -> SqlError.INVALID.exception("There is no window %s.", name.names.get(0)));
  }

  private WindowCall.Frame frame(SqlWindow clause) {
    SqlNode start = requireNonNull(clause.getLowerBound());
    SqlNode end = clause.getUpperBound();
    if (SqlWindow.isUnboundedFollowing(start)
        || (end != null && SqlWindow.isUnboundedPreceding(end))) {
      throw SqlError.INVALID.exception(
          "A window's frame cannot start after the last row, or end before the first.");
    }
    return new WindowCall.Frame(
        clause.isRows(),
        edge(start, clause.isRows()),
        end == null ? Value.of(0) : edge(end, clause.isRows()));
  }

  private Value edge(SqlNode bound, boolean countsRows) {
    if (!(bound instanceof SqlCall call)) {
      return SqlWindow.isCurrentRow(bound) ? Value.of(0) : Value.NULL;
    }
    if (!(binder.bind(call.operand(0)) instanceof Expr.Constant distance)
        || !(countsRows
            ? distance.type().equals(SqlType.INTEGER)
            : distance.type().family().isNumber())
        || distance.value().toDouble() < 0) {
      throw SqlError.INVALID.exception(
          "PRECEDING and FOLLOWING take a number that is not negative, and with ROWS an INTEGER.");
    }
    if (!countsRows && window.order().size() != 1) {
      throw SqlError.INVALID.exception("RANGE with a distance needs one term in ORDER BY.");
    }
    BigDecimal size = distance.value().toDecimal();
    return new Value().setDecimal(call.getKind() == SqlKind.PRECEDING ? size.negate() : size);
  }

  static Optional<WindowCall.Kind> kindOf(String name) {
    return Arrays.stream(WindowCall.Kind.values())
        .filter(kind -> kind != WindowCall.Kind.AGGREGATE && kind.name().equals(name))
        .findFirst();
  }

  Expr aggregate(Accumulator accumulator, Expr argument) {
    return make(
        WindowCall.Kind.AGGREGATE,
        accumulator,
        List.of(argument),
        accumulator.resultType(argument.type()));
  }

  Expr function(String name, List<Expr> arguments) {
    WindowCall.Kind kind =
        kindOf(name)
            .orElseThrow(
                () -> SqlError.NO_FUNCTION.exception("There is no window function %s.", name));
    List<Expr> operands =
        switch (kind) {
          case NTILE -> List.of(whole(FunctionCalls.requireCount(name, arguments, 1, 1).get(0)));
          case FIRST_VALUE, LAST_VALUE -> FunctionCalls.requireCount(name, arguments, 1, 1);
          case NTH_VALUE ->
              List.of(
                  FunctionCalls.requireCount(name, arguments, 2, 2).get(0),
                  whole(arguments.get(1)));
          case LAG, LEAD -> neighbour(FunctionCalls.requireCount(name, arguments, 1, 3));
          default -> FunctionCalls.requireCount(name, arguments, 0, 0);
        };
    SqlType type =
        switch (kind) {
          case ROW_NUMBER, RANK, DENSE_RANK, NTILE -> SqlType.BIGINT;
          case PERCENT_RANK, CUME_DIST -> SqlType.DOUBLE;
          default -> operands.get(0).type();
        };
    return make(kind, Accumulator.COUNT, operands, type);
  }

  private static List<Expr> neighbour(List<Expr> arguments) {
    Expr fallback = arguments.size() > 2 ? arguments.get(2) : Expr.Constant.NULL;
    SqlType type = Typing.common(arguments.get(0).type(), fallback.type());
    return List.of(
        Typing.convert(arguments.get(0), type),
        arguments.size() > 1 ? whole(arguments.get(1)) : Expr.of(1),
        Typing.convert(fallback, type));
  }

  static Expr whole(Expr count) {
    if (!count.type().isNull() && count.type().family() != DataType.Family.INTEGER) {
      throw SqlError.TYPE_MISMATCH.exception(
          "%s is %s, where a whole number is needed.", count, count.type());
    }
    return count;
  }

  private Expr make(
      WindowCall.Kind kind, Accumulator accumulator, List<Expr> arguments, SqlType type) {
    WindowCall over = new WindowCall(kind, accumulator, arguments, window, frame, type);
    binder.compilation().repeat(over, 1);
    over.operands()
        .forEach(operand -> Clauses.refuseSequences(Clauses.refuseWindows(operand, "another")));
    return over;
  }
}
