package basalt.sql.bind;

import basalt.sql.exec.Subquery;
import basalt.sql.expr.Accumulator;
import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Arithmetic;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Functions;
import basalt.sql.expr.Ordering;
import basalt.sql.expr.Typing;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNodeList;

/** The aggregates that have WITHIN GROUP. As in Phoenix, they pass over NULL. */
record OrderedAggregates(String name, List<Expr> arguments, Ordering order) {
  private static final Expr COUNT_OF_VALUES = new Expr.Column(0, SqlType.BIGINT, "");

  static Expr bind(SqlCall whole, ExprBinder binder) {
    SqlCall call = whole.operand(0);
    List<Ordering> order = OrderAndLimit.bind(whole.<SqlNodeList>operand(1), binder::bind);
    if (order.size() != 1) {
      throw SqlError.UNSUPPORTED.exception("WITHIN GROUP orders by one value.");
    }
    binder
        .compilation()
        .repeat(Aggregates.requireOfRows(order.get(0).key()), Aggregates.MAX_COPIES);
    return new OrderedAggregates(
            call.getOperator().getName(), binder.all(call.getOperandList()), order.get(0))
        .bind();
  }

  private Expr bind() {
    return switch (name) {
      case "FIRST_VALUE", "LAST_VALUE" -> {
        FunctionCalls.requireCount(name, arguments, 1, 1);
        yield values("$UNRANKED", Aggregate.of(Accumulator.MIN, ranked()));
      }
      case "NTH_VALUE" -> values("$LAST_WANTED", shortlist());
      case "FIRST_VALUES", "LAST_VALUES" -> values("$ALL_WANTED", shortlist());
      case "PERCENTILE_DISC" -> valueAt("$RANK_AT");
      case "PERCENTILE_CONT" -> {
        requireNumber(order.key());
        yield Functions.call(
            "$INTERPOLATED",
            List.of(
                constant(0, 1),
                count(order.key()),
                valueAt("$RANK_BEFORE"),
                valueAt("$RANK_AFTER")));
      }
      case "PERCENT_RANK" -> shareUpToValue();
      default -> throw SqlError.NO_FUNCTION.exception("%s does not go with WITHIN GROUP.", name);
    };
  }

  private Expr ranked() {
    return Functions.call(
        "$RANKED",
        List.of(
            order.key(),
            Aggregates.requireOfRows(arguments.get(0)),
            truth(name.startsWith("LAST") != order.descending())));
  }

  private Expr shortlist() {
    Expr wanted = Windows.whole(constant(1, 2));
    return Aggregate.of(
        Accumulator.SHORTLIST, Functions.call("$SHORTLIST", List.of(ranked(), wanted)));
  }

  private Expr values(String function, Expr aggregate) {
    return Functions.call(
        function, List.of(aggregate, new Expr.Constant(Value.NULL, arguments.get(0).type())));
  }

  private Expr valueAt(String rank) {
    return Aggregate.valueAt(
        Functions.call(
            rank,
            List.of(requireNumber(constant(0, 1)), COUNT_OF_VALUES, truth(order.descending()))),
        order.key());
  }

  /** Phoenix's PERCENT_RANK: the share of the values up to the given one, or with DESC above it. */
  private Expr shareUpToValue() {
    Expr isCounted =
        Typing.compare(
            order.descending() ? Comparing.GREATER : Comparing.LESS_OR_EQUAL,
            order.key(),
            constant(0, 1));
    Expr counted =
        count(
            Conditionals.choice(
                List.of(isCounted), List.of(Expr.Constant.TRUE, Expr.Constant.NULL)));
    Expr all = count(order.key());
    return Conditionals.choice(
        List.of(Comparing.GREATER.of(all, Expr.of(0))),
        List.of(
            Typing.compute(Arithmetic.DIVIDE, Typing.convert(counted, SqlType.DECIMAL), all),
            Expr.Constant.NULL));
  }

  /** Returns one of so many arguments. */
  private Expr constant(int position, int count) {
    Expr argument = FunctionCalls.requireCount(name, arguments, count, count).get(position);
    if (!argument.isInvariant()
        || argument.isCorrelated()
        || argument.contains(Subquery.class::isInstance)) {
      throw SqlError.INVALID.exception(
          "%s takes a constant or a parameter, and not %s.", name, argument);
    }
    return argument;
  }

  private Expr requireNumber(Expr value) {
    if (!value.type().isNull() && !value.type().family().isNumber()) {
      throw SqlError.TYPE_MISMATCH.exception(
          "%s takes numbers, and %s is %s.", name, value, value.type());
    }
    return value;
  }

  private static Expr count(Expr value) {
    return Aggregate.of(Accumulator.COUNT, value);
  }

  private static Expr truth(boolean truth) {
    return truth ? Expr.Constant.TRUE : Expr.Constant.FALSE;
  }
}
