package basalt.sql.bind;

import basalt.sql.exec.Plan;
import basalt.sql.exec.RecursivePlan;
import basalt.sql.plan.Planner;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSetOperator;
import org.jspecify.annotations.Nullable;

/** Binds a query of WITH RECURSIVE that names itself: first rows, UNION, and a step. */
final class Recursion {
  private static final int LIKELY_ROWS = 1000;

  private final Context.Named named;
  private final Context context;
  private @Nullable Query latest;
  private int uses;

  private Recursion(Context.Named named, Context context) {
    this.named = named;
    this.context = context;
  }

  /** One that turns out not to name itself is bound as any other. */
  static Query bind(Context.Named named, Context context) {
    return new Recursion(named, context).bind();
  }

  private Query bind() {
    Context inner =
        context.naming(
            new Context.Named(named.name(), List.of(), named.query(), context, false, this));
    if (!(named.query() instanceof SqlCall union) || union.getKind() != SqlKind.UNION) {
      return QueryBinder.part(named.query(), inner);
    }
    Query first = QueryBinder.part(union.operand(0), inner).renamed(named.columns());
    List<SqlType> types = first.columns().stream().map(ResultColumn::type).toList();
    // The step may give wider types than it is given, and then takes those too.
    while (true) {
      List<SqlType> given = types;
      List<ResultColumn> columns =
          IntStream.range(0, types.size())
              .mapToObj(i -> ResultColumn.of(first.columns().get(i).label(), given.get(i)))
              .toList();
      RecursivePlan.Latest source = new RecursivePlan.Latest(named.name(), types.size());
      latest = given(source, columns, 1, true);
      uses = 0;
      Query step = QueryBinder.part(union.operand(1), inner);
      if (uses == 0) {
        return QueryBinder.part(union, context);
      }
      types = SetOperations.commonTypes(List.of(latest, step), union);
      if (types.equals(given)) {
        Planner planner = context.compilation().planner;
        Plan plan =
            new RecursivePlan(
                planner.plan(first.convertedTo(types), types.size()),
                planner.plan(step.convertedTo(types), types.size()),
                source,
                !((SqlSetOperator) union.getOperator()).isAll());
        context.compilation().expectRepeatedReads();
        return given(plan, columns, LIKELY_ROWS, context.outer() != null);
      }
    }
  }

  private Query given(Plan plan, List<ResultColumn> columns, int rows, boolean changes) {
    return Query.given(plan, columns, rows, changes, context.compilation());
  }

  /** Returns what its own name stands for at some place within it. */
  Query latestRows(Context place) {
    if (latest == null || ++uses > 1 || !Objects.equals(place.outer(), context.outer())) {
      throw SqlError.INVALID.exception(
          "WITH RECURSIVE %s may name itself once, in a FROM after its last UNION, and not within"
              + " an expression's subquery.",
          named.name());
    }
    return latest;
  }
}
