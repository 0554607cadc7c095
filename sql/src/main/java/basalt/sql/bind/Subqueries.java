package basalt.sql.bind;

import basalt.sql.exec.Subquery;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Typing;
import basalt.sql.plan.Algebra;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import java.util.List;
import org.apache.calcite.sql.SqlNode;

/** Binds and plans one query within an expression. */
final class Subqueries {
  private final Context context;
  private final Correlation correlation;

  Subqueries(ExprBinder binder) {
    this.correlation = new Correlation(binder.scope(), binder.context());
    this.context = binder.context().within(correlation);
  }

  Expr scalar(SqlNode node) {
    Query query = QueryBinder.part(node, context);
    if (query.columns().size() != 1) {
      throw SqlError.TYPE_MISMATCH.exception(
          "A subquery that is used as a value has %d columns.", query.columns().size());
    }
    Algebra rows = query.rows();
    return make(
        Subquery.Kind.SCALAR, rows, 1, List.of(), Comparing.EQUAL, query.columns().get(0).type());
  }

  Expr exists(SqlNode node) {
    Algebra rows = QueryBinder.part(node, context).rows();
    return make(Subquery.Kind.EXISTS, rows, 0, List.of(), Comparing.EQUAL, SqlType.BOOLEAN);
  }

  Expr in(List<Expr> sought, SqlNode node) {
    return compared(Subquery.Kind.IN, Comparing.EQUAL, sought, node);
  }

  Expr any(Comparing comparing, List<Expr> subject, SqlNode node) {
    if (subject.size() != 1) {
      throw SqlError.UNSUPPORTED.exception(
          "A row can be compared with those of a subquery only for equality.");
    }
    return compared(Subquery.Kind.ANY, comparing, subject, node);
  }

  private Expr compared(Subquery.Kind kind, Comparing comparing, List<Expr> subject, SqlNode node) {
    Algebra rows = QueryBinder.part(node, context).rows();
    Predicates.requireLength(subject.size(), rows.width());
    List<List<Expr>> pairs =
        rows.columns().stream()
            .map(column -> Typing.comparable(List.of(subject.get(column.index()), column)))
            .toList();
    return make(
        kind,
        rows.project(pairs.stream().map(pair -> pair.get(1)).toList()),
        rows.width(),
        pairs.stream().map(pair -> pair.get(0)).toList(),
        comparing,
        SqlType.BOOLEAN);
  }

  private Expr make(
      Subquery.Kind kind,
      Algebra rows,
      int width,
      List<Expr> compared,
      Comparing comparing,
      SqlType type) {
    Compilation compilation = context.compilation();
    long mostRows =
        kind == Subquery.Kind.EXISTS ? 1 : kind == Subquery.Kind.SCALAR ? 2 : Long.MAX_VALUE;
    Subquery.Query query =
        compilation.planner.subquery(
            compilation.nextSubquery(), rows, width, mostRows, correlation.slots());
    return new Subquery(
        kind, query, Algebra.concat(correlation.values(), compared), comparing, type);
  }
}
