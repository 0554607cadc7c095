package basalt.sql.bind;

import basalt.sql.exec.RowLimit;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Ordering;
import basalt.sql.expr.Typing;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** ORDER BY, OFFSET and LIMIT, as they are written. */
record OrderAndLimit(List<SqlNode> order, @Nullable SqlNode offset, @Nullable SqlNode limit) {
  static final OrderAndLimit NONE = new OrderAndLimit(List.of(), null, null);

  /** As in Phoenix, NULL comes first in both directions unless a term says otherwise. */
  static List<Ordering> bind(List<SqlNode> terms, Function<SqlNode, Expr> keys) {
    List<Ordering> order = new ArrayList<>();
    for (SqlNode term : terms) {
      SqlNode directed =
          term.isA(Set.of(SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))
              ? ((SqlCall) term).operand(0)
              : term;
      boolean descending = directed.getKind() == SqlKind.DESCENDING;
      order.add(
          new Ordering(
              keys.apply(descending ? ((SqlCall) directed).operand(0) : directed),
              descending,
              term.getKind() == SqlKind.NULLS_LAST));
    }
    return order;
  }

  RowLimit cut(Context context) {
    return new RowLimit(count(offset, context), count(limit, context));
  }

  private static Expr count(@Nullable SqlNode node, Context context) {
    Expr count =
        node == null
            ? Expr.Constant.NULL
            : new ExprBinder(context, ColumnScope.EMPTY, List.of()).bind(node);
    context.compilation().parameters().expect(count, SqlType.INTEGER);
    if (!count.type().isNull() && !count.type().family().isNumber()) {
      throw SqlError.TYPE_MISMATCH.exception(
          "LIMIT and OFFSET take a number, not %s.", count.type());
    }
    return count.type().isNull() ? Expr.Constant.NULL : Typing.convert(count, SqlType.BIGINT);
  }

  /** Applies it to a query whose own columns are all that it can name. */
  Query applyTo(Query query, Context context) {
    if (equals(NONE)) {
      return query;
    }
    ColumnScope scope = query.scope(List.of());
    ExprBinder binder = new ExprBinder(context, scope, List.of());
    List<Expr> outputs = scope.fields().stream().map(Field::value).toList();
    List<Ordering> terms =
        bind(
            order,
            node ->
                Clauses.requirePlain(
                    Clauses.byPosition(node, outputs).orElseGet(() -> binder.bind(node)),
                    "this ORDER BY",
                    false));
    return new Query(query.rows().sort(terms, cut(context)), query.columns());
  }
}
