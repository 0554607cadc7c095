package basalt.sql.bind;

import basalt.api.TableName;
import basalt.sql.catalog.Names;
import basalt.sql.expr.Arithmetic;
import basalt.sql.expr.ArrayOperation;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Functions;
import basalt.sql.expr.Logic;
import basalt.sql.expr.Typing;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlCase;
import org.jspecify.annotations.Nullable;

/**
 * Binds expressions.
 *
 * @param windows those that the query's WINDOW clause names
 */
record ExprBinder(Context context, ColumnScope scope, List<SqlNode> windows) {
  Compilation compilation() {
    return context.compilation();
  }

  /** A condition that is left out holds. */
  Expr condition(@Nullable SqlNode node) {
    return node == null ? Expr.Constant.TRUE : Typing.condition(bind(node));
  }

  /** Binds a row value, where a single value counts as one, and a row within it as its values. */
  List<Expr> row(SqlNode node) {
    return node instanceof SqlCall call && call.getKind() == SqlKind.ROW
        ? call.getOperandList().stream().flatMap(value -> row(value).stream()).toList()
        : List.of(bind(node));
  }

  List<Expr> all(List<SqlNode> nodes) {
    return nodes.stream().map(this::bind).toList();
  }

  Expr bind(SqlNode node) {
    Expr bound =
        compilation().nested(1, () -> node instanceof SqlCall call ? call(call) : leaf(node));
    compilation().parameters().inferFrom(bound);
    return bound;
  }

  private Expr leaf(SqlNode node) {
    if (node instanceof SqlIdentifier identifier) {
      List<String> names = identifier.names;
      return Correlation.resolve(names, scope, context)
          .or(
              () ->
                  identifier.isSimple()
                      ? FunctionCalls.clock(names.get(0), compilation())
                      : Optional.empty())
          .orElseThrow(() -> scope.missing(names));
    }
    if (node instanceof SqlDynamicParam) {
      return compilation().parameters().at(Integer.parseInt(context.phrase().token(node).text()));
    }
    if (node instanceof SqlLiteral literal) {
      return Literals.bind(literal, context.phrase());
    }
    throw unsupported(node);
  }

  private Expr call(SqlCall call) {
    if (call.isA(SqlKind.QUERY)) {
      return new Subqueries(this).scalar(call);
    }
    if (Infix.isArithmetic(call)) {
      return Infix.bind(call, this);
    }
    return switch (call.getKind()) {
      case AND, OR -> connect(call);
      case NOT -> Logic.not(condition(call.operand(0)));
      case CASE -> Conditionals.choice((SqlCase) call, this);
      case CAST -> Typing.cast(bind(call.operand(0)), context.phrase().type(call.operand(1)));
      case PLUS_PREFIX -> bind(call.operand(0));
      case MINUS_PREFIX -> Times.compute(Arithmetic.MULTIPLY, Expr.of(-1), bind(call.operand(0)));
      case NEXT_VALUE, CURRENT_VALUE -> sequence(call);
      case OTHER_FUNCTION, FILTER, OVER -> new FunctionCalls(this).bind(call);
      case WITHIN_GROUP -> OrderedAggregates.bind(call, this);
      case ARRAY_VALUE_CONSTRUCTOR -> ArrayOperation.of(all(call.getOperandList()));
      case ITEM -> Functions.call("ARRAY_ELEM", all(call.getOperandList()));
      case EXISTS -> new Subqueries(this).exists(call.operand(0));
      case ROW ->
          throw SqlError.TYPE_MISMATCH.exception(
              "%s is a row, where one value is needed.", context.phrase().text(call));
      default -> new Predicates(this).bind(call);
    };
  }

  /** A chain of AND or OR is one operator, however long. */
  private Expr connect(SqlCall call) {
    Deque<SqlNode> pending = new ArrayDeque<>(List.of(call));
    List<Expr> conditions = new ArrayList<>();
    while (!pending.isEmpty()) {
      SqlNode next = pending.pop();
      if (next instanceof SqlCall inner && inner.getKind() == call.getKind()) {
        for (int i = inner.operandCount() - 1; i >= 0; i--) {
          pending.push(inner.operand(i));
        }
      } else {
        conditions.add(condition(next));
      }
    }
    return (call.getKind() == SqlKind.AND ? Logic.AND : Logic.OR).join(conditions);
  }

  private Expr sequence(SqlCall call) {
    SqlIdentifier name = call.operand(0);
    TableName sequence = Names.table(name.names, context.schema());
    if (call.getKind() == SqlKind.NEXT_VALUE) {
      Expr count =
          context
              .phrase()
              .countBefore(name)
              .map(
                  phrase ->
                      new ExprBinder(context, ColumnScope.EMPTY, List.of()).bind(phrase.node()))
              .orElse(Expr.of(1));
      compilation().advance(sequence, count);
    }
    return compilation().sequence(sequence, call.getKind() == SqlKind.NEXT_VALUE);
  }

  SqlFailure unsupported(SqlNode node) {
    return SqlError.UNSUPPORTED.exception(
        "Basalt has no such expression as %s.", context.phrase().text(node));
  }
}
