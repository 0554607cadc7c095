package basalt.sql.bind;

import basalt.sql.exec.WindowCall;
import basalt.sql.expr.Accumulator;
import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.expr.Typing;
import basalt.sql.plan.Algebra;
import basalt.sql.value.Refusal;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSetOperator;

/** UNION, INTERSECT and EXCEPT, as groupings of all the rows of their inputs. */
final class SetOperations {
  private SetOperations() {}

  static Query bind(SqlCall call, Context context) {
    List<Query> queries =
        operands(call).stream().map(operand -> QueryBinder.part(operand, context)).toList();
    List<SqlType> types = commonTypes(queries, call);
    int width = types.size();
    List<Algebra> inputs = queries.stream().map(query -> query.convertedTo(types)).toList();
    boolean keepsRepeats = ((SqlSetOperator) call.getOperator()).isAll();
    Algebra rows;
    if (call.getKind() == SqlKind.UNION) {
      rows = keepsRepeats ? Algebra.union(inputs) : Algebra.union(inputs).distinct();
    } else {
      rows =
          compare(
              keepsRepeats ? inputs.stream().map(SetOperations::numbered).toList() : inputs,
              call.getKind() == SqlKind.INTERSECT);
    }
    return new Query(
        rows.project(rows.columns().subList(0, width)),
        IntStream.range(0, width)
            .mapToObj(i -> ResultColumn.of(queries.get(0).columns().get(i).label(), types.get(i)))
            .toList());
  }

  static List<SqlType> commonTypes(List<Query> queries, SqlCall call) {
    int width = queries.get(0).columns().size();
    if (queries.stream().anyMatch(query -> query.columns().size() != width)) {
      throw Refusal.UNION_WIDTH.exception(
          "The queries of %s differ in their number of columns.", call.getKind());
    }
    return IntStream.range(0, width)
        .mapToObj(
            i ->
                queries.stream()
                    .map(query -> query.columns().get(i).type())
                    .reduce(SqlType.NULL, SetOperations::common))
        .toList();
  }

  /** A chain of unions of one kind is one union, however long. */
  private static Deque<SqlNode> operands(SqlCall call) {
    Deque<SqlNode> operands = new ArrayDeque<>(call.getOperandList());
    while (call.getKind() == SqlKind.UNION
        && operands.getFirst() instanceof SqlCall first
        && first.getOperator().equals(call.getOperator())) {
      operands.removeFirst();
      operands.addFirst(first.operand(1));
      operands.addFirst(first.operand(0));
    }
    return operands;
  }

  /** Makes equal rows differ, by counting them. */
  private static Algebra numbered(Algebra input) {
    WindowCall.Window equalRows = new WindowCall.Window(List.copyOf(input.columns()), List.of());
    return input.window(List.of(WindowCall.rowNumber(equalRows)));
  }

  /** Keeps the distinct rows that the first input has, and that the second has or has not. */
  private static Algebra compare(List<Algebra> inputs, boolean inSecond) {
    int width = inputs.get(0).width();
    Algebra tagged =
        Algebra.union(
            IntStream.range(0, 2)
                .mapToObj(
                    i ->
                        inputs
                            .get(i)
                            .project(Algebra.concat(inputs.get(i).columns(), List.of(Expr.of(i)))))
                .toList());
    Expr tag = tagged.columns().get(width);
    Algebra groups =
        tagged.group(
            tagged.columns().subList(0, width),
            List.of(Aggregate.of(Accumulator.MIN, tag), Aggregate.of(Accumulator.MAX, tag)));
    return groups.filter(
        Logic.all(
            List.of(
                Comparing.EQUAL.of(groups.columns().get(width), Expr.of(0)),
                Comparing.EQUAL.of(groups.columns().get(width + 1), Expr.of(inSecond ? 1 : 0)))));
  }

  private static SqlType common(SqlType left, SqlType right) {
    try {
      return Typing.common(left, right);
    } catch (SqlFailure e) {
      throw Refusal.UNION_TYPES.exception(
          "In a column of the combined queries, %s", e.getMessage());
    }
  }
}
