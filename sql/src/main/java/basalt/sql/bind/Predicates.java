package basalt.sql.bind;

import static java.util.Objects.requireNonNull;

import basalt.sql.expr.ArrayOperation;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Like;
import basalt.sql.expr.Logic;
import basalt.sql.expr.Membership;
import basalt.sql.expr.Typing;
import basalt.sql.plan.Algebra;
import basalt.sql.value.DataType;
import basalt.sql.value.Refusal;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;

/** Binds comparisons and tests. */
record Predicates(ExprBinder binder) {
  private static final Map<SqlKind, Comparing> COMPARISONS =
      Map.of(
          SqlKind.EQUALS, Comparing.EQUAL,
          SqlKind.NOT_EQUALS, Comparing.NOT_EQUAL,
          SqlKind.LESS_THAN, Comparing.LESS,
          SqlKind.LESS_THAN_OR_EQUAL, Comparing.LESS_OR_EQUAL,
          SqlKind.GREATER_THAN, Comparing.GREATER,
          SqlKind.GREATER_THAN_OR_EQUAL, Comparing.GREATER_OR_EQUAL);

  Expr bind(SqlCall call) {
    Comparing comparing = COMPARISONS.get(call.getKind());
    if (comparing != null) {
      return compare(comparing, binder.row(call.operand(0)), binder.row(call.operand(1)));
    }
    return switch (call.getKind()) {
      case IS_NULL, IS_NOT_NULL ->
          Logic.all(
              binder.row(call.operand(0)).stream()
                  .map(
                      (call.getKind() == SqlKind.IS_NULL ? Logic.IS_NULL : Logic.IS_NOT_NULL)::test)
                  .toList());
      case IS_TRUE -> holds(binder.condition(call.operand(0)));
      case IS_FALSE -> holds(Logic.not(binder.condition(call.operand(0))));
      case IS_NOT_TRUE -> Logic.not(holds(binder.condition(call.operand(0))));
      case IS_NOT_FALSE -> Logic.not(holds(Logic.not(binder.condition(call.operand(0)))));
      case IS_NOT_DISTINCT_FROM -> same(binder.bind(call.operand(0)), binder.bind(call.operand(1)));
      case IS_DISTINCT_FROM ->
          Logic.not(same(binder.bind(call.operand(0)), binder.bind(call.operand(1))));
      case BETWEEN -> between(call);
      case LIKE -> like(call);
      case IN -> in(binder.row(call.operand(0)), call.operand(1));
      case NOT_IN -> Logic.not(in(binder.row(call.operand(0)), call.operand(1)));
      case SOME, ALL -> quantified(call);
      default -> throw binder.unsupported(call);
    };
  }

  private static Expr holds(Expr condition) {
    return Conditionals.coalesce(List.of(condition, Expr.Constant.FALSE));
  }

  private Expr same(Expr left, Expr right) {
    Stream.of(left, right).forEach(side -> binder.compilation().repeat(side, 1));
    return holds(Typing.same(left, right));
  }

  private Expr compare(Comparing comparing, List<Expr> left, List<Expr> right) {
    if (left.size() == 1 && right.size() == 1) {
      return Typing.compare(comparing, left.get(0), right.get(0));
    }
    Algebra.concat(left, right).forEach(value -> binder.compilation().repeat(value, left.size()));
    return Typing.compare(comparing, left, right);
  }

  static void requireLength(int left, int right) {
    if (left != right) {
      throw Refusal.SUBQUERY_WIDTH.exception(
          "A row of length %d cannot be compared with one of length %d.", left, right);
    }
  }

  private Expr between(SqlCall call) {
    List<Expr> subject = binder.row(call.operand(0));
    subject.forEach(value -> binder.compilation().repeat(value, 1));
    Expr within =
        Logic.all(
            List.of(
                compare(Comparing.GREATER_OR_EQUAL, subject, binder.row(call.operand(1))),
                compare(Comparing.LESS_OR_EQUAL, subject, binder.row(call.operand(2)))));
    return ((SqlBetweenOperator) call.getOperator()).isNegated() ? Logic.not(within) : within;
  }

  private Expr like(SqlCall call) {
    List<Expr> operands =
        Algebra.concat(binder.all(call.getOperandList()), List.of(Expr.of("\\"))).subList(0, 3);
    for (Expr operand : operands) {
      if (!operand.type().isNull() && operand.type().family() != DataType.Family.TEXT) {
        throw SqlError.TYPE_MISMATCH.exception(
            "LIKE takes text, and %s is %s.", operand, operand.type());
      }
    }
    SqlLikeOperator operator = (SqlLikeOperator) call.getOperator();
    Expr matches =
        new Expr.Call(
            operator.isCaseSensitive() ? Like.LIKE : Like.ILIKE, operands, SqlType.BOOLEAN);
    return operator.isNegated() ? Logic.not(matches) : matches;
  }

  private Expr in(List<Expr> sought, SqlNode among) {
    if (!(among instanceof SqlNodeList list)) {
      return new Subqueries(binder).in(sought, among);
    }
    List<List<Expr>> rows = list.stream().map(binder::row).toList();
    if (rows.stream()
        .anyMatch(
            row ->
                row.size() != sought.size()
                    || (row.size() > 1 && row.stream().anyMatch(value -> value.type().isNull()))
                    || !row.stream().allMatch(Expr::isInvariant))) {
      return any(Comparing.EQUAL, sought, rows);
    }
    List<List<Expr>> columns =
        IntStream.range(0, sought.size())
            .mapToObj(
                i ->
                    Typing.comparable(
                        Stream.concat(Stream.of(sought), rows.stream())
                            .map(row -> row.get(i))
                            .toList()))
            .toList();
    return Membership.of(
        columns.stream().map(column -> column.get(0)).toList(),
        IntStream.rangeClosed(1, rows.size())
            .boxed()
            .flatMap(row -> columns.stream().map(column -> column.get(row)))
            .toList());
  }

  private Expr any(Comparing comparing, List<Expr> subject, List<List<Expr>> rows) {
    subject.forEach(value -> binder.compilation().repeat(value, rows.size()));
    return Logic.OR.join(rows.stream().map(row -> compare(comparing, subject, row)).toList());
  }

  /** A comparison holds for all rows if its opposite holds for none. */
  private Expr quantified(SqlCall call) {
    boolean isAll = call.getKind() == SqlKind.ALL;
    Comparing written =
        requireNonNull(COMPARISONS.get(((SqlQuantifyOperator) call.getOperator()).comparisonKind));
    Comparing comparing = isAll ? written.negated() : written;
    List<Expr> subject = binder.row(call.operand(0));
    SqlNode among = call.operand(1);
    Optional<Expr> array =
        among instanceof SqlNodeList list
                && list.size() == 1
                && subject.size() == 1
                && !list.get(0).isA(Set.of(SqlKind.ROW))
            ? Optional.of(binder.bind(list.get(0)))
            : Optional.empty();
    Expr any;
    if (array.isPresent()) {
      any =
          array.get().type().isArray() || array.get().type().isNull()
              ? ArrayOperation.any(comparing, subject.get(0), array.get())
              : Typing.compare(comparing, subject.get(0), array.get());
    } else if (comparing == Comparing.EQUAL) {
      any = in(subject, among);
    } else if (among instanceof SqlNodeList list) {
      any = any(comparing, subject, list.stream().map(binder::row).toList());
    } else {
      any = new Subqueries(binder).any(comparing, subject, among);
    }
    return isAll ? Logic.not(any) : any;
  }
}
