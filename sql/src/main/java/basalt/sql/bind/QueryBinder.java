package basalt.sql.bind;

import basalt.sql.expr.Expr;
import basalt.sql.expr.Typing;
import basalt.sql.syntax.ParsedSql;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;

/** Binds a query of any kind. */
public final class QueryBinder {
  /** A query takes about as much of the stack as this many operators. */
  private static final int LEVELS = 4;

  /** What a query is for. */
  enum Purpose {
    /** Part of another. */
    PART,
    /** The rows of a statement, which may take values from sequences. */
    RESULT,
    /** The raw keys of the rows to delete or update, each with its new values. */
    KEYS
  }

  private QueryBinder() {}

  /** Binds the query of a SELECT or UPSERT. */
  public static Query result(Context context) {
    return bind(context.phrase().node(), context, OrderAndLimit.NONE, Purpose.RESULT);
  }

  /** Binds a query that ends in an OFFSET by key. */
  public static Query after(ParsedSql offset, Context context) {
    SqlNode node = context.phrase().node();
    OrderAndLimit ending =
        node instanceof SqlOrderBy ordered
            ? new OrderAndLimit(ordered.orderList, ordered.offset, ordered.fetch)
            : OrderAndLimit.NONE;
    if (!((node instanceof SqlOrderBy ordered ? ordered.query : node)
        instanceof SqlSelect select)) {
      throw KeyOffset.notAllowed();
    }
    return new SelectBinder(select, context, Purpose.RESULT).bind(ending, Optional.of(offset));
  }

  /** Binds the query of a view. */
  public static Query part(Context context) {
    return part(context.phrase().node(), context);
  }

  /** Binds the query of a DELETE or UPDATE. */
  public static Query keys(Context context) {
    return bind(context.phrase().node(), context, OrderAndLimit.NONE, Purpose.KEYS);
  }

  static Query part(SqlNode node, Context context) {
    return bind(node, context, OrderAndLimit.NONE, Purpose.PART);
  }

  private static Query bind(SqlNode node, Context context, OrderAndLimit ending, Purpose purpose) {
    if (node instanceof SqlOrderBy ordered && ending.equals(OrderAndLimit.NONE)) {
      return bind(
          ordered.query,
          context,
          new OrderAndLimit(ordered.orderList, ordered.offset, ordered.fetch),
          purpose);
    }
    if (node instanceof SqlWith with) {
      return bind(with.body, naming(with, context), ending, purpose);
    }
    Query query =
        context
            .compilation()
            .nested(
                LEVELS,
                () ->
                    node instanceof SqlSelect select
                        ? new SelectBinder(select, context, purpose).bind(ending, Optional.empty())
                        : ending.applyTo(
                            unordered(
                                node,
                                context,
                                ending.equals(OrderAndLimit.NONE) ? purpose : Purpose.PART),
                            context));
    context.compilation().spend(query.columns().size());
    return query;
  }

  private static Query unordered(SqlNode node, Context context, Purpose purpose) {
    return switch (node.getKind()) {
      case UNION, INTERSECT, EXCEPT -> SetOperations.bind((SqlCall) node, context);
      case VALUES -> values((SqlCall) node, context, purpose);
      case ORDER_BY -> part(node, context);
      default -> throw SqlError.SYNTAX.exception("%s is not a query.", context.phrase().text(node));
    };
  }

  private static Context naming(SqlWith with, Context context) {
    Context named = context;
    Set<String> seen = new HashSet<>();
    for (SqlNode node : with.withList) {
      SqlWithItem item = (SqlWithItem) node;
      if (!seen.add(item.name.getSimple())) {
        throw SqlError.INVALID.exception("WITH names %s twice.", item.name.getSimple());
      }
      List<String> columns = item.columnList == null ? List.of() : names(item.columnList);
      named =
          named.naming(
              new Context.Named(
                  item.name.getSimple(),
                  columns,
                  item.query,
                  named,
                  item.recursive.booleanValue(),
                  null));
    }
    return named;
  }

  static List<String> names(List<SqlNode> identifiers) {
    return identifiers.stream()
        .map(name -> String.join(".", ((SqlIdentifier) name).names))
        .toList();
  }

  private static Query values(SqlCall values, Context context, Purpose purpose) {
    ExprBinder binder = new ExprBinder(context, ColumnScope.EMPTY, List.of());
    List<List<Expr>> rows = values.getOperandList().stream().map(binder::row).toList();
    int width = rows.get(0).size();
    if (rows.stream().anyMatch(row -> row.size() != width)) {
      throw SqlError.INVALID.exception("The rows of VALUES differ in length.");
    }
    rows.forEach(
        row ->
            row.forEach(value -> Clauses.requirePlain(value, "VALUES", purpose == Purpose.RESULT)));
    List<SqlType> types =
        IntStream.range(0, width)
            .mapToObj(i -> Typing.common(rows.stream().map(row -> row.get(i)).toList()))
            .toList();
    return new Query(
        context
            .compilation()
            .planner
            .values(
                rows.stream()
                    .map(
                        row ->
                            IntStream.range(0, width)
                                .mapToObj(i -> Typing.convert(row.get(i), types.get(i)))
                                .toList())
                    .toList()),
        IntStream.range(0, width)
            .mapToObj(i -> ResultColumn.of("C" + (i + 1), types.get(i)))
            .toList());
  }
}
